package table

import (
	"math"
	"strconv"
	"strings"
)

// Grouping marks that no locale uses before decimals.
const spaceMarks = " \u00a0\u202f\u2009'’"

// isNumeric reports whether the cell is a number under some convention.
func isNumeric(cell string) bool {
	if _, ok := parseNumber(cell, '.', false); ok {
		return true
	}
	_, ok := parseNumber(cell, ',', false)
	return ok
}

// parseNumber reads a cell whose decimal mark is known. Groups must be of three digits.
func parseNumber(cell string, decimal rune, integer bool) (float64, bool) {
	body := strings.TrimLeft(cell, "+-")
	if !startsWithDigit(strings.TrimPrefix(body, string(decimal))) {
		return 0, false
	}
	sign, exponent := cell[:len(cell)-len(body)], ""
	if at := strings.IndexAny(body, "eE"); at >= 0 {
		body, exponent = body[:at], body[at:]
	}
	whole, fraction, _ := strings.Cut(body, string(decimal))
	whole, ok := ungroup(whole)
	// In a count, three zeros are a group, and an exponent hides lost digits.
	if !ok || !allDigits(fraction) || integer && (exponent != "" || len(fraction) == 3 || strings.Trim(fraction, "0") != "") {
		return 0, false
	}
	value, err := strconv.ParseFloat(sign+whole+"."+fraction+exponent, 64)
	return value, err == nil && (!integer || math.Abs(value) < 1<<63)
}

func ungroup(whole string) (string, bool) {
	at := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if at < 0 {
		return whole, true
	}
	mark := []rune(whole[at:min(at+4, len(whole))])[0]
	if at == 0 || at > 3 || whole[0] == '0' || !strings.ContainsRune(".,"+spaceMarks, mark) {
		return "", false
	}
	groups := strings.Split(whole, string(mark))
	for _, group := range groups[1:] {
		if len(group) != 3 || !allDigits(group) {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}
