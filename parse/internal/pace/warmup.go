package pace

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// WarmUp is a slow start.
type WarmUp struct {
	Step
	// Speed is its share of the later speed.
	Speed float64
}

// WarmUp finds a slow start.
//
//	tps by second: 300 600 900 905 895 900 910 900  2 s at half the later speed
//
// It is the first steps, two at least, that are all slower than the second half of
// the run by both 10% and three of its deviations. They must end in the first half,
// and cost the run 1% or more.
func (c Course) WarmUp() (WarmUp, bool) {
	const enoughSteps, madToStddev = 8, 1.4826
	steps := c.joinShortEnds()
	if len(steps) < enoughSteps {
		return WarmUp{}, false
	}
	late := slices.Clone(steps[len(steps)/2:])
	steady := rateQuantile(late, 0.5)
	for i, step := range late {
		late[i].Count = math.Abs(step.Rate()-steady) * step.Length() / 1000
	}
	limit := steady - max(0.1*steady, 3*madToStddev*rateQuantile(late, 0.5))
	slow := slices.IndexFunc(steps, func(s Step) bool { return s.Rate() >= limit })
	if slow < 2 || slow > len(steps)/2 {
		return WarmUp{}, false
	}
	w := WarmUp{Step: Sum(steps[:slow])}
	w.Speed = w.Rate() / steady
	return w, (1-w.Speed)*w.Length() >= 0.01*Sum(steps).Length()
}

// LatencyWarmUp finds a slow start in a timeline of latencies, where it shows
// even if the throughput is pinned.
func LatencyWarmUp(latency measure.Timeline) (WarmUp, bool) {
	speeds := measure.Timeline{}
	for _, point := range latency.Points {
		if point.Value != nil && *point.Value > 0 {
			point.Value = new(1 / *point.Value)
			speeds.Points = append(speeds.Points, point)
		}
	}
	w, found := FromTimeline(speeds).WarmUp()
	return w, found && w.Length() >= 1000
}

// Note words a warm-up, which may be what is left after a skip.
func (w WarmUp) Note(source string, skipped bool) measure.Note {
	opening := ""
	if skipped {
		opening = "The skip is too short. "
	}
	return note.WarmUp.Say("%sUntil %s, this run went at %s of its later speed, as happens while caches fill. Its figures include that time.",
		opening, phrase.Seconds(w.End), unit.Share(w.Speed)).
		Advise(fmt.Sprintf("Leave it out with --skip %.0fs.", math.Ceil(w.End/1000-0.05))).At(measure.Origin{Source: source, Line: w.Line})
}
