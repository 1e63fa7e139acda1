package pace

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// stallShare is the share of the upper-quartile throughput below which an interval is stalled.
const stallShare = 0.1

// Stalls returns the stretches in which almost nothing completed.
//
//	tps by second: 900 910 905 12 0 880 915  one stall, from 3 s to 5 s
//
// The first and last steps are never judged, since they may be only partly filled.
func (c Course) Stalls() []Step {
	if len(c.Steps) < 2 {
		return nil
	}
	mean := Sum(c.Steps).Rate()
	usual := cmp.Or(rateQuantile(c.Steps, 0.75), mean)
	// At a low rate, some intervals are empty by chance: where n arrivals are
	// due, with probability exp(-n). This keeps false alarms near 1% of runs.
	due := math.Log(float64(len(c.Steps))) + 5
	byChance := func(s Span) bool { return min(usual, mean)*s.Length()/1000 < due }
	var slow, stalls []Step
	for _, step := range c.Steps[1 : len(c.Steps)-1] {
		if step.Rate() < stallShare*usual {
			slow = append(slow, step)
		}
	}
	for _, pause := range c.Pauses {
		// Below one transaction a second, the usual gaps would join up to one long stall.
		if !byChance(pause) {
			slow = append(slow, Step{Span: pause})
		}
	}
	slices.SortStableFunc(slow, func(a, b Step) int { return cmp.Compare(a.Start, b.Start) })
	for _, step := range slow {
		if n := len(stalls) - 1; n >= 0 && step.Start <= stalls[n].End {
			stalls[n].End = max(stalls[n].End, step.End)
		} else {
			stalls = append(stalls, step)
		}
	}
	return slices.DeleteFunc(stalls, func(s Step) bool { return byChance(s.Span) })
}

// StallNote words a run's stalls, of which there must be at least one. They
// are unexplained if no transaction in the log took as long.
func StallNote(stalls []Step, source string, rateLimited, unexplained bool) measure.Note {
	longest := slices.MaxFunc(stalls, func(a, b Step) int { return cmp.Compare(a.Length(), b.Length()) })
	when := fmt.Sprintf("%s, starting %s into the run", formatSeconds(longest.Length()), formatSeconds(longest.Start))
	message := "Almost nothing completed for " + when + "."
	if len(stalls) > 1 {
		total := 0.0
		for _, stall := range stalls {
			total += stall.Length()
		}
		message = fmt.Sprintf("Almost nothing completed in %s stretches, %s in all, the first %s into the run. The longest lasted %s.",
			unit.Grouped(int64(len(stalls))), formatSeconds(total), formatSeconds(stalls[0].Start), when)
	}
	advice := "Look in the server's log for a checkpoint, a lock or slow storage at that time."
	if !rateLimited {
		message += " The run is a closed loop: a waiting client sends nothing, so a stall costs one slow transaction a client, and the latencies understate it."
		advice += " Run with a rate limit (-R, --rate) to see what users would have felt."
	}
	if !rateLimited && unexplained {
		advice = "No transaction took that long, so look at the client first: it may have waited to connect, or its clock was set. The log's tps counts that time."
	}
	return note.Stall.Say("%s", message).Advise(advice).At(measure.Origin{Source: source, Line: longest.Line})
}

func formatSeconds(ms float64) string { return unit.Fixed(max(0, ms)/1000, 1) + " s" }
