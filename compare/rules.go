package compare

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Rule changes how some comparisons are judged. Where several rules set one
// thing, the last wins.
type Rule struct {
	// Metric may hold the wildcard *; empty matches every metric. A rule that
	// names a metric in full also makes it count towards the answer and the gate.
	Metric string
	// Labels must all match, the candidate's name being the label "variant". Values may hold *.
	Labels measure.Labels
	// MarginPct and NoisePct are as in Options; 0 leaves them as they are.
	MarginPct, NoisePct float64
	// Gate makes Check withhold its judgement if the rule matches nothing.
	Gate bool
	// Ignore keeps the comparisons out of the answer and the gate.
	Ignore bool
	// Accept is the reason why a regression does not fail the gate, as long
	// as it is no larger than UpToPct, if that is not 0.
	Accept  string
	UpToPct float64
	// Origin is where the rule was written, for messages.
	Origin measure.Origin
}

// fits matches a value against a pattern in which only * is special.
func fits(pattern, value string) bool {
	escaped := strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`, "/", "\x00").Replace(pattern)
	matched, err := path.Match(escaped, strings.ReplaceAll(value, "/", "\x00"))
	return err == nil && matched
}

func (r Rule) matches(metric string, labels measure.Labels) bool {
	for name, pattern := range r.Labels {
		if value, present := labels[name]; !present || !fits(pattern, value) {
			return false
		}
	}
	return r.Metric == "" || fits(r.Metric, metric) || r.Metric == strings.TrimSuffix(metric, perTxn)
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

// rulesFor returns the rules that apply, and remembers that they did.
func (a *analysis) rulesFor(metric string, labels measure.Labels) []Rule {
	var rules []Rule
	for i, rule := range a.options.Rules {
		if rule.matches(metric, labels) {
			rules, a.ruleUsed[i] = append(rules, rule), true
		}
	}
	return rules
}

func (a *analysis) applyRules(c *Comparison) {
	c.MarginPct, c.noisePct = a.MarginPct, a.options.NoisePct
	if len(a.options.Rules) == 0 {
		return
	}
	for _, rule := range a.rulesFor(c.Metric, label.Merge(c.Labels, measure.Labels{label.Variant: c.Candidate})) {
		c.MarginPct, c.noisePct = cmp.Or(rule.MarginPct, c.MarginPct), cmp.Or(rule.NoisePct, c.noisePct)
		c.Ignored, c.Primary = c.Ignored || rule.Ignore, c.Primary || rule.gates(c)
		if rule.Accept != "" {
			c.accepted, c.acceptedUpToPct = rule.Accept, rule.UpToPct
		}
	}
	c.Primary = c.Primary && !c.Ignored
}

// margin is the comparison's own, as a difference of logarithms.
func (c *Comparison) margin() float64 { return math.Log1p(c.MarginPct / 100) }

func (a *analysis) isIgnored(series measure.Series) bool {
	ignored := false
	for _, rule := range a.rulesFor(series.Metric, series.Labels) {
		ignored = ignored || rule.Ignore
	}
	return ignored
}

func (a *analysis) noteIdleRules() {
	for i, rule := range a.options.Rules {
		if !a.ruleUsed[i] {
			a.note(measure.Note{
				Code: "unused-rule", Severity: measure.Warning, Origin: rule.Origin,
				Message: fmt.Sprintf("The rule for %s matches nothing, so it has no effect.", subject(cmp.Or(rule.Metric, "every metric"), rule.Labels)),
				Advice:  "Correct or remove it; the metrics and labels are in the report, and in full in its JSON.",
			})
		}
	}
}
