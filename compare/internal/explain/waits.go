package explain

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// WaitProfile is where the sessions of one variant spent their time in one case. compare.WaitProfile explains the fields.
type WaitProfile struct {
	Variant       string
	Case          measure.Labels
	Runs, Samples int
	measure.Origin
	Events []WaitShare
	// each has the figure of every run for each event: its time per transaction if that is known, else its sessions.
	each map[string][]float64
}

// WaitShare is one wait event of a profile.
type WaitShare struct {
	Event           string
	Sessions, Share float64
	PerTransaction  *float64
}

// Waits sums up the wait samples of each variant and case.
func Waits(set *measure.Set) []WaitProfile {
	used := group.Filter(set.Waits, func(w measure.Waits) bool { return w.Excluded == "" })
	if len(used) == 0 {
		return nil
	}
	rates := map[string]float64{}
	for _, series := range set.Series {
		if series.Metric == metric.TPS.Name && series.Labels[label.Script] == "" {
			for _, sample := range series.Runs {
				rates[sample.Run] = sample.Value
			}
		}
	}
	delete(rates, "")
	separating := append(label.VaryingWithin(group.Map(used, func(w measure.Waits) measure.Labels { return w.Labels })), label.Case)
	profiles := group.Map(group.By(used, func(w measure.Waits) string { return label.Key(w.Labels) }), func(runs []measure.Waits) WaitProfile {
		p := waitProfile(runs, rates)
		p.Case = label.Only(runs[0].Labels, separating...)
		return p
	})
	return sets.InVariantOrder(set.Variants, profiles, func(p WaitProfile) string { return p.Variant })
}

// waitProfile has the time per transaction by Little's law: the sessions in an event, over the throughput.
func waitProfile(runs []measure.Waits, rates map[string]float64) WaitProfile {
	p := WaitProfile{Variant: runs[0].Labels[label.Variant], Runs: len(runs), Origin: runs[0].Origin, each: map[string][]float64{}}
	isRated := !slices.ContainsFunc(runs, func(w measure.Waits) bool { return rates[w.Run] <= 0 || w.Partial })
	sessions, total := map[string]float64{}, 0.0
	for i, run := range runs {
		p.Samples += run.Samples
		for _, event := range slices.Sorted(maps.Keys(run.Sessions)) {
			mean := run.Sessions[event]
			if sessions[event], total = sessions[event]+mean/float64(len(runs)), total+mean/float64(len(runs)); p.each[event] == nil {
				p.each[event] = make([]float64, len(runs))
			}
			if p.each[event][i] = mean; isRated {
				p.each[event][i] = 1000 * mean / rates[run.Run]
			}
		}
	}
	for _, event := range slices.Sorted(maps.Keys(sessions)) {
		share := WaitShare{Event: event, Sessions: sessions[event], Share: sessions[event] / cmp.Or(total, 1)}
		if isRated {
			share.PerTransaction = new(stat.Mean(p.each[event]))
		}
		p.Events = append(p.Events, share)
	}
	slices.SortStableFunc(p.Events, func(x, y WaitShare) int { return cmp.Compare(y.Sessions, x.Sessions) })
	return p
}

// Labels are those of its case and its variant.
func (p WaitProfile) Labels() measure.Labels {
	labels := label.Merge(p.Case)
	if p.Variant != "" {
		labels[label.Variant] = p.Variant
	}
	return labels
}

// IsPerTransaction reports whether the throughput of all its runs is known.
func (p WaitProfile) IsPerTransaction() bool {
	return len(p.Events) > 0 && p.Events[0].PerTransaction != nil
}

// WaitShift is the event in which a candidate's time differs most from the baseline's.
type WaitShift struct {
	Base, Candidate WaitProfile
	Event           string
	// From and To are in milliseconds a transaction, or else in sessions. Size is their difference over all the baseline's time.
	From, To, Size float64
}

// WaitShifts returns, for each case of a pair, the largest shift if it is clear: by a seventh or more of the
// baseline's time, in every run, and by more than the sampling can account for.
func WaitShifts(profiles []WaitProfile, pair scope.Pair) (shifts []WaitShift) {
	const leastSize, errors = 0.15, 4
	for _, base := range group.Filter(profiles, func(p WaitProfile) bool { return p.Variant == pair.Base.Name }) {
		at := slices.IndexFunc(profiles, func(p WaitProfile) bool { return p.Variant == pair.Candidate.Name && maps.Equal(p.Case, base.Case) })
		if at < 0 || len(base.Events) == 0 || base.IsPerTransaction() != profiles[at].IsPerTransaction() {
			continue
		}
		shift, whole := WaitShift{Base: base, Candidate: profiles[at]}, 0.0
		for _, e := range base.Events {
			whole += stat.Mean(base.runsOf(e.Event))
		}
		for _, e := range slices.Concat(base.Events, shift.Candidate.Events) {
			from, to := stat.Mean(base.runsOf(e.Event)), stat.Mean(shift.Candidate.runsOf(e.Event))
			if size := math.Abs(to-from) / whole; size > shift.Size {
				shift.Event, shift.From, shift.To, shift.Size = e.Event, from, to, size
			}
		}
		before, after := base.runsOf(shift.Event), shift.Candidate.runsOf(shift.Event)
		apart := slices.Min(after) > slices.Max(before) || slices.Max(after) < slices.Min(before)
		if chance := math.Hypot(base.errorOf(shift.Event), shift.Candidate.errorOf(shift.Event)); shift.Size >= leastSize && apart && math.Abs(shift.To-shift.From) >= errors*chance {
			shifts = append(shifts, shift)
		}
	}
	return shifts
}

func (p WaitProfile) runsOf(event string) []float64 {
	if p.each[event] == nil {
		return make([]float64, p.Runs)
	}
	return p.each[event]
}

// errorOf is the standard error of an event's figure, taking its sightings for a Poisson count.
func (p WaitProfile) errorOf(event string) float64 {
	for _, e := range p.Events {
		if e.Event == event && e.Sessions > 0 {
			return stat.Mean(p.each[event]) / math.Sqrt(e.Sessions*float64(p.Samples))
		}
	}
	return 0
}
