// Package diagnose notes where the evidence is weaker than it looks. A note never changes a verdict.
package diagnose

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// farApart is a ratio of two runs that noise alone hardly gives.
const farApart = 4

// Runs looks in each primary series for signs that its runs are not simply repeats. The margin is a difference of logarithms.
func Runs(set *measure.Set, descriptions []*describe.Description, comparisons []*judge.Comparison, margin float64) []measure.Note {
	inRounds, nights := map[int]bool{}, map[int]bool{}
	for _, c := range comparisons {
		if c.Method == judge.Interleaved && c.Order == turns.InRounds {
			inRounds[c.BaseSeries[0]], inRounds[c.CandidateSeries[0]] = true, true
		}
		if c.Method == judge.History {
			nights[c.BaseSeries[0]] = true
		}
	}
	events, plansOf := upkeepOf(set), map[string][]measure.Plan{}
	keyOf := group.Remember(label.Key)
	for _, same := range group.By(set.Plans, func(p measure.Plan) string { return keyOf(p.Labels) }) {
		plansOf[keyOf(same[0].Labels)] = same
	}
	repeated := group.Filter(descriptions, func(d *describe.Description) bool { return d.N > 1 && !nights[d.Series] })
	if len(repeated) == 0 {
		return nil
	}
	restated := phrase.Restating(group.Map(descriptions, func(d *describe.Description) measure.Labels { return d.Case }))
	return slices.Concat(group.MapOnAllCores(repeated, func(d *describe.Description) []measure.Note {
		series := set.Series[d.Series]
		kept := sets.Counted(series)
		if series.Role != measure.Primary || metric.IsShare(series.Metric) || !kept.Positive() {
			return nil
		}
		name := func() string {
			return phrase.Subject(series.Metric, label.Merge(label.Without(d.Case, restated...), label.Only(sets.LabelsOf(series), label.Variant)))
		}
		c := check{series, kept, stat.Logs(kept.Values()), margin, name, nil, events}
		if len(plansOf) > 0 {
			c.plans = plansOf[label.Key(sets.LabelsOf(series))]
		}
		switch mixed := c.mixed(); {
		case inRounds[d.Series] && (mixed == nil || c.stepsOnce()): // the machine moved both sides alike, which the test allows for
			return nil
		case mixed != nil:
			return mixed
		}
		return slices.Concat(c.slowFirst(), c.outliers(), c.drift())
	})...)
}

// check is one series under scrutiny.
type check struct {
	series measure.Series
	kept   sets.Runs
	logs   []float64
	margin float64
	name   func() string
	// plans are those of its runs, in their order.
	plans  []measure.Plan
	upkeep upkeep
}

func (c check) show(value float64) string { return unit.Format(value, c.series.Unit, 4) }

func (c check) at(run int, draft note.Draft) []measure.Note {
	return []measure.Note{draft.About(c.series.Metric, sets.LabelsOf(c.series)).At(c.kept[run].Origin)}
}

func (c check) mixed() []measure.Note {
	values := c.kept.Values()
	if least, most := slices.Min(values), slices.Max(values); len(values) < 4 && most >= farApart*least && !c.series.Derived {
		return c.at(0, note.MixedRuns.Say("The %d runs of %s range from %s to %s. They may be of different things, or one may have been disturbed.",
			len(values), c.name(), c.show(least), c.show(most)))
	}
	edge, split := stat.Split(c.logs, c.margin)
	if !split {
		return nil
	}
	low, high := group.Filter(values, func(v float64) bool { return math.Log(v) < edge }), group.Filter(values, func(v float64) bool { return math.Log(v) > edge })
	return c.at(0, note.MixedRuns.Say("The runs of %s fall into groups: %d near %s and %d near %s. They may be of different things, or the plan may flip.",
		c.name(), len(low), c.show(stat.Median(low)), len(high), c.show(stat.Median(high))))
}

// stepsOnce reports two groups of runs of which one came after the other.
func (c check) stepsOnce() bool {
	edge, split := stat.Split(c.logs, c.margin)
	return split && len(slices.Compact(group.Map(c.logs, func(value float64) bool { return value > edge }))) == 2
}

func (c check) slowFirst() []measure.Note {
	if (judge.Terms{Better: c.series.Better}).VerdictOn(stat.FirstRunGap(c.logs, c.margin)) != judge.Regressed {
		return nil
	}
	return c.at(0, note.SlowFirstRun.Say("The first run of %s gave %s, against a median of %s for the rest.%s%s",
		c.name(), c.show(c.kept[0].Value), c.show(stat.Median(c.kept[1:].Values())), c.firstCache(), c.upkeep.behind(c.kept, []int{0})))
}

// firstCache says what the plans' buffers show of the first run's cache, if every run has a plan with buffers.
func (c check) firstCache() string {
	if len(c.plans) != len(c.series.Runs) || slices.ContainsFunc(c.plans, func(p measure.Plan) bool { return plans.Blocks(p.Nodes[0]) == 0 }) {
		return ""
	}
	shares := group.Map(c.plans, func(p measure.Plan) float64 { return plans.ReadShare(p.Nodes[0]) })
	if rest := stat.Median(shares[1:]); shares[0]-rest >= plans.ColderBy {
		return fmt.Sprintf(" Its cache was cold: it read %s of its blocks, against %s.", unit.Share(shares[0]), unit.Share(rest))
	}
	return " Its plan read no larger share of its blocks than theirs did."
}

func (c check) outliers() []measure.Note {
	far := stat.Outliers(c.logs, c.margin)
	if len(far) == 0 {
		return nil
	}
	values := group.Map(far, func(i int) string { return c.show(c.kept[i].Value) })
	return c.at(far[0], note.Outlier.Say("%s of %s %s far from the median of %s: %s.%s", unit.Plural(len(far), "run"), c.name(),
		phrase.Agree(len(far), "lies", "lie"), c.show(stat.Median(c.kept.Values())), phrase.Listed(values, 5), c.upkeep.behind(c.kept, far)))
}

func (c check) drift() []measure.Note {
	span, way := stat.Drift(c.logs, c.margin), "rises"
	if span == 0 {
		return nil
	} else if span < 0 {
		way = "falls"
	}
	return c.at(0, note.Drift.Say("%s %s by %s over its %d runs. If one variant ran after the other, such a drift passes for a difference.",
		c.name(), way, phrase.Percent(judge.ToPercent(span)), len(c.kept)))
}

// Rates reports the cases whose repeats were under different rate limits.
func Rates(all []measure.Series, rates pairing.Rates) (notes []measure.Note) {
	noted := map[string]bool{}
	for _, series := range all {
		if rate := rates.Of(series); rate.IsMixed() && !noted[rate.Fastest.ID] {
			noted[rate.Fastest.ID] = true
			notes = append(notes, note.RatesVary.Say("This run was offered %s, and %s, which is taken for its repeat, %s.", pairing.RateInWords(*rate.Fastest.RateBounds),
				phrase.Place(rate.Slowest.Origin), pairing.RateInWords(*rate.Slowest.RateBounds)).At(rate.Fastest.Origin))
		}
	}
	return notes
}

// Settings reports the settings that change between runs that are pooled.
func Settings(all []measure.Settings) (notes []measure.Note) {
	first := map[string]map[string]string{}
	noted := map[string]bool{}
	for _, settings := range all {
		// What a session set, or a plan lists, is at odds with a dump of the whole server by design.
		const wholeDump = 100
		key := fmt.Sprint(label.Key(settings.Labels), len(settings.Values) >= wholeDump)
		if first[key] == nil {
			first[key] = map[string]string{}
		}
		var changes []string
		for _, name := range slices.Sorted(maps.Keys(settings.Values)) {
			value := settings.Values[name]
			if earlier, seen := first[key][name]; !seen {
				first[key][name] = value
			} else if !unit.SameSetting(earlier, value) && !noted[key+name] {
				noted[key+name] = true
				changes = append(changes, pairing.SettingChange{Name: name, BaseValue: &earlier, CandidateValue: &value}.Words())
			}
		}
		if len(changes) > 0 {
			notes = append(notes, note.SettingsVary.Say("Runs that are taken for repeats differ in %s.", phrase.Listed(changes, 6)).About("", settings.Labels).At(settings.Origin))
		}
	}
	return notes
}
