package lex

import "strconv"

// Decimal is the pattern of a number as C programs print it, in one group.
// Its length is bounded, so whatever it matches is finite.
const Decimal = `(\d{1,18}(?:\.\d{1,18})?)`

// Figure is a number in a program's output, with the step of its last digit and the index of its line.
type Figure struct {
	Value, Resolution float64
	Index             int
}

// NewFigure converts text that Decimal has matched.
func NewFigure(index int, number string) Figure {
	value, isPlain := plainValue(number)
	if !isPlain {
		value, _ = strconv.ParseFloat(number, 64)
	}
	return Figure{Value: value, Resolution: Step(number), Index: index}
}
