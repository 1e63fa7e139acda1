package statement

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// Summary sums up the executions in one window, on a second pass over the log.
type Summary struct {
	precision precision
	kept      map[string]*kept
	other     kept
	// planRoom is the bytes of plans that may still be kept.
	planRoom    int
	plansPassed int
	// unexecuted has the steps that count nowhere.
	unexecuted tally
	// least is the shortest logged duration that is counted, in microseconds.
	least [Explained + 1]int64
}

type kept struct {
	text    string
	tallies [Explained + 1]tally
	// expectedPlans is their number in the window, over which those that are kept are spread.
	expectedPlans int
	plans         []Execution
}

// counted gives auto_explain's durations only where there are no others, since they would count twice.
func (k *kept) counted() (*tally, Source) {
	if k.tallies[Timed].count > 0 {
		return &k.tallies[Timed], Timed
	}
	return &k.tallies[Explained], Explained
}

// Room is a window's share of the memory.
type Room struct {
	// Statements is the most that it keeps apart, and AllStatements the number that all windows keep together.
	Statements, AllStatements int
	PlanBytes                 int
}

// NewSummary keeps the statements that lead the ranking.
func NewSummary(r *Ranking, room Room) *Summary {
	s := &Summary{precision: precisionFor(room.AllStatements), kept: map[string]*kept{}, other: kept{text: Other}, planRoom: room.PlanBytes}
	s.least = [...]int64{math.MaxInt64, math.MaxInt64}
	for _, one := range r.sorted()[:min(r.Len(), room.Statements)] {
		s.kept[one.text] = &kept{text: one.text, expectedPlans: one.plans}
	}
	return s
}

// Add counts an execution that has a duration.
func (s *Summary) Add(e *Execution) {
	if e.Source == Unexecuted {
		s.unexecuted.add(e, precision{leading: 10})
		return
	}
	own := cmp.Or(s.kept[e.Statement.Text], &s.other)
	own.tallies[e.Source].add(e, s.precision)
	s.least[e.Source] = min(s.least[e.Source], e.shortestStep)
	if e.Source == Explained {
		s.offerPlan(own, e)
	}
}

// AddTo gives the distributions, most time first, with the plans and the notes.
func (s *Summary) AddTo(set *measure.Set, percents []float64) {
	total := func(k *kept) float64 { t, _ := k.counted(); return t.sum }
	all := slices.SortedFunc(maps.Values(s.kept), func(a, b *kept) int { return cmp.Or(cmp.Compare(total(b), total(a)), cmp.Compare(a.text, b.text)) })
	var sum float64
	var first measure.Origin
	least := int64(math.MaxInt64)
	for _, k := range append(all, &s.other) {
		if t, source := k.counted(); t.count > 0 {
			set.Distributions = append(set.Distributions, t.describe(k.text, percents))
			sum, least, first = sum+t.sum, min(least, s.least[source]), cmp.Or(first, t.Origin)
		}
	}
	say := func(draft note.Draft, at measure.Origin) { set.Notes = append(set.Notes, draft.At(at)) }
	if t, _ := s.other.counted(); t.count > 0 {
		say(note.LogFolded.Say("Only the %d statements with the most time are kept apart. The others, with %s and %.1f%% of the time, are %q.",
			len(all), counted(t.count, "execution", "executions"), 100*t.sum/max(1, sum), Other), t.Origin)
	}
	if sum > 0 && least >= LeastThreshold {
		say(note.SlowOnly.Say("No logged statement took less than %.6g ms. If the log has only those above a threshold, so have its counts, means and percentiles.",
			float64(least)/millisecond), measure.Origin{Source: first.Source})
	}
	if k := s.kept[Unlogged]; k != nil && k.tallies[Timed].count > 0 {
		t := &k.tallies[Timed]
		say(note.LooseDurations.Say("The log has %s without a statement, shown as %q. Each parse, bind and execute counts there by itself.",
			counted(t.count, "duration", "durations"), Unlogged).Advise("Set log_min_duration_statement = 0 in place of log_duration."), t.Origin)
	}
	// Preparing without executing is usual, and worth a note only where it took a share of the time.
	if t := &s.unexecuted; t.sum > sum/20 && t.sum >= 10*millisecond {
		say(note.LooseDurations.Say("%.0f ms in %s are not counted, since no execute belongs to them. The statements may have failed, or log_line_prefix lacks %%p.",
			t.sum/millisecond, counted(t.count, "parse, bind or fetch", "parses, binds or fetches")), t.Origin)
	}
	s.addPlansTo(set, all)
}

// LeastThreshold is the lowest log_min_duration_statement above 0, in microseconds. A log
// of all statements has shorter ones, such as a BEGIN, unless it is of long queries alone.
const LeastThreshold = millisecond

func counted(count int64, singular, plural string) string {
	return phrase.Counted(int(count), singular, plural)
}
