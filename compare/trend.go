package compare

import (
	"github.com/pgverdict/pgverdict/compare/internal/trend"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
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
	X      string         `json:"x"`
	Points []HistoryPoint `json:"points"`
	// Ended says that other histories went on when this one's next point was due.
	Ended bool `json:"ended"`
	// Newest is nil if the history is too short to judge, or has ended.
	Newest *Newest `json:"newest"`
}

// HistoryPoint is the runs of one date or build.
type HistoryPoint struct {
	At string `json:"at"`
	// Value is the geometric mean of the runs, and Level the median of the point's stretch.
	Value float64 `json:"value"`
	Level float64 `json:"level"`
	Runs  int     `json:"runs"`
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
	// ChangePct is between the levels on either side.
	ChangePct   float64 `json:"change_pct"`
	LevelBefore float64 `json:"level_before"`
	LevelAfter  float64 `json:"level_after"`
	Verdict     Verdict `json:"verdict"`
	P           float64 `json:"p"`
	// Also has the labels and settings that changed between the two points, in words.
	Also []string `json:"also"`
	// History indexes the result's Histories, and Point that history's Points.
	History int `json:"history"`
	Point   int `json:"point"`
}

// Trend follows each primary metric and case over time, and finds the points
// where its level changed. Options.X names the label that orders the points;
// without it, dates do. The set is not changed.
func Trend(set *measure.Set, options Options) (*Result, error) {
	s, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	s.addPercentiles()
	t, err := trend.Follow(&s.set, options.X, s.terms.Margin())
	if err != nil {
		return nil, err
	}
	s.raise(t.Notes)
	result := Result{Histories: group.Map(t.Histories, publicHistory)}
	for _, change := range t.Changes {
		h := result.Histories[change.History]
		before, after := h.Points[change.Point-1], h.Points[change.Point]
		result.ChangePoints = append(result.ChangePoints, ChangePoint{
			Metric: h.Metric, Unit: h.Unit, Labels: h.Labels, Case: h.Case, At: after.At, Before: before.At, LevelBefore: before.Level, LevelAfter: after.Level,
			ChangePct: change.ChangePct, Verdict: Verdict(change.Verdict), P: change.P, Also: change.Also, History: change.History, Point: change.Point,
		})
	}
	answer := t.Answer()
	answer.Details = append(answer.Details, wording.Losses(s.losses())...)
	return s.finish(result, answer), nil
}

func publicHistory(h trend.History) History {
	history := History{Metric: h.Metric.Name, Unit: h.Metric.Unit, Better: h.Better, Labels: h.Labels, Case: h.Case, X: h.X, Ended: h.Ended}
	for _, p := range h.Points {
		history.Points = append(history.Points, HistoryPoint{At: p.At, Value: p.Value, Level: p.Level, Runs: p.Runs, Origin: p.Origin})
	}
	if n := h.Newest; n != nil {
		history.Newest = &Newest{n.ChangePct, n.UsualPct, n.StandsOut, Verdict(n.Verdict), n.InARow}
	}
	return history
}
