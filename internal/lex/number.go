// Package lex reads the small things that all inputs spell in many ways:
// numbers, dates, and the words for a side, a run and a statistic. Units are
// in package unit, and what a name measures in package metric.
package lex

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Number is a number as it was printed.
type Number struct {
	Value float64
	// Plain is its spelling with a decimal point and no grouping.
	Plain string
}

// spaceMarks group digits, and no locale puts them before decimals.
const spaceMarks = " \u00a0\u202f\u2009'’"

// ParseNumber reads text whose decimal mark, a point or a comma, is known.
// Digits may be grouped in threes: "1,234.5", "1.234,5", "1 234", "1.2e3".
func ParseNumber(text string, decimal rune) (Number, bool) {
	if value, isPlain := plainValue(text); isPlain && (decimal == '.' || leadingDigits(text) == len(text)) {
		return Number{value, text}, true
	}
	text = strings.Replace(text, "−", "-", 1)
	body, mark := strings.TrimLeft(text, "+-"), byte(decimal)
	if !StartsWithDigit(body) && (body == "" || body[0] != mark) {
		return Number{}, false
	}
	whole, rest := ungroup(body, mark)
	if rest != "" && rest[0] != mark && rest[0] != 'e' && rest[0] != 'E' || strings.Contains(rest, "_") {
		return Number{}, false
	}
	n := Number{Plain: text}
	if mark != '.' || len(whole)+len(rest) != len(body) {
		n.Plain = text[:len(text)-len(body)] + whole + strings.Replace(rest, ",", ".", 1)
	}
	var err error
	n.Value, err = strconv.ParseFloat(n.Plain, 64)
	return n, err == nil && math.Abs(n.Value) < 1e100
}

// plainValue reads the usual "812" or "12.480". Up to 15 digits, one division rounds as strconv does.
func plainValue(text string) (value float64, isPlain bool) {
	const mostDigits = 15
	if !StartsWithDigit(text) || len(text) > mostDigits {
		return 0, false
	}
	digits, point := int64(0), len(text)-1
	for i := range len(text) {
		if c := text[i]; c-'0' < 10 {
			digits = 10*digits + int64(c-'0')
		} else if c == '.' && point == len(text)-1 && i < point {
			point = i
		} else {
			return 0, false
		}
	}
	return float64(digits) / math.Pow10(len(text)-1-point), true
}

// ungroup cuts "12,345.6" into "12345" and ".6".
func ungroup(body string, mark byte) (whole, rest string) {
	n := leadingDigits(body)
	whole, rest = body[:n], body[n:]
	if n == 0 || n > 3 || body[0] == '0' || len(body) > 64 || rest == "" || rest[0] == mark {
		return whole, rest
	}
	first, _ := utf8.DecodeRuneInString(rest)
	separator := string(first)
	for strings.ContainsRune(".,"+spaceMarks, first) && strings.HasPrefix(rest, separator) && leadingDigits(rest[len(separator):]) == 3 {
		whole, rest = whole+rest[len(separator):][:3], rest[len(separator)+3:]
	}
	return whole, rest
}

// IsPlainNumber is a quick test for the usual "812" or "12.480", which are numbers to IsNumber too.
func IsPlainNumber(text string) bool {
	_, isPlain := plainValue(text)
	return isPlain
}

// IsNumber reports whether the text is a number under either decimal mark.
func IsNumber(text string) bool {
	if text == "" || text[0]|0x20-'a' < 26 {
		return false
	}
	if _, ok := ParseNumber(text, '.'); ok {
		return true
	}
	_, ok := ParseNumber(text, ',')
	return ok
}

// Step is that of the last digit of a plain spelling: 0.001 for "1.250", 1 for "980", 100 for "1.2e3".
func Step(plain string) float64 {
	scale := 1.0
	if at := max(strings.IndexByte(plain, 'e'), strings.IndexByte(plain, 'E')); at >= 0 {
		exponent, _ := strconv.Atoi(plain[at+1:]) // it has been read as a number
		plain, scale = plain[:at], math.Pow10(min(exponent, 100))
	}
	_, decimals, _ := strings.Cut(plain, ".")
	return math.Pow10(-len(decimals)) * scale
}

// IsCount reports whether the number is exactly a whole one. "12.0" is; in
// "12.000" the zeros are a group, and "1.2e7" has lost digits.
func (n Number) IsCount() bool {
	if len(n.Plain) < 19 && leadingDigits(n.Plain) == len(n.Plain) {
		return true
	}
	_, decimals, _ := strings.Cut(n.Plain, ".")
	return !strings.ContainsAny(n.Plain, "eE") && len(decimals) != 3 && strings.Trim(decimals, "0") == "" && math.Abs(n.Value) < 1<<63
}

// ShowsNoGrouping reports whether a number proves that neither a point nor a
// comma marks thousands where it was printed: "12345", "1 234,5".
func ShowsNoGrouping(text string) bool {
	text = strings.TrimLeft(text, "+-")
	return leadingDigits(text) > 4 || strings.ContainsAny(text, spaceMarks) && IsNumber(text)
}

// ProvesPoint quickly knows the usual "12.48", whose point cannot group thousands. It is false of many others that prove as much.
func ProvesPoint(text string) bool {
	_, isPlain := plainValue(text)
	decimals := len(text) - leadingDigits(text) - 1
	return isPlain && decimals > 0 && decimals != 3
}

// StartsWithDigit reports whether the text begins with one of 0 to 9.
func StartsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func leadingDigits(text string) int {
	n := 0
	for StartsWithDigit(text[n:]) {
		n++
	}
	return n
}
