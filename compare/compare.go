// Package compare describes a measure.Set, and judges its variants against a
// baseline, by the method of docs/method.md.
package compare

import (
	"github.com/pgverdict/pgverdict/compare/internal/diagnose"
	"github.com/pgverdict/pgverdict/compare/internal/gate"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/measure"
)

const defaultMarginPct = 2

// Options steer an analysis. The zero value is ready to use.
type Options struct {
	// MarginPct is the largest change that counts as none; by default that under which all runs were collected, or else 2.
	MarginPct float64
	// NoisePct is a known run-to-run coefficient of variation, used where a
	// side has only one run.
	NoisePct float64
	// By names the labels that make a variant, their values joined by "/".
	By []string
	// Base names the baseline.
	Base string
	// X names the label along which curves run. Each curve then gets a verdict as a whole.
	X string
	// Where keeps only some measurements: "LABEL=VALUE" or "LABEL!=VALUE".
	Where []string
	// Merge names labels to drop: series that differ only in them are pooled,
	// and so are the histograms and the I/O rows within a run.
	Merge []string
	// Interleaved declares that the variants took turns, so that run i of each
	// belongs together. It is needed only where no clock or order shows that.
	Interleaved bool
	// Rules set margins and more for some comparisons.
	Rules []Rule
	// Limits are budgets for Check, such as "latency_p99<=20ms".
	Limits []string
	// History holds earlier results, read with parse.Options.History. Check then judges the whole
	// set against the spread between their nights, which X orders as it does for Trend.
	History *measure.Set
	// Strict makes Check withhold its judgement on an inconclusive comparison.
	Strict bool
	// DecimalPoint declares that no point marks thousands, so that 1.040 beside 960 raises no doubt.
	DecimalPoint bool
	// ShareMaps saves memory where the caller changes no map in place: comparisons, descriptions
	// and unmatched cases may then share equal maps with each other, and with the set's series.
	ShareMaps bool
	// TakeSet saves more where many cases are compared. The analysis changes the set and the History in place, so use neither
	// again. The result's series may have their variant in Series.Variant, and the sides of a case then share one map for
	// their other labels. Package report writes such a result whole, but encoding/json alone does not.
	TakeSet bool
	// PackPoints saves memory in Trend: History.Points stays empty, and History.Point makes each from the set's runs,
	// which must then not change. Package report writes such a result whole, but encoding/json alone does not.
	PackPoints bool
}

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

// Describe sums up a set without comparing anything. The set is not changed, but under Options.TakeSet.
func Describe(set *measure.Set, options Options) (*Result, error) {
	s, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	overview, err := s.describe()
	if err != nil {
		return nil, err
	}
	return s.finish(s.publicResult(overview, findings{}), s.sumUp(overview)), nil
}

// Compare describes a set, and judges each variant against the baseline. The
// set is not changed, but under Options.TakeSet.
func Compare(set *measure.Set, options Options) (*Result, error) {
	s, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	pairs, err := s.pairs()
	if err != nil {
		return nil, err
	}
	overview, err := s.describe()
	if err != nil {
		return nil, err
	}
	found, answer := s.judge(overview, pairs, judge.Discoveries())
	gate.Terms{}.CheckPlans(found.plans, s.rules) // a rule on plans is not idle, though only a gate obeys it
	s.raise(diagnose.IdleRules(s.rules.Idle()))
	return s.finish(s.publicResult(overview, found), answer), nil
}
