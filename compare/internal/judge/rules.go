package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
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
	return len(r.all) > 0 && slices.ContainsFunc(r.matching(metric.OfSeries(series), sets.LabelsOf(series)), func(rule Rule) bool { return rule.Ignore })
}

// MayName reports whether a rule names the metric in full, under whichever labels.
func (r *Rules) MayName(m metric.Metric) bool {
	return slices.ContainsFunc(r.all, func(rule Rule) bool { return rule.names(nil) && rule.fits(m) })
}

// Ruling is what the rules say of one metric in one case.
type Ruling struct {
	// MarginPct and NoisePct are 0 where no rule sets them.
	MarginPct, NoisePct float64
	// Named says that a rule names the metric in full, which makes a detail count.
	Named, Ignored bool
	// Gated says that a rule also insists on it.
	Gated bool
	Acceptance
}

// On returns the ruling for a metric under some labels, of which own tell its case from others.
func (r *Rules) On(m metric.Metric, labels, own measure.Labels) Ruling {
	var ruling Ruling
	for _, rule := range r.matching(m, labels) {
		ruling.MarginPct, ruling.NoisePct = cmp.Or(rule.MarginPct, ruling.MarginPct), cmp.Or(rule.NoisePct, ruling.NoisePct)
		ruling.Ignored, ruling.Named = ruling.Ignored || rule.Ignore, ruling.Named || rule.names(own)
		ruling.Gated = ruling.Gated || rule.Gate && rule.names(own)
		if rule.Accept != "" {
			ruling.Acceptance = Acceptance{rule.Accept, rule.UpToPct}
		}
	}
	return ruling
}

func (r *Rules) apply(c *Comparison) {
	if len(r.all) == 0 {
		return
	}
	ruling := r.On(*c.Metric, label.Merge(c.Labels, measure.Labels{label.Variant: c.Candidate}), c.Case)
	if ruling.MarginPct != 0 || ruling.NoisePct != 0 || ruling.Acceptance != (Acceptance{}) {
		c.Basis = new(*c.Basis)
		c.MarginPct, c.NoisePct = cmp.Or(ruling.MarginPct, c.MarginPct), cmp.Or(ruling.NoisePct, c.NoisePct)
		c.Acceptance = cmp.Or(ruling.Acceptance, c.Acceptance)
	}
	c.Ignored = c.Ignored || ruling.Ignored
	c.named, c.Ungateable = c.named || ruling.Named, ruling.Gated && !c.Ignored && c.Better == measure.Neither
	c.Primary = (c.Primary || ruling.Named && c.Better != measure.Neither && !c.Control) && !c.Ignored
}

func (r Rule) matches(m metric.Metric, labels measure.Labels) bool {
	for name, pattern := range r.Labels {
		if value, present := labels[name]; !present || !label.Fits(pattern, value) {
			return false
		}
	}
	return r.fits(m)
}

func (r Rule) fits(m metric.Metric) bool {
	return r.Metric == "" || label.Fits(r.Metric, m.Name) || r.Metric == m.Total
}

// names reports whether the rule names a case itself, not the whole that it is a part of.
func (r Rule) names(own measure.Labels) bool {
	for _, part := range []string{label.Script, label.Statement, label.BackendType, label.Context} {
		if own[part] != "" && r.Labels[label.Script]+r.Labels[label.Statement]+r.Labels[label.BackendType]+r.Labels[label.Context] == "" {
			return false
		}
	}
	return r.Metric != "" && !strings.Contains(r.Metric, "*") && r.Accept == ""
}
