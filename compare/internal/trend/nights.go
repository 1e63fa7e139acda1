package trend

import (
	"math"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// sessions numbers the nights by the ranks of their points, since a night's benchmarks or runs may each have their own time.
type sessions map[int]int

// sessionsOf begins another night after a pause of some hours, after a day, and with another commit.
func (t *timetable) sessionsOf(all []runNumber) sessions {
	const pause, longest = 6 * time.Hour, 20 * time.Hour
	numbers, number := sessions{}, 0
	var began, before time.Time
	commit := ""
	for point := range pointsIn(all, t.rank) {
		first := t.place(point[0])
		at, isDate := lex.ParseDate(first.at, lex.UnknownOrder)
		if !isDate || at.Sub(before) > pause || at.Sub(began) > longest || first.commit != commit {
			number, began = number+1, at.Time
		}
		numbers[first.rank], before, commit = number, at.Time, first.commit
	}
	return numbers
}

// isDue reports a benchmark that was tried on each of the last two nights, or on the only one.
func (s sessions) isDue(runs []*observation, last *place) bool {
	wasTried := func(night int) bool {
		return night == 0 || slices.ContainsFunc(runs, func(o *observation) bool { return s[o.rank] == night })
	}
	return wasTried(s[last.rank]) && wasTried(s[last.rank]-1)
}

// isRunByRun reports a history whose points are single runs, where tonight has repeats. Its times are then those of the runs.
func (t *timetable) isRunByRun(all []runNumber, tonight []measure.Series) bool {
	if !slices.ContainsFunc(tonight, func(s measure.Series) bool { return len(s.Runs) > 1 }) {
		return false
	}
	different, inPoint := 0, map[[2]string]bool{}
	for point := range pointsIn(all, t.rank) {
		clear(inPoint)
		for _, run := range point {
			o := t.run(run)
			inPoint[[2]string{o.metric.Name, label.Key(o.labels())}] = true
		}
		if different += len(inPoint); 2*different > len(all) {
			return true
		}
	}
	return false
}

// intoSessions makes one point of each night, at the time of its first run.
func (t *timetable) intoSessions(all []runNumber, nights sessions) {
	for night := range pointsIn(all, func(run runNumber) int { return nights[t.rank(run)] }) {
		first := t.place(night[0])
		for _, run := range night {
			t.place(run).at, t.place(run).rank = first.at, first.rank
		}
	}
}

// beforeTonight cuts the history where it holds tonight's own runs, which would otherwise vouch for themselves. A point
// with tonight's values is taken for it if it is the last, or the only one, and has the same files or too many digits for chance.
func (t *Trend) beforeTonight(set *measure.Set, table *timetable, all []runNumber, tonight []measure.Series) []runNumber {
	type figure struct {
		metric string
		value  float64
	}
	figures, places := map[figure]bool{}, map[measure.Origin]bool{}
	for _, series := range tonight {
		for _, run := range series.Runs {
			figures[figure{series.Metric, run.Value}], places[run.Origin] = true, true
		}
	}
	points := slices.Collect(pointsIn(all, table.rank))
	var equal []int
	for i, point := range points {
		if !slices.ContainsFunc(point, func(run runNumber) bool {
			o := table.run(run)
			return !metric.IsShare(o.metric.Name) && !figures[figure{o.metric.Name, o.sample.Value}]
		}) {
			equal = append(equal, i)
		}
	}
	if len(equal) == 0 {
		return all
	}
	at := equal[len(equal)-1]
	first := table.run(points[at][0])
	sameFile := places[first.sample.Origin] &&
		slices.ContainsFunc(set.Files, func(f measure.File) bool { return f.Source == first.sample.Source && f.Stored == "" })
	if at < len(points)-1 && (len(equal) > 1 || !sameFile && !isBeyondChance(table.observations(points[at]))) {
		return all
	}
	t.Notes = append(t.Notes, note.NightsLeftOut.Say("The history holds the new runs themselves, at %s. Only the nights before count.", first.at).At(first.sample.Origin))
	return slices.Concat(points[:at]...)
}

// isBeyondChance counts the digits after each value's second, which differ from night to night.
func isBeyondChance(point []*observation) bool {
	const enough = 4
	digits := 0.0
	for _, o := range point {
		if o.sample.Value > 0 && o.sample.Resolution > 0 {
			digits += max(0, math.Log10(o.sample.Value/o.sample.Resolution)-2)
		}
	}
	return digits >= enough
}
