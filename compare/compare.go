// Package compare describes a measure.Set, and judges its variants against a
// baseline, by the method of docs/method.md.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

const defaultMarginPct = 2

// Options steer an analysis. The zero value is ready to use.
type Options struct {
	// MarginPct is the largest change that counts as none; 2 by default.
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
	// Rules set margins and more for some comparisons.
	Rules []Rule
	// Limits are budgets for Check, such as "latency_p99<=20ms".
	Limits []string
	// Strict makes Check withhold its judgement on an inconclusive comparison.
	Strict bool
}

// analysis builds a Result step by step.
type analysis struct {
	Result
	options Options
	// margin is a difference of logarithms.
	margin float64
	// boundsOnly holds the indexes of the series whose estimates must not be compared.
	boundsOnly map[int]bool
	ruleUsed   map[int]bool
}

// Describe sums up a set without comparing anything. The set is not changed.
func Describe(set *measure.Set, options Options) (*Result, error) {
	a, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	if err := a.describe(); err != nil {
		return nil, err
	}
	a.Answer = a.describingAnswer()
	return a.finish(), nil
}

// Compare describes a set, and judges each variant against the baseline. The
// set is not changed.
func Compare(set *measure.Set, options Options) (*Result, error) {
	a, err := begin(set, options)
	if err != nil {
		return nil, err
	}
	pairs, err := a.variantPairs()
	if err != nil {
		return nil, err
	}
	if err := a.describe(); err != nil {
		return nil, err
	}
	a.judgeAll(pairs, stat.BenjaminiHochberg, discoveryRate)
	a.noteIdleRules()
	return a.finish(), nil
}

// judgeAll counts as findings the changes whose p, once corrected, is at most level.
func (a *analysis) judgeAll(pairs []variantPair, correct func([]float64) []float64, level float64) {
	a.compareVariants(pairs)
	a.adjust(correct, level)
	a.summarize()
	a.noteEvidence()
	a.noteStoredBaselines(pairs)
	a.noteBottlenecks(pairs)
	a.Answer = a.comparingAnswer()
}

func begin(set *measure.Set, options Options) (*analysis, error) {
	for _, percent := range []float64{options.MarginPct, options.NoisePct} {
		if !(percent >= 0 && percent < 1e6) {
			return nil, fmt.Errorf("%v%% cannot be a margin or a noise level", percent)
		}
	}
	a := &analysis{options: options, boundsOnly: map[int]bool{}, ruleUsed: map[int]bool{}, Result: Result{Schema: schema, Generator: generator, Set: ownCopy(set)}}
	a.MarginPct = cmp.Or(options.MarginPct, defaultMarginPct)
	a.margin = math.Log1p(a.MarginPct / 100)
	if options.NoisePct > 0 {
		a.NoisePct = &options.NoisePct
	}
	if err := a.keepWhere(options.Where); err != nil {
		return nil, err
	}
	if len(options.By) > 0 {
		if err := a.regroup(options.By); err != nil {
			return nil, err
		}
	}
	return a, a.merge(options.Merge)
}

// ownCopy copies the set's lists, without what an earlier analysis added.
func ownCopy(set *measure.Set) measure.Set {
	return measure.Set{
		Variants:      slices.Clone(set.Variants),
		Series:        slices.DeleteFunc(slices.Clone(set.Series), func(s measure.Series) bool { return s.Derived }),
		Distributions: slices.Clone(set.Distributions),
		IO:            slices.Clone(set.IO),
		Counters:      slices.Clone(set.Counters), Events: slices.Clone(set.Events),
		Timelines: slices.Clone(set.Timelines),
		Runs:      slices.Clone(set.Runs),
		Settings:  slices.Clone(set.Settings),
		Files:     slices.Clone(set.Files),
		Notes:     slices.DeleteFunc(slices.Clone(set.Notes), func(n measure.Note) bool { return n.Derived }),
	}
}

func (a *analysis) describe() error {
	a.profileIO()
	a.poolLatencies()
	a.derivePercentiles()
	a.deriveShares()
	if err := a.findSweep(); err != nil {
		return err
	}
	a.describeSeries()
	a.diagnoseRuns()
	return nil
}

func (a *analysis) finish() *Result {
	slices.SortStableFunc(a.Notes, func(x, y measure.Note) int {
		return cmp.Compare(y.Severity, x.Severity) // warnings first
	})
	fillEmpty(&a.Result)
	return &a.Result
}

func (a *analysis) note(note measure.Note) {
	note.Derived = true
	a.Notes = append(a.Notes, note)
}
