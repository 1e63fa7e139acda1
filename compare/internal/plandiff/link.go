package plandiff

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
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
		before, after := sets.Whole(series[c.BaseSeries[0]]), sets.Whole(series[c.CandidateSeries[0]])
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

// linkByPosition takes the nth plan for that of the nth timing, if there are as many, and the times of it and of three in four bear that out.
func linkByPosition(explained []*Change, timed []timing) {
	isEchoed := func(c *Change) bool {
		_, _, isQuery := label.CutExplain(c.Base.Labels[label.Benchmark])
		return isQuery
	}
	// Where both files echo their statements, the texts have decided.
	if len(explained) != len(timed) || !timed[0].base.Unechoed && slices.ContainsFunc(explained, isEchoed) {
		return
	}
	explained, timed = slices.Clone(explained), slices.Clone(timed)
	slices.SortStableFunc(explained, func(x, y *Change) int { return x.Base.Origin.Line - y.Base.Origin.Line })
	slices.SortStableFunc(timed, func(x, y timing) int { return x.base.Runs[0].Line - y.base.Runs[0].Line })
	var fitting []int
	for i, c := range explained {
		_, isTimed := c.Base.Values[plans.ExecutionTime]
		if !isTimed && len(timed) == 1 || isTimed && c.Base.took(timed[i].BaseValue) && c.Candidate.took(timed[i].CandidateValue) {
			fitting = append(fitting, i)
		}
	}
	if 4*len(fitting) < 3*len(timed) {
		return
	}
	for _, i := range fitting {
		explained[i].Explains, explained[i].ByPosition = append(explained[i].Explains, timed[i].Comparison), true
	}
}

// took reports whether a side's plan took about so many milliseconds. EXPLAIN adds the cost of measuring, and saves that of sending rows.
func (s Side) took(measured *float64) bool {
	const factor, slack = 4, 2
	planned := s.Values[plans.PlanningTime] + s.Values[plans.ExecutionTime]
	return measured != nil && max(planned, *measured) <= factor*min(planned, *measured)+slack
}
