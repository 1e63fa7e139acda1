package compare

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// gateLevel is the chance that Holm's correction allows of any false alarm.
const gateLevel = 0.025

var failures = regexp.MustCompile(`fail|skipped|errors`)

// Outcome is what a gate, or one of its checks, comes to.
type Outcome string

// The outcomes. Failed wins over Undecided.
const (
	Passed    Outcome = "pass"
	Failed    Outcome = "fail"
	Undecided Outcome = "undecided"
)

func (o Outcome) gravity() int { return slices.Index([]Outcome{Passed, Undecided, Failed}, o) }

// Gate is the decision that Check adds to a result.
type Gate struct {
	Outcome Outcome `json:"outcome"`
	// Reasons say in sentences why.
	Reasons []string    `json:"reasons"`
	Checks  []GateCheck `json:"checks"`
	// UnseenPct is the largest regression that a gated interval leaves room for.
	UnseenPct *float64 `json:"unseen_pct"`
	// Suspects index the comparisons that regressed before the correction, but not after it.
	Suspects []int `json:"suspects"`
}

// GateCheck is one thing that a gate looked at.
type GateCheck struct {
	// Kind is "comparison", "budget" or "input".
	Kind string `json:"kind"`
	// Name is the same from build to build.
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
	// Origin is empty where the check is about no one file.
	measure.Origin `json:"-"`

	// size orders the checks of one outcome.
	size float64
}

// Check is Compare with a gate. A set without variants is held to the budgets alone.
func Check(set *measure.Set, options Options) (*Result, error) {
	budgets, err := parseBudgets(options.Limits)
	if err != nil {
		return nil, err
	}
	a, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	pairs, err := a.variantPairs()
	if alone := errors.Is(err, errNoVariants); alone && len(budgets) == 0 {
		return nil, errors.New("there is only one variant, and so nothing to check; give a baseline, as in pgverdict check master/ patched/, " +
			"a budget, as in --limit 'tps>=5000', or the label that makes the variants with --by")
	} else if err != nil && (!alone || options.Base != "") {
		return nil, err
	}
	if err := a.describe(); err != nil {
		return nil, err
	}
	a.Gate, a.Answer = &Gate{}, a.describingAnswer()
	if len(pairs) > 0 {
		a.judgeAll(pairs, stat.Holm, gateLevel)
		a.checkComparisons(pairs)
	}
	a.noteIdleRules()
	for i, rule := range options.Rules {
		if rule.Gate && !a.ruleUsed[i] {
			a.undecided("gate: "+checkName(rule.Metric, rule.Labels), rule.Origin, fmt.Sprintf("%s is to be gated, but is not among the comparisons.", subject(rule.Metric, rule.Labels)))
		}
	}
	for _, b := range budgets {
		check, err := a.checkBudget(b)
		if err != nil {
			return nil, err
		}
		a.Gate.Checks = append(a.Gate.Checks, check)
	}
	a.checkInput()
	a.decide()
	return a.finish(), nil
}
