package compare

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

var errNoVariants = errors.New("there is only one variant")

const patternHint = ". If these are not the variants, name their label with --by, or their place in the paths with --pattern"

// variantPair is a candidate and the baseline that it is judged against.
type variantPair struct{ base, candidate measure.Variant }

// variantPairs settles which variant is the baseline of each section, and puts it first.
func (a *analysis) variantPairs() ([]variantPair, error) {
	if err := a.settleVariants(); err != nil {
		return nil, err
	}
	sections := group.By(a.Variants, func(v measure.Variant) string { return v.Section })
	hasBase := func(variants []measure.Variant) bool {
		return slices.ContainsFunc(variants, func(v measure.Variant) bool { return a.namesBase(v.Name) })
	}
	known := hasBase(a.Variants)
	var pairs []variantPair
	a.Variants = nil
	for _, section := range sections {
		at := slices.IndexFunc(section, func(v measure.Variant) bool { return v.Baseline })
		// --base need not name a variant of every section.
		if at < 0 || a.options.Base != "" && (!known || hasBase(section)) {
			var err error
			if at, err = a.baseline(section); err != nil {
				return nil, err
			}
		}
		base := section[at]
		base.Baseline = true
		a.Variants = append(a.Variants, base)
		for _, variant := range slices.Delete(section, at, at+1) {
			variant.Baseline = false
			if a.Variants = append(a.Variants, variant); !variant.Unpaired {
				pairs = append(pairs, variantPair{base, variant})
			}
		}
	}
	if len(sections) == 1 {
		a.Series = inVariantOrder(a, a.Series, func(s measure.Series) string { return s.Labels[label.Variant] })
		a.Timelines = inVariantOrder(a, a.Timelines, func(t measure.Timeline) string { return t.Labels[label.Variant] })
	}
	a.noteOutsiders()
	return pairs, nil
}

// settleVariants makes variants of the one label that holds the baseline's
// name, unless the inputs have already said what the baseline is.
func (a *analysis) settleVariants() error {
	several := len(a.Variants) > 1
	if several && (len(a.options.By) > 0 || slices.ContainsFunc(a.Variants, func(v measure.Variant) bool { return v.Baseline || a.namesBase(v.Name) })) {
		return nil
	}
	values := a.labelValues()
	var varying, naming []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if len(values[name]) < 2 || name == label.Statement {
			continue
		}
		varying = append(varying, fmt.Sprintf("%s (%s)", name, listed(values[name], 4)))
		if name != label.Benchmark && slices.ContainsFunc(values[name], a.namesBase) {
			naming = append(naming, name)
		}
	}
	switch {
	case len(a.options.By) > 0:
		return fmt.Errorf("--by %s gives only one variant, so there is nothing to compare", strings.Join(a.options.By, ","))
	case len(naming) == 1:
		return a.regroup(naming)
	case several:
		return nil
	case len(varying) == 0:
		return fmt.Errorf("%w, so there is nothing to compare; "+
			"give two inputs, as in pgverdict compare master/ patched/, or describe this one with pgverdict report", errNoVariants)
	}
	return fmt.Errorf("%w, as far as names tell; give two inputs, or name the label that makes the variants with --by "+
		"and the baseline with --base. These labels vary: %s", errNoVariants, strings.Join(varying, "; "))
}

func (a *analysis) namesBase(name string) bool {
	if a.options.Base == "" {
		return lex.NamesBaseline(name)
	}
	_, value, _ := strings.Cut(name, "=")
	return name == a.options.Base || value == a.options.Base
}

// baseline returns the index of the baseline among some variants.
func (a *analysis) baseline(variants []measure.Variant) (int, error) {
	var names, named []string
	for i, variant := range variants {
		if variant.Name == a.options.Base {
			return i, nil
		}
		names = append(names, variant.Name)
		if a.namesBase(variant.Name) {
			named = append(named, variant.Name)
		}
	}
	switch {
	case len(named) == 1:
		return slices.Index(names, named[0]), nil
	case a.options.Base != "":
		return 0, fmt.Errorf("--base %s: there is no such variant; the variants are %s", a.options.Base, listed(names, 30))
	case len(named) > 1:
		if older := group.Filter(named, lex.NamesAncestor); len(older) == 1 {
			return slices.Index(names, older[0]), nil
		}
		// "master" is the baseline of "master-again" and of "master+track_io_timing=on".
		shortest := slices.MinFunc(named, func(x, y string) int { return len(x) - len(y) })
		if !slices.ContainsFunc(named, func(name string) bool { return !strings.HasPrefix(name, shortest) }) {
			return slices.Index(names, shortest), nil
		}
		return 0, fmt.Errorf("each of %s could be the baseline; pick one, as in --base %s%s", listed(named, 30), label.ShellWord(named[0]), patternHint)
	}
	return 0, fmt.Errorf("the variants are %s, and no name says which is the baseline; pick one, as in --base %s%s",
		listed(names, 30), label.ShellWord(names[0]), patternHint)
}

// noteOutsiders reports the results that belong to no variant.
func (a *analysis) noteOutsiders() {
	for _, series := range a.Series {
		if series.Labels[label.Variant] == "" && series.Role == measure.Primary {
			a.note(measure.Note{
				Code: "no-variant", Severity: measure.Warning, Origin: series.Runs[0].Origin, Metric: series.Metric, Labels: series.Labels,
				Message: fmt.Sprintf("This %s belongs to no variant, so it is compared with nothing.", series.Metric),
				Advice:  "Move the file into a variant's folder, or say how files are named with --pattern.",
			})
		}
	}
}

func inVariantOrder[T any](a *analysis, items []T, variantOf func(T) string) []T {
	groups := group.By(items, variantOf)
	slices.SortStableFunc(groups, func(x, y []T) int { return a.variantOrder(variantOf(x[0]), variantOf(y[0])) })
	return slices.Concat(groups...)
}
