// Package figure reads numbers as authors write them in tables and summary
// lines, and tells from their units and names what they measure.
package figure

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/stated"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Written is a number whose decimal mark is not settled yet, and its unit.
type Written struct {
	Number, Unit string
	// Line is the index of the line that holds it.
	Line int
}

var (
	withPoint = regexp.MustCompile(`^[+-]?(\d{1,18}|[1-9]\d{0,2}([,' ]\d{3}){1,5})(\.\d{1,18})?$`)
	withComma = regexp.MustCompile(`^[+-]?(\d{1,18}|[1-9]\d{0,2}([.' ]\d{3}){1,5})(,\d{1,18})?$`)
	ungrouped = regexp.MustCompile(`^[+-]?\d{5}`)
)

// Decimal settles the decimal mark of numbers that were written together.
func Decimal(doc *text.Doc, numbers []Written) (rune, error) {
	points, commas, long := 0, 0, false
	doubtful := map[bool]Written{} // by whether the mark is a comma
	for _, n := range numbers {
		long = long || ungrouped.MatchString(n.Number)
		if !strings.ContainsAny(n.Number, ".,") {
			continue
		}
		switch point, comma := withPoint.MatchString(n.Number), withComma.MatchString(n.Number); {
		case point && comma:
			if isComma := strings.Contains(n.Number, ","); doubtful[isComma].Number == "" {
				doubtful[isComma] = n
			}
		case point:
			points++
		case comma:
			commas++
		}
	}
	comma, hasComma := doubtful[true]
	point, hasPoint := doubtful[false]
	switch {
	case commas > points:
		return ',', nil
	case points > 0 || len(doubtful) == 0:
		return '.', nil
	case doc.Decimal != 0:
		return doc.Decimal, nil
	case hasComma && !hasPoint && long:
		return ',', nil
	case hasComma:
		return 0, doc.At(comma.Line, fmt.Errorf(
			"the comma in %q may mark thousands or decimals, and no number beside it tells which; pass --decimal point or --decimal comma", comma.Number))
	case !long:
		doc.Note(point.Line, measure.Note{
			Code: "decimal-assumed", Severity: measure.Info,
			Message: fmt.Sprintf("The point in %q was read as a decimal point.", point.Number),
			Advice:  "If it marks thousands, pass --decimal comma.",
		})
	}
	return '.', nil
}

// Witness returns a number that shows the decimal mark, or none if no number does or they disagree.
func Witness(numbers []Written) []Written {
	var witness []Written
	for _, n := range numbers {
		if point := withPoint.MatchString(n.Number); point != withComma.MatchString(n.Number) {
			if witness != nil && point != withPoint.MatchString(witness[0].Number) {
				return nil
			}
			witness = []Written{n}
		}
	}
	return witness
}

// Read gives the number in the unit in which it was written.
func (w Written) Read(doc *text.Doc, decimal rune) (stated.Figure, error) {
	form := withPoint
	if decimal == ',' {
		form = withComma
	}
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == decimal:
			return '.'
		case strings.ContainsRune(".,' ", r):
			return -1
		}
		return r
	}, w.Number)
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || !form.MatchString(w.Number) {
		return stated.Figure{}, doc.At(w.Line, fmt.Errorf(
			"%.40q is not a number with the decimal mark %q, which those beside it have; correct it", w.Number, decimal))
	}
	return stated.Figure{Value: value, Step: unit.Resolution(plain)}, nil
}
