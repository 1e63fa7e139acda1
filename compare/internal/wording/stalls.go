package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Stalls are those of a set, with the number of its runs.
type Stalls struct {
	All  []measure.Stall
	Runs int
}

func (s Stalls) longest() measure.Stall {
	return slices.MaxFunc(s.All, func(x, y measure.Stall) int { return cmp.Compare(x.Duration, y.Duration) })
}

// lead reports whether the longest stall is the main news of a report: it is of the only run, or its cause is known.
func (s Stalls) lead() bool { return len(s.All) > 0 && (s.Runs == 1 || s.longest().Cause != nil) }

// sentences tell of the longest stall and its evidence, and count the others.
func (s Stalls) sentences() []string {
	if len(s.All) == 0 {
		return nil
	}
	const mostSymptoms = 2
	stall := s.longest()
	sentences := slices.Concat([]string{s.opening(stall)}, told(stall, incident.Cause))
	watched := slices.ContainsFunc(stall.Evidence, func(e measure.Evidence) bool { return e.Bearing != incident.Missing })
	if symptoms := told(stall, incident.Symptom); stall.Cause == nil && watched {
		sentences = slices.Concat(sentences, []string{"Nothing in these files shows the cause."}, symptoms[:min(len(symptoms), mostSymptoms)])
	}
	if cleared := told(stall, incident.RuledOut); len(cleared) > 0 {
		sentences = append(sentences, strings.Join(cleared, " "))
	}
	return append(sentences, s.others()...)
}

// caveat is the shorter form, for a comparison.
func (s Stalls) caveat() []string {
	if len(s.All) == 0 {
		return nil
	}
	causes := told(s.longest(), incident.Cause)
	return []string{strings.Join(slices.Concat([]string{s.opening(s.longest())}, causes[:min(len(causes), 1)], s.others()), " ")}
}

func told(stall measure.Stall, bearing string) []string {
	return group.Map(group.Filter(stall.Evidence, func(e measure.Evidence) bool { return e.Bearing == bearing }), func(e measure.Evidence) string { return e.Text })
}

// opening writes "Nothing completed for 2.5 s from 08:20:24.2 UTC, 20.4 s into the run."
func (s Stalls) opening(stall measure.Stall) string {
	what, when, run := "Nothing completed", "", "the run"
	if stall.Speed >= 0.01 {
		what = "Throughput fell to " + unit.Share(stall.Speed) + " of its usual"
	} else if stall.Speed > 0 {
		what = "Almost nothing completed"
	}
	length := phrase.Seconds(stall.Duration)
	if incident.IsRough(stall) {
		length = "at least " + length
	}
	if stall.Time != nil {
		when = " from " + time.UnixMicro(int64(*stall.Time)).UTC().Round(100*time.Millisecond).Format("15:04:05.0") + " UTC"
	}
	if s.Runs > 1 {
		run = "the run " + phrase.RunName(stall.Run, stall.Labels)
	}
	return fmt.Sprintf("%s for %s%s, %s into %s.", what, length, when, phrase.Seconds(stall.Start), run)
}

func (s Stalls) others() []string {
	if len(s.All) == 1 {
		return nil
	}
	total := 0.0
	for _, stall := range s.All {
		total += stall.Duration
	}
	where := ""
	if s.Runs > 1 {
		where = fmt.Sprintf(" in %d of the %d runs", len(group.By(s.All, func(stall measure.Stall) string { return stall.Run })), s.Runs)
	}
	return []string{fmt.Sprintf("That is the longest of %s%s, %s in all.", unit.Plural(len(s.All), "stall"), where, phrase.Seconds(total))}
}
