package pairing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Sweep says how the cases of a parameter sweep are laid out.
type Sweep struct {
	X       string
	Factors []string
	Judged  bool
}

// JudgesCurves reports whether there is a sweep whose curves get verdicts as wholes.
func (s *Sweep) JudgesCurves() bool { return s != nil && s.Judged }

// FindSweep lays the cases out along the label that the user named, or else
// along the one that looks most like a scale. Cases without one are no sweep.
func FindSweep(set *measure.Set, asked string) (*Sweep, error) {
	results := group.Filter(group.Pointers(set.Series), func(s *measure.Series) bool { return s.Role == measure.Primary })
	points := group.Map(results, func(s *measure.Series) measure.Labels { return s.Labels })
	varying := varyingLabels(points)
	if asked == "" && !slices.ContainsFunc(varying, func(name string) bool { return mayBeScale(name, points) }) {
		return nil, nil
	}
	x, values := asked, valuesOf(varying, points)
	if x != "" {
		var err error
		if x, err = scope.LabelsOf(set).Find("--x", x); err != nil {
			return nil, err
		}
		if values[x] == nil && len(results) > 0 {
			return nil, fmt.Errorf("--x %s: this label has only one value in each variant, so no curve runs along it", x)
		}
	} else if x = likeliestScale(values); x == "" || slices.ContainsFunc(set.Variants, func(v measure.Variant) bool { return v.Section != "" }) {
		return nil, nil
	}
	sweep := &Sweep{X: x, Judged: asked != ""}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name != x && !follows(name, x, points, values) {
			sweep.Factors = append(sweep.Factors, name)
		}
	}
	return sweep, nil
}

// varyingLabels have several values within a variant.
func varyingLabels(points []measure.Labels) []string {
	variants := group.By(points, func(labels measure.Labels) string { return labels[label.Variant] })
	names := group.Unique(slices.Concat(group.MapOnAllCores(variants, withSeveralValues)...))
	return slices.DeleteFunc(names, func(name string) bool { return name == label.QueryName })
}

// mayBeScale spares the listing of 100,000 statements.
func mayBeScale(name string, points []measure.Labels) bool {
	return !namesCases(name) || !slices.ContainsFunc(points, func(labels measure.Labels) bool { return labels[name] != "" && !isNumber(labels[name]) })
}

func namesCases(name string) bool {
	return slices.Contains(append(label.Identity(), label.Benchmark, label.Heading, label.Workload), name)
}

func isNumber(value string) bool {
	_, err := strconv.ParseFloat(value, 64)
	return err == nil
}

func valuesOf(names []string, points []measure.Labels) map[string][]string {
	values := map[string][]string{}
	for i, all := range group.MapOnAllCores(names, func(name string) []string {
		return group.Unique(group.Map(points, func(labels measure.Labels) string { return labels[name] }))
	}) {
		values[names[i]] = slices.DeleteFunc(all, func(value string) bool { return value == "" })
	}
	return values
}

func likeliestScale(values map[string][]string) string {
	rank := func(name string) int {
		numeric := !slices.ContainsFunc(values[name], func(value string) bool { return !isNumber(value) })
		switch count := len(values[name]); {
		case numeric && count > 1 && (name == label.Clients || name == "connections"):
			return 1 << 30
		case numeric && count > 2:
			return 1<<20 + count
		case len(values) > 1 && !namesCases(name):
			return count
		}
		return 0
	}
	if len(values) == 0 {
		return ""
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(values)), func(x, y string) int { return cmp.Compare(rank(x), rank(y)) })
	if rank(best) < 2 {
		return ""
	}
	return best
}

// follows reports a label that is merely set along with x, as threads are with clients.
func follows(name, x string, points []measure.Labels, values map[string][]string) bool {
	if name != label.Threads && name != "jobs" && len(values[name]) != len(values[x]) {
		return false
	}
	at := map[string]string{}
	for _, labels := range points {
		if seen, known := at[labels[x]]; known && seen != labels[name] {
			return false
		}
		at[labels[x]] = labels[name]
	}
	return true
}
