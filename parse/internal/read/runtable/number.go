package runtable

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// number is a cell that was read.
type number struct {
	value float64
	// digits is its spelling with a decimal point and no grouping.
	digits string
	// unit is a unit of time that followed it in the cell.
	unit string
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// readNumber reads a cell whose decimal mark is known.
func readNumber(cell string, mark byte) (number, bool) {
	cell = strings.Replace(cell, "−", "-", 1)
	body := strings.TrimLeft(cell, "+-")
	if body == "" || !isDigit(body[0]) && body[0] != mark {
		return number{}, false
	}
	var n number
	if end := strings.LastIndexAny(body, "0123456789") + 1; figure.IsTime(strings.TrimSpace(body[end:])) {
		n.unit, cell, body = strings.TrimSpace(body[end:]), cell[:len(cell)-len(body)+end], body[:end]
	}
	whole, rest := ungroup(body, mark)
	if rest != "" && rest[0] != mark && rest[0] != 'e' && rest[0] != 'E' || strings.Contains(rest, "_") {
		return number{}, false
	}
	if n.digits = cell; mark != '.' || len(whole)+len(rest) != len(body) {
		n.digits = cell[:len(cell)-len(body)] + whole + strings.Replace(rest, ",", ".", 1)
	}
	var err error
	n.value, err = strconv.ParseFloat(n.digits, 64)
	return n, err == nil && math.Abs(n.value) < 1e100
}

// ungroup takes the digits before the decimal mark off the front of a number.
func ungroup(body string, mark byte) (whole, rest string) {
	n := leadingDigits(body)
	whole, rest = body[:n], body[n:]
	if n == 0 || n > 3 || body[0] == '0' || len(body) > 64 || rest == "" || rest[0] == mark {
		return whole, rest
	}
	for _, separator := range [...]string{",", ".", " ", "'", "’", "\u00a0", "\u202f", "\u2009"} {
		for separator[0] != mark && strings.HasPrefix(rest, separator) && leadingDigits(rest[len(separator):]) == 3 {
			whole, rest = whole+rest[len(separator):][:3], rest[len(separator)+3:]
		}
		if len(whole) > n {
			break
		}
	}
	return whole, rest
}

// isNumber reports whether the cell is a number under either convention.
func isNumber(cell string) bool {
	if _, ok := readNumber(cell, '.'); ok {
		return true
	}
	_, ok := readNumber(cell, ',')
	return ok
}

// resolution is the step of the last printed digit.
func (n number) resolution() float64 {
	if at := strings.IndexAny(n.digits, "eE"); at >= 0 {
		exponent, _ := strconv.Atoi(n.digits[at+1:])
		return unit.Resolution(n.digits[:at]) * math.Pow10(min(exponent, 100))
	}
	return unit.Resolution(n.digits)
}

// settleMark decides the decimal mark once, from the columns that are read as numbers.
func (s *sheet) settleMark() error {
	e := s.markEvidence()
	// The flag holds even if no value has a mark, since the other columns may.
	if e.Points+e.Commas == 0 && s.doc.Decimal != 0 {
		s.mark = byte(s.doc.Decimal)
		return nil
	}
	// A point is in doubt only where semicolons suggest a locale that groups with it.
	if e.DoubtfulComma.Number != "" || !strings.Contains(s.doc.Lines[e.DoubtfulPoint.Line].Text, ";") {
		e.DoubtfulPoint = figure.Written{}
	}
	mark, err := e.Settle(s.doc)
	s.mark = byte(mark)
	return err
}

func (s *sheet) markEvidence() figure.Evidence {
	var e figure.Evidence
	for _, c := range s.columns {
		if !c.measured && !s.asksFor(c.name) {
			continue
		}
		for row := range s.rows {
			cell := s.cell(row, c)
			e.Ungrouped = e.Ungrouped || leadingDigits(cell) > 4
			if strings.ContainsAny(cell, ".,") {
				_, point := readNumber(cell, '.')
				_, comma := readNumber(cell, ',')
				e.Weigh(figure.Written{Number: cell, Line: s.rows[row].Line}, point, comma)
			}
		}
	}
	return e
}
