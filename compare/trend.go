package compare

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/diagnose"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/trend"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// History is one metric in one case over time.
type History struct {
	Metric string            `json:"metric"`
	Unit   string            `json:"unit"`
	Better measure.Direction `json:"better"`
	// Labels hold at every point, and Case are those that tell this history from others.
	Labels measure.Labels `json:"labels"`
	Case   measure.Labels `json:"case"`
	// X names what orders the points.
	X string `json:"x"`
	// Points is empty under Options.PackPoints. The methods Len and Point always serve.
	Points []HistoryPoint `json:"points"`
	// Ended says that other histories went on when this one's next point was due.
	Ended bool `json:"ended"`
	// Newest is nil if the history has ended, or is too short to judge and has not failed.
	Newest *Newest `json:"newest"`
	// MarginPct is the margin that a rule sets, or 0 if the result's holds.
	MarginPct float64 `json:"margin_pct,omitempty"`
	// Ignored says that a rule keeps the history out of the answer.
	Ignored bool `json:"ignored,omitempty"`
	// Packed stands in for Points under Options.PackPoints, and is else nil.
	Packed interface {
		Len() int
		Point(i int) HistoryPoint
	} `json:"-"`
}

type packedPoints struct{ trend.Points }

func (all packedPoints) Point(i int) HistoryPoint {
	p := all.Get(i)
	return HistoryPoint{At: p.At(), Value: p.Value, Level: p.Level, Runs: p.Runs(), Commit: strings.Join(p.Commits(), ", "), Origin: p.Origin()}
}

// Len counts the points.
func (h History) Len() int {
	if h.Packed != nil {
		return h.Packed.Len()
	}
	return len(h.Points)
}

// Point returns the one at an index.
func (h History) Point(i int) HistoryPoint {
	if h.Packed != nil {
		return h.Packed.Point(i)
	}
	return h.Points[i]
}

// HistoryPoint is the runs of one date or build.
type HistoryPoint struct {
	At string `json:"at"`
	// Value is the geometric mean of the runs, or the mean of shares, and Level the median of the point's stretch.
	Value float64 `json:"value"`
	Level float64 `json:"level"`
	Runs  int     `json:"runs"`
	// Commit is the one that the runs name, if any. Several are joined by ", ".
	Commit string `json:"commit,omitempty"`
	// Origin is that of the first run.
	measure.Origin
}

// Newest sets the last point of a history against the others of its stretch.
type Newest struct {
	ChangePct float64 `json:"change_pct"`
	// UsualPct is the largest rise that would not stand out.
	UsualPct float64 `json:"usual_pct"`
	// StandsOut says that the point lies further out, and Verdict which way.
	StandsOut bool    `json:"stands_out"`
	Verdict   Verdict `json:"verdict"`
	// InARow counts the last points that stand out the same way.
	InARow int `json:"in_a_row"`
	// Failed says that a throughput is zero at those points.
	Failed bool `json:"failed,omitempty"`
	// Accepted is a rule's reason for letting a regression pass.
	Accepted string `json:"accepted,omitempty"`
}

// ChangePoint is a place in a history where a metric moved to a new level.
type ChangePoint struct {
	Metric string `json:"metric"`
	Unit   string `json:"unit"`
	// Labels and Case are those of its history.
	Labels measure.Labels `json:"labels"`
	Case   measure.Labels `json:"case"`
	// At is the first point after the change, and Before the last one before it.
	At     string `json:"at"`
	Before string `json:"before"`
	// CommitsAt and CommitsBefore list the commits of those two points.
	CommitsAt     []string `json:"commits_at,omitempty"`
	CommitsBefore []string `json:"commits_before,omitempty"`
	// ChangePct is between the levels on either side. Shares are first lifted by 0.1 points, here and in Newest.
	ChangePct   float64 `json:"change_pct"`
	LevelBefore float64 `json:"level_before"`
	LevelAfter  float64 `json:"level_after"`
	Verdict     Verdict `json:"verdict"`
	P           float64 `json:"p"`
	// Also has the labels and settings that changed between the two points, in words.
	Also []string `json:"also"`
	// Accepted is a rule's reason for letting a regression pass.
	Accepted string `json:"accepted,omitempty"`
	// History indexes the result's Histories, and Point that history's Points.
	History int `json:"history"`
	Point   int `json:"point"`
}

// Trend follows each primary metric and case over time, and finds the points
// where its level changed. Options.X names the label that orders the points;
// without it, dates do. Rules apply to histories as they do to comparisons;
// Limits, Strict and noise levels do not, and get a note. The set is not changed.
func Trend(set *measure.Set, options Options) (*Result, error) {
	s, err := beginHistory(set, options)
	if err != nil {
		return nil, err
	}
	s.addPercentiles(measure.Primary) // one quiet night must not end a history
	s.set.Series = append(s.set.Series, describe.LossSeries(s.set.Runs)...)
	s.addNamedCounters()
	t, err := trend.Follow(&s.set, options.X, s.terms.MarginPct, s.rules)
	if err != nil {
		return nil, err
	}
	s.raise(t.Notes, diagnose.IdleRules(s.rules.Idle()), noteUnapplied(options), doubtPoints(s.openPoints(), t.Histories))
	var result Result
	for _, change := range t.Changes {
		h := &t.Histories[change.History]
		before, after := h.Points.Get(change.Point-1), h.Points.Get(change.Point)
		result.ChangePoints = append(result.ChangePoints, ChangePoint{
			Metric: h.Metric.Name, Unit: h.Metric.Unit, Labels: h.Labels, Case: h.Case, At: after.At(), Before: before.At(), LevelBefore: before.Level, LevelAfter: after.Level,
			ChangePct: change.ChangePct, Verdict: Verdict(change.Verdict), P: change.P, Also: change.Also, History: change.History, Point: change.Point,
			CommitsAt: after.Commits(), CommitsBefore: before.Commits(), Accepted: change.Accepted,
		})
	}
	answer := t.Answer()
	answer.Details = append(answer.Details, wording.Losses(s.losses())...)
	result.Histories = group.Map(t.Histories, func(h trend.History) History { return publicHistory(h, options.PackPoints) })
	return s.finish(result, answer), nil
}

// openPoints is empty if the user has vouched for them.
func (s *stages) openPoints() diagnose.OpenPoints {
	if s.options.DecimalPoint {
		return nil
	}
	return diagnose.OpenPointsIn(s.set.Notes)
}

// doubtPoints gives the first doubt about a history whose leaps may be only a matter of spelling.
func doubtPoints(open diagnose.OpenPoints, histories []trend.History) []measure.Note {
	if len(open) == 0 {
		return nil
	}
	for _, h := range histories {
		runs := group.Map(group.Indexes(h.Points.Len()), func(i int) measure.Sample { return h.Points.Get(i).FirstRun() })
		if doubt := open.Among(runs); doubt != nil {
			return doubt
		}
	}
	return nil
}

// addNamedCounters derives the figures of the statistics views that a rule asks for.
func (s *stages) addNamedCounters() {
	if len(s.options.Rules) == 0 {
		return
	}
	work := explain.Counted(&s.set)
	if named := group.Filter(work.Series, func(series measure.Series) bool { return trend.IsNamed(series, s.rules) }); len(named) > 0 {
		s.set.Series = append(s.set.Series, named...)
		s.raise(work.Notes)
	}
}

// noteUnapplied names the options that mean nothing to a history.
func noteUnapplied(options Options) []measure.Note {
	unapplied := group.Map(options.Limits, func(limit string) string { return "the budget " + limit })
	if options.Strict {
		unapplied = append(unapplied, "strict")
	}
	if options.NoisePct > 0 || slices.ContainsFunc(options.Rules, func(r Rule) bool { return r.NoisePct > 0 }) {
		unapplied = append(unapplied, "noise")
	}
	if len(unapplied) == 0 {
		return nil
	}
	return []measure.Note{note.NotForHistory.Say("These settings have no effect on a history: %s.", strings.Join(unapplied, ", ")).In("")}
}

func publicHistory(h trend.History, pack bool) History {
	history := History{Metric: h.Metric.Name, Unit: h.Metric.Unit, Better: h.Better, Labels: h.Labels, Case: h.Case, X: h.X, Ended: h.Ended, MarginPct: h.MarginPct, Ignored: h.Ignored}
	if points := (packedPoints{h.Points}); pack {
		history.Packed = points
	} else {
		history.Points = group.Map(group.Indexes(points.Len()), points.Point)
	}
	if n := h.Newest; n != nil {
		history.Newest = &Newest{n.ChangePct, n.UsualPct, n.StandsOut, Verdict(n.Verdict), n.InARow, n.Failed, n.Accepted}
	}
	return history
}
