package figure

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Evidence is what numbers that were written together say about their decimal mark.
type Evidence struct {
	// Points and Commas count the numbers that can be read in one way only.
	Points, Commas int
	// Ungrouped says that a long number has neither mark between its thousands.
	Ungrouped bool
	// DoubtfulPoint and DoubtfulComma are the first numbers such as 1.234 and
	// 1,234, which read both ways. Their Number is empty if there is none.
	DoubtfulPoint, DoubtfulComma Written
}

// Weigh takes in a number that has a point or a comma. What is well formed
// under each decimal mark differs between formats, so the caller says it.
func (e *Evidence) Weigh(w Written, readsWithPoint, readsWithComma bool) {
	switch {
	case readsWithPoint && readsWithComma:
		first := &e.DoubtfulPoint
		if strings.Contains(w.Number, ",") {
			first = &e.DoubtfulComma
		}
		if first.Number == "" {
			*first = w
		}
	case readsWithPoint:
		e.Points++
	case readsWithComma:
		e.Commas++
	}
}

// Settle returns the decimal mark. A doubtful comma is an error, and a doubtful point a note.
func (e *Evidence) Settle(doc *text.Doc) (rune, error) {
	point, comma := e.DoubtfulPoint, e.DoubtfulComma
	hasPoint, hasComma := point.Number != "", comma.Number != ""
	switch {
	case e.Commas > e.Points:
		return ',', nil
	case e.Points > 0 || !hasPoint && !hasComma:
		return '.', nil
	case doc.Decimal != 0:
		return doc.Decimal, nil
	case hasComma && !hasPoint && e.Ungrouped:
		return ',', nil
	case hasComma:
		return 0, doc.At(comma.Line, fmt.Errorf(
			"the comma in %q may mark thousands or decimals, and no number beside it tells which; pass --decimal point or --decimal comma", comma.Number))
	case !e.Ungrouped:
		// With no comma anywhere, this is what programs print unless told otherwise.
		doc.Note(point.Line, measure.Note{
			Code: "decimal-assumed", Severity: measure.Info,
			Message: fmt.Sprintf("The point in %q was read as a decimal point.", point.Number),
			Advice:  "If it marks thousands, pass --decimal comma.",
		})
	}
	return '.', nil
}
