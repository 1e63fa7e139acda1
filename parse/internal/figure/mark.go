package figure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Evidence is what numbers that were written together say about their decimal mark.
type Evidence struct {
	// points and commas count the numbers that can be read in one way only.
	points, commas int
	// ungrouped says that a long number has neither mark between its thousands.
	ungrouped bool
	// point and comma are the first numbers such as 1.234 and 1,234, which read
	// both ways. Their Number is empty if there is none.
	point, comma Written
}

// hasMark is quicker than strings.ContainsAny for a text as short as a number.
func hasMark(number string) bool {
	for i := range len(number) {
		if number[i] == '.' || number[i] == ',' {
			return true
		}
	}
	return false
}

// Weigh adds a number to the evidence. "7,5" proves a comma and "1,250.5" a point.
// "1.250" proves nothing, unless it is a count: then the point must group thousands.
func (e *Evidence) Weigh(w Written, count bool) {
	e.ungrouped = e.ungrouped || lex.ShowsNoGrouping(w.Number)
	if !hasMark(w.Number) {
		return
	}
	if !count && lex.ProvesPoint(w.Number) {
		e.points++
		return
	}
	digits, _ := cutScale(w.Number)
	reads := func(decimal rune) bool {
		n, ok := lex.ParseNumber(digits, decimal)
		return ok && (!count || n.IsCount())
	}
	switch withPoint, withComma := reads('.'), reads(','); {
	case withPoint && withComma && strings.Contains(digits, ","):
		e.comma = cmp.Or(e.comma, w)
	case withPoint && withComma:
		e.point = cmp.Or(e.point, w)
	case withPoint:
		e.points++
	case withComma:
		e.commas++
	}
}

// WeighAll is Weigh for very many numbers that are no counts. It asks for them on all cores.
func (e *Evidence) WeighAll(count int, number func(i int) Written) {
	const size = 4096
	for _, part := range group.MapOnAllCores(group.Indexes((count+size-1)/size), func(n int) (part Evidence) {
		for i := n * size; i < min(count, (n+1)*size); i++ {
			part.Weigh(number(i), false)
		}
		return part
	}) {
		*e = Evidence{e.points + part.points, e.commas + part.commas, e.ungrouped || part.ungrouped, cmp.Or(e.point, part.point), cmp.Or(e.comma, part.comma)}
	}
}

// SettleResults is Settle for the numbers of a results file. It differs in two
// ways: --decimal holds even if no number has a mark, and "1.250" gets its note
// only on a line with semicolons, which suggest a locale that groups with points.
func (e *Evidence) SettleResults(doc *text.Doc) (rune, error) {
	if e.points+e.commas == 0 && doc.Decimal != 0 {
		return doc.Decimal, nil
	}
	if e.comma.Number != "" || !strings.Contains(doc.Lines[e.point.Line].Text, ";") {
		e.point = Written{}
	}
	return e.Settle(doc)
}

// Settle returns the decimal mark that most numbers prove. If none does, --decimal
// decides; without it a doubtful comma is an error, and a doubtful point a note.
//
//	1,250  7,5      a comma
//	1,250  13400    a comma, since thousands are not grouped
//	1,250  1,300    an error
//	1.250  1.300    a point, with a note
func (e *Evidence) Settle(doc *text.Doc) (rune, error) {
	point, comma := e.point, e.comma
	hasPoint, hasComma := point.Number != "", comma.Number != ""
	switch {
	case e.commas > e.points:
		return ',', nil
	case e.points > 0 || !hasPoint && !hasComma:
		return '.', nil
	case doc.Decimal != 0:
		return doc.Decimal, nil
	case hasComma && !hasPoint && e.ungrouped:
		return ',', nil
	case hasComma:
		return 0, doc.At(comma.Line, fmt.Errorf(
			"the comma in %q may mark thousands or decimals, and no number beside it tells which; pass --decimal point or --decimal comma", comma.Number))
	case !e.ungrouped:
		// With no comma anywhere, this is what programs print unless told otherwise.
		doc.Note(point.Line, note.DecimalAssumed.Say("The point in %q was read as a decimal point.", point.Number))
	}
	return '.', nil
}
