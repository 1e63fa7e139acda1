package runtable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
)

// Options say what a table's own names do not, in the words of the flags.
type Options struct {
	Columns, Values, Factors, Keep, Better, Missing, Derive []string
	// History keeps the first column of dates as a label.
	History bool
	// FoldDates lets a long table of a history run Along its dates.
	FoldDates bool
	// Base is the baseline's name, if the user gave one.
	Base string
	// trial marks a reading that only tries flags for a message.
	trial bool
}

// request is Options, parsed. Its names are as lex.Identifier spells them, except those of --columns.
type request struct {
	given                               Options
	givenHeader, factors, keep, missing []string
	values                              []string
	units                               map[string]string
	// better has the direction for all values under the empty name.
	better   map[string]measure.Direction
	formulas []formula
	history  bool
	base     string
	// headerCells remembers the answers of namesValue, since a transcript repeats its lines.
	headerCells map[string]bool
}

// Check finds the mistakes that show without a table.
func (o Options) Check() error {
	_, err := o.parse()
	return err
}

func (o Options) parse() (*request, error) {
	r := &request{
		given: o, givenHeader: o.Columns, factors: identifiers(o.Factors), keep: identifiers(o.Keep), missing: o.Missing, history: o.History, base: o.Base,
		units: map[string]string{}, better: map[string]measure.Direction{}, headerCells: map[string]bool{},
	}
	if name := firstDuplicate(identifiers(o.Columns)); name != "" {
		return nil, fmt.Errorf("--columns has %q twice; give each column a name of its own", name)
	}
	for _, value := range o.Values {
		name, written, _ := strings.Cut(value, ":")
		name = lex.Identifier(name)
		if name == "" {
			return nil, fmt.Errorf("--value %q names no column; write NAME or NAME:UNIT", value)
		}
		if slices.Contains(r.factors, name) {
			return nil, fmt.Errorf("%s is in both --value and --factors; it can be only one of them", name)
		}
		r.values, r.units[name] = append(r.values, name), strings.TrimSpace(written)
	}
	for _, better := range o.Better {
		at := strings.LastIndex(better, "=")
		direction := measure.Direction(strings.ToLower(strings.TrimSpace(better[at+1:])))
		if direction != measure.Higher && direction != measure.Lower {
			return nil, fmt.Errorf("--better %q: write higher, lower, NAME=higher or NAME=lower", better)
		}
		r.better[lex.Identifier(better[:at+1])] = direction
	}
	for _, written := range o.Derive {
		f, err := parseFormula(written)
		if err != nil {
			return nil, fmt.Errorf("--derive %.80q: %w", written, err)
		}
		r.formulas = append(r.formulas, f)
	}
	return r, nil
}

// hasTableFlags reports whether a flag says that the input is a table of runs.
func (r *request) hasTableFlags() bool {
	return len(r.givenHeader)+len(r.values)+len(r.factors)+len(r.formulas) > 0
}

// asksFor reports whether a flag takes values from the column.
func (r *request) asksFor(name string) bool {
	return slices.Contains(r.values, name) ||
		slices.ContainsFunc(r.formulas, func(f formula) bool { return slices.Contains(f.inputs, name) })
}

// firstDuplicate returns the first name that is there twice, or "".
func firstDuplicate(names []string) string {
	seen := map[string]bool{}
	for _, name := range names {
		if name != "" && seen[name] {
			return name
		}
		seen[name] = true
	}
	return ""
}

func identifiers(names []string) []string { return group.Map(names, lex.Identifier) }
