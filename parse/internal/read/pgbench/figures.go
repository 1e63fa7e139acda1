package pgbench

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// figures are those of a summary that could be read. There are too few to gain by a map.
type figures []printedFigure

type printedFigure struct {
	field field
	lex.Figure
}

func (all figures) get(f field) (figure lex.Figure, printed bool) {
	for i := range all {
		if all[i].field == f {
			return all[i].Figure, true
		}
	}
	return figure, false
}

// value is 0 for one that was not printed.
func (all figures) value(f field) float64 {
	figure, _ := all.get(f)
	return figure.Value
}

func (all *figures) set(f field, figure lex.Figure) {
	all.drop(f)
	*all = append(*all, printedFigure{f, figure})
}

func (all *figures) drop(f field) {
	*all = slices.DeleteFunc(*all, func(p printedFigure) bool { return p.field == f })
}
