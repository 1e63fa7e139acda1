package witness

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/cause"
)

// addStalls explains a run's stalls, and notes them once.
func (j *joining) addStalls(run *Run) {
	if run.Pace == nil || len(run.Pace.Stalls) == 0 {
		return
	}
	run.seen.Run = run.Pace
	run.seen.Clients, _ = strconv.Atoi(run.Labels[label.Clients]) // 0 if it is not known
	stalls := cause.Explain(run.seen)
	j.add(measure.Set{Stalls: stalls, Notes: []measure.Note{run.stallNote(stalls)}}, run.Run)
}

func (r *Run) stallNote(stalls []measure.Stall) measure.Note {
	longest := slices.MaxFunc(stalls, func(a, b measure.Stall) int { return cmp.Compare(a.Duration, b.Duration) })
	when := fmt.Sprintf("%s, starting %s into the run", phrase.Seconds(longest.Duration), phrase.Seconds(longest.Start))
	if incident.IsRough(longest) {
		when = "at least " + when
	}
	message := "Almost nothing completed for " + when + "."
	if len(stalls) > 1 {
		total := 0.0
		for _, stall := range stalls {
			total += stall.Duration
		}
		message = fmt.Sprintf("Almost nothing completed in %s stretches, %s in all, the first %s into the run. The longest lasted %s.",
			unit.Grouped(int64(len(stalls))), phrase.Seconds(total), phrase.Seconds(stalls[0].Start), when)
	}
	var advice []string
	for _, e := range longest.Evidence {
		if e.Bearing == incident.Missing {
			advice = append(advice, e.Text)
		}
	}
	if !r.RateLimited {
		message += " The run is a closed loop: a waiting client sends nothing, so a stall costs one slow transaction a client, and the latencies understate it."
		advice = append(advice, "Run with a rate limit (-R, --rate) to see what users would have felt.")
	}
	return note.Stall.Say("%s", message).Advise(strings.Join(advice, " ")).At(longest.Origin)
}
