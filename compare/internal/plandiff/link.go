package plandiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

// link gives each change the comparisons of its query's times: those of its own EXPLAIN ANALYZE, and those of \timing in other files.
func link(changes []*Change, comparisons []*judge.Comparison, series []measure.Series) {
	if len(changes) == 0 {
		return
	}
	byLabels := map[[2]string]*Change{}
	for _, c := range changes {
		byLabels[[2]string{label.Key(c.Base.Labels), label.Key(c.Candidate.Labels)}] = c
	}
	var loose []timing
	for _, c := range comparisons {
		if c.Metric.Name != metric.ExecutionTime.Name && c.Metric.Name != metric.Time.Name || !c.Primary || len(c.BaseSeries) != 1 {
			continue
		}
		before, after := series[c.BaseSeries[0]], series[c.CandidateSeries[0]]
		if own := byLabels[[2]string{label.Key(before.Labels), label.Key(after.Labels)}]; own != nil {
			own.Explains, own.Case = append(own.Explains, c), c.Case
		} else {
			loose = append(loose, timing{c, before})
		}
	}
	scripts := map[string][]*Change{}
	for _, c := range changes {
		key := scriptOf(c.Pair.Candidate.Name, c.Base.Labels)
		scripts[key] = append(scripts[key], c)
	}
	for _, timed := range group.By(loose, func(t timing) string { return t.Candidate + label.Key(label.Without(t.base.Labels, label.Benchmark)) }) {
		explained := scripts[scriptOf(timed[0].Candidate, timed[0].base.Labels)]
		if !linkByText(explained, timed) {
			linkByPosition(explained, timed)
		}
	}
}

// timing is a comparison that has no plan of its own.
type timing struct {
	*judge.Comparison
	base measure.Series
}

var howMeasured = regexp.MustCompile(`(?i)explain(ed|s)?|analy[sz]e|plans?|timings?|timed?s?|queries|[^\pL\d]`)

// scriptOf is equal for two files that measure the same queries in two ways.
//
//	q3_explain.txt and q3_timing.txt, or explain/q3.txt and timing/q3.txt
func scriptOf(candidate string, labels measure.Labels) string {
	return candidate + "\x00" + howMeasured.ReplaceAllString(labels[label.Case], "") + "\x00" + label.Key(label.Without(labels, label.Case, label.Benchmark))
}

// linkByText reports whether any statement was echoed alike in both files.
func linkByText(explained []*Change, timed []timing) (linked bool) {
	byText := map[string]*Change{}
	for _, c := range explained {
		text, _, _ := label.CutExplain(c.Base.Labels[label.Benchmark])
		byText[strings.ToLower(text)] = c
	}
	for _, t := range timed {
		if c := byText[strings.ToLower(t.base.Labels[label.Benchmark])]; c != nil && !t.base.Unechoed {
			c.Explains, linked = append(c.Explains, t.Comparison), true
		}
	}
	return linked
}

// linkByPosition takes the nth plan for that of the nth timing, if there are as many, and their times bear that out.
// EXPLAIN adds the cost of measuring and saves that of sending rows, so they agree only roughly.
func linkByPosition(explained []*Change, timed []timing) {
	const factor, slack = 4, 10
	if len(explained) != len(timed) {
		return
	}
	explained, timed = slices.Clone(explained), slices.Clone(timed)
	slices.SortStableFunc(explained, func(x, y *Change) int { return x.Base.Origin.Line - y.Base.Origin.Line })
	slices.SortStableFunc(timed, func(x, y timing) int { return x.base.Runs[0].Line - y.base.Runs[0].Line })
	for i, c := range explained {
		planned, isTimed := c.Base.Values[plans.ExecutionTime]
		if measured := timed[i].BaseValue; !isTimed && len(timed) > 1 || isTimed && (measured == nil || max(planned, *measured) > factor*min(planned, *measured)+slack) {
			return
		}
	}
	for i, c := range explained {
		c.Explains = append(c.Explains, timed[i].Comparison)
	}
}
