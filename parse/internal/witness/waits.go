package witness

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/cause"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// addSamples gives a run its part of a sampler's or a monitor's file.
func (j *joining) addSamples(c *chain, run *Run, reading clock.Reading) {
	offset := func(at lex.Moment) float64 { return run.Pace.Offset(reading.Instant(at)) }
	var seen measure.Set
	if c.parts[0].Watch.Waits == nil {
		seen.Timelines = run.takeGauges(c, offset)
		seen.Notes = run.noteUnwatchedStalls(c)
	} else if samples := samplesOf(c, run, offset); len(samples.Looks) > 0 {
		samples.Looks = run.withIdleLooks(samples)
		run.seen.Waits, seen = samples, run.sumWaits(samples)
	}
	for i := range seen.Timelines {
		seen.Timelines[i].Start = run.Pace.Start
	}
	j.add(seen, run.Run)
}

func samplesOf(c *chain, run *Run, offset func(lex.Moment) float64) *cause.Samples {
	s := &cause.Samples{Span: *c.covered(run), Coarse: true, OmitsIdle: true}
	for _, p := range c.parts {
		first, _ := slices.BinarySearchFunc(p.Watch.Waits, 0.0, func(w block.WaitSample, at float64) int { return cmp.Compare(offset(w.At), at) })
		for _, sample := range p.Watch.Waits[first:] {
			at := offset(sample.At)
			if at > run.Pace.Length {
				break
			}
			s.Looks = append(s.Looks, cause.Look{At: at, Origin: measure.Origin{Source: p.file.Source, Line: sample.Line}, Sessions: sample.Sessions})
			s.Coarse = s.Coarse && sample.At.Nanosecond() == 0
			s.OmitsIdle = s.OmitsIdle && len(sample.Sessions) > 0 && !slices.ContainsFunc(sample.Sessions, func(row block.Session) bool {
				return row.State == "idle" || row.WaitType == "Activity"
			})
		}
	}
	s.Interval = intervalOf(s.Looks)
	return s
}

// intervalOf is the sampler's step. Looks that left no trace make many steps longer, so it is a short one.
func intervalOf(looks []cause.Look) float64 {
	var steps []float64
	for i := 1; i < len(looks); i++ {
		steps = append(steps, looks[i].At-looks[i-1].At)
	}
	if len(steps) == 0 {
		return 1000
	}
	slices.Sort(steps)
	if steps[0] == 0 && steps[len(steps)-1] > 0 { // several looks share a second
		inner, _ := slices.BinarySearch(steps, 1)
		return steps[inner] * float64(len(steps)-inner) / float64(len(steps))
	}
	return cmp.Or(steps[len(steps)/4], 1000)
}

// withIdleLooks puts back the looks that left no trace. A gap in a stall stays one, since the sampler may have stalled too.
func (r *Run) withIdleLooks(s *cause.Samples) []cause.Look {
	const longestGap = 1000 // steps; beyond that, the sampler was stopped
	if !s.OmitsIdle {
		return s.Looks
	}
	all := []cause.Look{s.Looks[0]}
	for i, look := range s.Looks[1:] {
		gap := pace.Span{Start: s.Looks[i].At, End: look.At}
		steps := int(math.Round(gap.Length() / s.Interval))
		if s.Coarse && gap.Length() <= 1000*math.Ceil(s.Interval/1000)+1000 && s.Interval >= 1000 || s.Coarse && gap.Length() <= 1000 {
			steps = 1 // the gap may be that of the cut times
		}
		if steps < longestGap && !slices.ContainsFunc(r.Pace.Stalls, func(stall pace.Step) bool { return stall.Overlap(gap) > gap.Length()/2 }) {
			for step := 1; step < steps; step++ {
				all = append(all, cause.Look{At: gap.Start + gap.Length()*float64(step)/float64(steps), Origin: look.Origin})
			}
		}
		all = append(all, look)
	}
	return all
}

// sumWaits gives the mean sessions in each event over the run, and in each type of event over time.
func (r *Run) sumWaits(s *cause.Samples) (seen measure.Set) {
	const mostOfRun = 0.8
	looks, origin := s.Looks, s.Looks[0].Origin
	step := max(s.Interval, r.Pace.Length/float64(max(1, r.points)))
	if s.Coarse {
		step = max(step, 1000)
	}
	// A step is a whole number of looks, centred on them, so that none is empty by chance.
	step = s.Interval * math.Ceil(step/s.Interval-0.01)
	from := looks[0].At - s.Interval/2
	if s.Coarse {
		from = looks[0].At
	}
	counts := make([]float64, int((looks[len(looks)-1].At-from)/step)+1)
	waits, byType := measure.Waits{Origin: origin, Samples: len(looks), Sessions: map[string]float64{}}, map[string][]float64{}
	names, application := map[*block.Activity]string{}, cause.ApplicationOf(looks)
	for _, look := range looks {
		slot := int((look.At - from) / step)
		counts[slot]++
		for _, session := range look.Sessions {
			if _, named := names[session.Activity]; !named {
				if names[session.Activity] = cause.EventOf(session.Activity); application != "" && session.Application != application {
					names[session.Activity] = ""
				}
			}
			if event := names[session.Activity]; event != "" {
				kind := cause.TypeOf(event)
				if byType[kind] == nil {
					byType[kind] = make([]float64, len(counts))
				}
				waits.Sessions[event], byType[kind][slot] = waits.Sessions[event]+float64(session.Count), byType[kind][slot]+float64(session.Count)
			}
		}
	}
	for event := range waits.Sessions {
		waits.Sessions[event] /= float64(len(looks))
	}
	isShort := s.Length()+2*s.Interval < mostOfRun*r.Pace.Length && !r.IsObserved()
	waits.Partial = isShort || r.IsObserved() && !r.lastsAbout(s.Length())
	seen.Waits = []measure.Waits{waits}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		t := measure.Timeline{Metric: metric.Sessions.Name, Unit: metric.Sessions.Unit, Labels: measure.Labels{label.WaitType: kind}, Origin: origin}
		for slot, count := range counts {
			span := pace.Span{Start: from + float64(slot)*step, End: from + float64(slot+1)*step}
			point := measure.Point{Start: max(0, span.Start), End: max(0, min(r.Pace.Length, span.End))}
			if count > 0 {
				point.Value = new(byType[kind][slot] / count)
			}
			// One empty step is the jitter of a sampler that is a little slower than its usual.
			if isJitter := count == 0 && counts[slot-1] > 0 && counts[slot+1] > 0; isJitter {
				t.Points[len(t.Points)-1].End = point.End
			} else {
				t.Points = append(t.Points, point)
			}
		}
		if r.points > 0 {
			seen.Timelines = append(seen.Timelines, t)
		}
	}
	if isShort {
		seen.Notes = append(seen.Notes, note.PartialCover.Say("These wait samples cover only %s to %s of a run of %s, so its waits are those of that part.",
			phrase.Seconds(s.Start), phrase.Seconds(s.End), phrase.Seconds(r.Pace.Length)).At(origin))
	}
	return seen
}

// lastsAbout reports whether a sampler that cannot be set beside a run was at least about as long.
func (r *Run) lastsAbout(length float64) bool {
	return r.Duration != nil && math.Abs(length-*r.Duration) <= 0.1**r.Duration
}
