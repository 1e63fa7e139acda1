package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// Rule is a compare.Rule, which explains its fields.
type Rule struct {
	Metric              string
	Labels              measure.Labels
	MarginPct, NoisePct float64
	Gate, Ignore        bool
	Accept              string
	UpToPct             float64
	Origin              measure.Origin
}

// Acceptance is a rule's reason for letting a regression pass, and its largest size if that is not 0.
type Acceptance struct {
	Accept  string
	UpToPct float64
}

// Rules remembers which of the rules have matched anything.
type Rules struct {
	all  []Rule
	used []bool
}

// NewRules takes rules of which, where they disagree, the last wins.
func NewRules(all []Rule) *Rules { return &Rules{all, make([]bool, len(all))} }

// Idle returns the rules that have matched nothing so far.
func (r *Rules) Idle() []Rule {
	var idle []Rule
	for i, rule := range r.all {
		if !r.used[i] {
			idle = append(idle, rule)
		}
	}
	return idle
}

func (r *Rules) matching(m metric.Metric, labels measure.Labels) []Rule {
	var rules []Rule
	for i, rule := range r.all {
		if rule.matches(m, labels) {
			rules, r.used[i] = append(rules, rule), true
		}
	}
	return rules
}

// Ignore reports whether a rule leaves the series out.
func (r *Rules) Ignore(series measure.Series) bool {
	return len(r.all) > 0 && slices.ContainsFunc(r.matching(metric.OfSeries(series), series.Labels), func(rule Rule) bool { return rule.Ignore })
}

func (r *Rules) apply(c *Comparison) {
	if len(r.all) == 0 {
		return
	}
	for _, rule := range r.matching(c.Metric, label.Merge(c.Labels, measure.Labels{label.Variant: c.Candidate})) {
		c.MarginPct, c.NoisePct = cmp.Or(rule.MarginPct, c.MarginPct), cmp.Or(rule.NoisePct, c.NoisePct)
		c.Ignored, c.Primary = c.Ignored || rule.Ignore, c.Primary || rule.gates(c)
		if rule.Accept != "" {
			c.Acceptance = Acceptance{rule.Accept, rule.UpToPct}
		}
	}
	c.Primary = c.Primary && !c.Ignored
}

func (r Rule) matches(m metric.Metric, labels measure.Labels) bool {
	for name, pattern := range r.Labels {
		if value, present := labels[name]; !present || !label.Fits(pattern, value) {
			return false
		}
	}
	return r.Metric == "" || label.Fits(r.Metric, m.Name) || r.Metric == m.Total
}

// gates reports whether the rule names the comparison itself, not the whole that it is a part of.
func (r Rule) gates(c *Comparison) bool {
	for _, part := range []string{label.Script, label.Statement, label.BackendType, label.Context} {
		if c.Case[part] != "" && r.Labels[label.Script]+r.Labels[label.Statement]+r.Labels[label.BackendType]+r.Labels[label.Context] == "" {
			return false
		}
	}
	return r.Metric != "" && !strings.Contains(r.Metric, "*") && r.Accept == "" && c.Better != measure.Neither && !c.Control
}
