package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

func (in *inquiry) spanOf(e measure.Event) pace.Span {
	start := in.Run.Offset(e.Time)
	return pace.Span{Start: start, End: start + *cmp.Or(e.Duration, new(0.0))}
}

func (in *inquiry) eventsDuring(span pace.Span, kind string) []measure.Event {
	return group.Filter(in.Events, func(e measure.Event) bool {
		if e.Kind != kind || e.Folded > 0 {
			return false
		}
		own := in.spanOf(e)
		return own.Start <= span.End && span.Start <= own.End
	})
}

func (in *inquiry) restart(stall pace.Span) (f finding) {
	for _, e := range in.eventsDuring(stall, incident.Restart) {
		if in.spanOf(e).Overlap(stall) >= stall.Length()/2 {
			f.cause = incident.Restart
			f.add(incident.Cause, e.Origin, "The server was down for %s from %s.", phrase.Seconds(*e.Duration), phrase.TimeOfDay(e.Time))
			break
		}
		f.add(incident.Symptom, e.Origin, "The server started or stopped at %s, which covers only a part of the stall.", phrase.TimeOfDay(e.Time))
	}
	return f
}

// work is the checkpoints and the vacuums that pass a test.
func (in *inquiry) work(test func(pace.Span) bool) []measure.Event {
	return group.Filter(in.Events, func(e measure.Event) bool { return incident.IsUpkeep(e) && e.Folded == 0 && test(in.spanOf(e)) })
}

// workDuring names the work that overlaps a stall. Only for one of storage is that a likely source.
func (in *inquiry) workDuring(stall pace.Span, found finding) []measure.Evidence {
	var f finding
	during := in.work(func(own pace.Span) bool { return own.Overlap(stall) >= stall.Length()/10 })
	switch during = slices.DeleteFunc(during, func(e measure.Event) bool { return e.PID != 0 && e.PID == found.blocker }); {
	case len(during) == 0:
	case found.cause == incident.IO || found.cause == incident.WAL:
		f.add(incident.Cause, during[0].Origin, "%s ran at that time, and %s the likely source.", namesOf(during), phrase.Agree(len(during), "is", "are"))
	default:
		f.add(incident.Symptom, during[0].Origin, "%s ran at that time too, which by itself shows nothing.", namesOf(during))
	}
	return f.evidence
}

// harmlessWork clears the work that touches no stall. It did not slow the run if throughput meanwhile was near its mean outside the stalls.
func (in *inquiry) harmlessWork() []measure.Evidence {
	const near = 0.9
	if in.Run.Start == nil {
		return nil
	}
	apart := in.work(func(own pace.Span) bool {
		return !slices.ContainsFunc(in.Run.Stalls, func(stall pace.Step) bool { return own.Start <= stall.End && stall.Start <= own.End })
	})
	if len(apart) == 0 {
		return nil
	}
	words, calm := "did not slow it", rateOf(group.Filter(in.Run.Steps, func(s pace.Step) bool { return in.isCalm(s.Span) }))
	for _, alike := range group.By(apart, incident.UpkeepName) {
		var meanwhile []pace.Step
		for _, e := range alike {
			meanwhile = append(meanwhile, in.Run.Within(in.spanOf(e))...)
		}
		if !(rateOf(meanwhile) >= near*calm) {
			words = "fell outside the " + phrase.Agree(len(in.Run.Stalls), "stall", "stalls")
		}
	}
	var f finding
	f.add(incident.RuledOut, apart[0].Origin, "%s %s.", namesOf(apart), words)
	return f.evidence
}

// rateOf takes steps with gaps between them.
func rateOf(steps []pace.Step) float64 {
	var count, length float64
	for _, step := range steps {
		count, length = count+step.Count, length+step.Length()
	}
	return count / length
}

// namesOf writes "The checkpoint at 08:20:13 and 4 autovacuums".
func namesOf(events []measure.Event) string {
	kinds := group.By(events, incident.UpkeepName)
	slices.SortStableFunc(kinds, func(x, y []measure.Event) int { return len(x) - len(y) })
	names := phrase.And(group.Map(kinds, func(alike []measure.Event) string {
		if len(alike) > 1 {
			return unit.Plural(len(alike), incident.UpkeepName(alike[0]))
		}
		return "the " + incident.UpkeepName(alike[0]) + " at " + phrase.TimeOfDay(alike[0].Time)
	}))
	return strings.ToUpper(names[:1]) + names[1:]
}
