package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Budget is a limit that every run must keep, such as io_latency_p99{io_type=fsync}<=50ms.
type Budget struct {
	text, metric string
	// name is the text without the limit.
	name string
	// wanted and unwanted list patterns by label. Several wanted ones are alternatives.
	wanted, unwanted map[string][]string
	// ceiling says that values must stay below the limit; strict, that they must not reach it.
	ceiling, strict bool
	limit           float64
	// unit is the base unit that the limit was given in, or empty if it had none.
	unit string
}

var budgetForm = regexp.MustCompile(`^\s*([\pL_][\pL\d_.-]*)\s*(?:\{(.*)\})?\s*([<>])(=?)\s*(\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?)\s*([\pL%]*)\s*$`)

// ParseBudget reads a limit as the user wrote it.
func ParseBudget(text string) (Budget, error) {
	m := budgetForm.FindStringSubmatch(text)
	if m == nil {
		return Budget{}, fmt.Errorf("the budget %q cannot be read; write one such as 'latency_p99<=20ms', 'tps>=5000' or 'io_latency_p99{io_type=fsync}<=50ms'", text)
	}
	b := Budget{text: strings.TrimSpace(text), metric: m[1], ceiling: m[3] == "<", strict: m[4] == "",
		name:   strings.TrimSpace(text[:strings.LastIndex(text, m[3])]) + map[string]string{"<": " at most", ">": " at least"}[m[3]],
		wanted: map[string][]string{}, unwanted: map[string][]string{}}
	for condition := range strings.SplitSeq(m[2], ",") {
		name, value, found := strings.Cut(condition, "=")
		name, negated := strings.CutSuffix(strings.TrimSpace(name), "!")
		switch value = strings.Trim(value, ` "'`); {
		case m[2] == "":
		case !found || name == "":
			return Budget{}, fmt.Errorf("the budget %q: write each label in the braces as NAME=VALUE or NAME!=VALUE", text)
		case negated:
			b.unwanted[strings.TrimSpace(name)] = append(b.unwanted[strings.TrimSpace(name)], value)
		default:
			b.wanted[name] = append(b.wanted[name], value)
		}
	}
	amount, _ := strconv.ParseFloat(m[5], 64) // the pattern allows only numbers
	written := unit.Parse(m[6])
	b.limit, b.unit = written.ToBase(amount), written.Base
	if !slices.Contains([]string{"", unit.Milliseconds, unit.Bytes, unit.TPS, unit.Percent}, b.unit) {
		return Budget{}, fmt.Errorf("the budget %q: %q is no unit; use us, ms, s, kB, MB, GB, tps or %%", text, m[6])
	}
	return b, nil
}

// selects leaves out a script's share of a run, unless the budget names it.
func (b Budget) selects(labels measure.Labels) bool {
	has := func(name string, patterns []string) bool {
		value, present := labels[name]
		return present && slices.ContainsFunc(patterns, func(pattern string) bool { return label.Fits(pattern, value) })
	}
	for name, patterns := range b.unwanted {
		if has(name, patterns) {
			return false
		}
	}
	for name, patterns := range b.wanted {
		if !has(name, patterns) {
			return false
		}
	}
	return labels[label.Script] == "" || b.wanted[label.Script] != nil || labels[label.Statement] != ""
}

// holds judges one run, on its bounds if it has any. Buckets are half-open.
func (b Budget) holds(sample measure.Sample) Outcome {
	keeps := func(value float64) bool {
		if near := 1e-9 * b.limit; value >= b.limit-near && value <= b.limit+near {
			return !b.strict
		}
		return value < b.limit == b.ceiling
	}
	low, high := sets.Runs{sample}.Hull()
	if sample.Bounds != nil && high > low {
		high -= 1e-7 * cmp.Or(low, high)
	}
	switch {
	case keeps(low) && keeps(high):
		return Passed
	case !keeps(low) && !keeps(high):
		return Failed
	}
	return Undecided
}

func (b Budget) checkUnit(series measure.Series) error {
	needsUnit := series.Unit == unit.Milliseconds && b.limit != 0
	if b.unit == series.Unit || b.unit == "" && !needsUnit {
		return nil
	}
	if series.Unit == unit.Milliseconds {
		return fmt.Errorf("the budget %q: %s is a duration, so give the limit in us, ms or s", b.text, b.metric)
	}
	return fmt.Errorf("the budget %q: %s is in %s, and the limit is not", b.text, b.metric, cmp.Or(series.Unit, "no unit"))
}
