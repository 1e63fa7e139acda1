// Package figure reads numbers as authors write them in tables and summary
// lines, settles their decimal mark, and tells from their units and names
// what they measure.
package figure

import (
	"fmt"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Written is a number whose decimal mark is not settled yet, and its unit.
type Written struct {
	Number, Unit string
	// Line is the index of the line that holds it.
	Line int
}

// Decimal settles the decimal mark of numbers that were written together.
func Decimal(doc *text.Doc, numbers []Written) (rune, error) {
	var e Evidence
	for _, n := range numbers {
		e.Weigh(n, false)
	}
	return e.Settle(doc)
}

// Witness returns a number that shows the decimal mark, or none if no number does or they disagree.
func Witness(numbers []Written) []Written {
	var e Evidence
	var witness []Written
	for _, n := range numbers {
		before := e.points + e.commas
		if e.Weigh(n, false); e.points+e.commas > before {
			witness = []Written{n}
		}
	}
	if e.points > 0 && e.commas > 0 {
		return nil
	}
	return witness
}

// Read gives the number in the unit in which it was written.
func (w Written) Read(doc *text.Doc, decimal rune) (Printed, error) {
	f, ok := Parse(w.Number, decimal)
	if !ok {
		return Printed{}, doc.At(w.Line, fmt.Errorf(
			"%.40q is not a number with the decimal mark %q, which those beside it have; correct it", w.Number, decimal))
	}
	return f, nil
}

// Parse reads a number under one decimal mark. It may end in k or M.
func Parse(number string, decimal rune) (Printed, bool) {
	digits, scale := cutScale(number)
	n, ok := lex.ParseNumber(digits, decimal)
	if scale != 1 {
		n.Value = unit.Round(n.Value*scale, 15)
	}
	return Printed{Value: n.Value, Step: lex.Step(n.Plain) * scale}, ok
}
