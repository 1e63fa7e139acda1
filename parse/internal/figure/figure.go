// Package figure reads numbers as authors write them in tables and summary
// lines, settles their decimal mark, and tells from their units and names
// what they measure.
package figure

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Written is a number whose decimal mark is not settled yet, and its unit.
type Written struct {
	Number, Unit string
	// Line is the index of the line that holds it.
	Line int
}

var (
	withPoint = regexp.MustCompile(`^[+-]?(\d{1,18}|[1-9]\d{0,2}([,' ]\d{3}){1,5})(\.\d{1,18})?[kKM]?$`)
	withComma = regexp.MustCompile(`^[+-]?(\d{1,18}|[1-9]\d{0,2}([.' ]\d{3}){1,5})(,\d{1,18})?[kKM]?$`)
	ungrouped = regexp.MustCompile(`^[+-]?\d{5}`)
)

// Decimal settles the decimal mark of numbers that were written together.
func Decimal(doc *text.Doc, numbers []Written) (rune, error) {
	var e Evidence
	for _, n := range numbers {
		e.Ungrouped = e.Ungrouped || ungrouped.MatchString(n.Number)
		if strings.ContainsAny(n.Number, ".,") {
			e.Weigh(n, withPoint.MatchString(n.Number), withComma.MatchString(n.Number))
		}
	}
	return e.Settle(doc)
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
func (w Written) Read(doc *text.Doc, decimal rune) (Printed, error) {
	f, ok := Parse(w.Number, decimal)
	if !ok {
		return Printed{}, doc.At(w.Line, fmt.Errorf(
			"%.40q is not a number with the decimal mark %q, which those beside it have; correct it", w.Number, decimal))
	}
	return f, nil
}

// Parse reads a number under one decimal mark; the other may group its digits.
func Parse(number string, decimal rune) (Printed, bool) {
	form := withPoint
	if decimal == ',' {
		form = withComma
	}
	digits, scale := cutScale(number)
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == decimal:
			return '.'
		case strings.ContainsRune(".,' ", r):
			return -1
		}
		return r
	}, digits)
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || !form.MatchString(number) {
		return Printed{}, false
	}
	if scale != 1 {
		value = unit.Round(value*scale, 15)
	}
	return Printed{Value: value, Step: unit.Resolution(plain) * scale}, true
}
