package runtable

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// number is a cell that was read.
type number struct {
	lex.Number
	// unit is a unit of time that followed it in the cell.
	unit string
}

// cutUnit parts "12.5 ms" into "12.5" and "ms".
func cutUnit(cell string) (digits, timeUnit string) {
	end := strings.LastIndexAny(cell, "0123456789") + 1
	if word := strings.TrimSpace(cell[end:]); word != "" && unit.IsTime(word) {
		return cell[:end], word
	}
	return cell, ""
}

func readNumber(cell string, mark rune) (number, bool) {
	digits, timeUnit := cutUnit(cell)
	n, ok := lex.ParseNumber(digits, mark)
	return number{n, timeUnit}, ok
}

// isNumber reports whether the cell is a number under either decimal mark.
func isNumber(cell string) bool {
	digits, _ := cutUnit(cell)
	return lex.IsNumber(digits)
}

// settleMark decides the decimal mark once, from the columns that are read as numbers.
func (s *sheet) settleMark() (err error) {
	var e figure.Evidence
	for _, c := range s.columns {
		if !c.measured && !s.asksFor(c.name) {
			continue
		}
		for row := range s.rows {
			digits, _ := cutUnit(s.cell(row, c))
			e.Weigh(figure.Written{Number: digits, Line: s.rows[row].Line}, false)
		}
	}
	s.mark, err = e.SettleResults(s.doc)
	return err
}
