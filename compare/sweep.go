package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Sweep says how the cases of a parameter sweep are laid out.
type Sweep struct {
	// X is the label along which curves run.
	X string `json:"x"`
	// Factors are the labels that tell curves apart.
	Factors []string `json:"factors"`
	// Judged says that whole curves get verdicts, as they do when the user names X.
	Judged bool `json:"judged"`
}

// findSweep lays the cases out along the label that the user named, or else
// along the one that looks most like a scale. Cases without one are no sweep.
func (a *analysis) findSweep() error {
	results := group.Filter(a.Series, func(s measure.Series) bool { return s.Role == measure.Primary })
	sets := group.Map(results, func(s measure.Series) measure.Labels { return s.Labels })
	values := varyingValues(results)
	x := a.options.X
	if x != "" {
		var err error
		if x, err = knownLabel("--x", x, a.labelValues()); err != nil {
			return err
		}
		if values[x] == nil && len(results) > 0 {
			return fmt.Errorf("--x %s: this label has only one value in each variant, so no curve runs along it", x)
		}
	} else if x = likeliestScale(values); x == "" || slices.ContainsFunc(a.Variants, func(v measure.Variant) bool { return v.Section != "" }) {
		return nil
	}
	a.Sweep = &Sweep{X: x, Judged: a.options.X != ""}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if name != x && !follows(name, x, sets, values) {
			a.Sweep.Factors = append(a.Sweep.Factors, name)
		}
	}
	return nil
}

// varyingValues maps the labels that have several values within a variant to all their values.
func varyingValues(series []measure.Series) map[string][]string {
	first, all, varies := map[[2]string]string{}, map[string]map[string]bool{}, map[string]bool{}
	for _, s := range series {
		variant := s.Labels[label.Variant]
		for name, value := range s.Labels {
			if seen, known := first[[2]string{variant, name}]; !known {
				first[[2]string{variant, name}] = value
			} else if seen != value {
				varies[name] = true
			}
			if all[name] == nil {
				all[name] = map[string]bool{}
			}
			all[name][value] = true
		}
	}
	values := map[string][]string{}
	for name := range varies {
		delete(all[name], "")
		values[name] = slices.Collect(maps.Keys(all[name]))
	}
	return values
}

func likeliestScale(values map[string][]string) string {
	rank := func(name string) int {
		numeric := !slices.ContainsFunc(values[name], func(value string) bool {
			_, err := strconv.ParseFloat(value, 64)
			return err != nil
		})
		switch count := len(values[name]); {
		case numeric && count > 1 && (name == label.Clients || name == "connections"):
			return 1 << 30
		case numeric && count > 2:
			return 1<<20 + count
		case len(values) > 1 && !slices.Contains(append(identityLabels(), label.Benchmark, label.Heading, label.Workload), name):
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
func follows(name, x string, sets []measure.Labels, values map[string][]string) bool {
	if name != "threads" && name != "jobs" && len(values[name]) != len(values[x]) {
		return false
	}
	at := map[string]string{}
	for _, labels := range sets {
		if seen, known := at[labels[x]]; known && seen != labels[name] {
			return false
		}
		at[labels[x]] = labels[name]
	}
	return true
}
