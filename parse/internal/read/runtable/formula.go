package runtable

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// formula computes a column from others, as --derive 'pct=100*rows/total' asks.
type formula struct {
	name    string
	inputs  []string
	compute term
}

// term gets the row's numbers in the order of its formula's inputs.
type term func(inputs []float64) float64

var (
	operand       = regexp.MustCompile(`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[\pL_][\pL\d_]*`)
	errArithmetic = errors.New("write NAME=ARITHMETIC with column names, numbers, + - * / and parentheses, such as 'pct=100*rows/total'")
)

func parseFormula(written string) (formula, error) {
	name, arithmetic, _ := strings.Cut(written, "=")
	f := formula{name: lex.Identifier(name)}
	// Go would take a column named "range" for a keyword, and "//" for a comment.
	tree, err := parser.ParseExpr(operand.ReplaceAllStringFunc(arithmetic, func(word string) string {
		if word[0] == '.' || lex.StartsWithDigit(word) {
			return word
		}
		return "_" + word
	}))
	if err != nil || f.name == "" || strings.Contains(arithmetic, "//") || strings.Contains(arithmetic, "/*") {
		return f, errArithmetic
	}
	f.compute = f.compile(tree)
	if f.compute == nil {
		return f, errArithmetic
	}
	return f, nil
}

// compile returns nil for anything but arithmetic.
func (f *formula) compile(node ast.Expr) term {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return f.compile(node.X)
	case *ast.BasicLit:
		if constant, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return func([]float64) float64 { return constant }
		}
	case *ast.Ident:
		name := lex.Identifier(node.Name)
		if !slices.Contains(f.inputs, name) {
			f.inputs = append(f.inputs, name)
		}
		at := slices.Index(f.inputs, name)
		return func(inputs []float64) float64 { return inputs[at] }
	case *ast.UnaryExpr:
		if node.Op == token.ADD || node.Op == token.SUB {
			return combine(node.Op, func([]float64) float64 { return 0 }, f.compile(node.X))
		}
	case *ast.BinaryExpr:
		return combine(node.Op, f.compile(node.X), f.compile(node.Y))
	}
	return nil
}

func combine(operator token.Token, a, b term) term {
	switch {
	case a == nil || b == nil:
	case operator == token.ADD:
		return func(in []float64) float64 { return addRounded(a(in), b(in)) }
	case operator == token.SUB:
		return func(in []float64) float64 { return addRounded(a(in), -b(in)) }
	case operator == token.MUL:
		return func(in []float64) float64 { return a(in) * b(in) }
	case operator == token.QUO:
		return func(in []float64) float64 { return a(in) / b(in) }
	}
	return nil
}

// addRounded adds, and drops the digits that neither term had: 1000000.3 - 1000000.1
// is 0.2, not 0.2000000000698492.
func addRounded(a, b float64) float64 {
	sum := a + b
	if sum == math.Trunc(sum) || math.IsNaN(sum) {
		return sum
	}
	decimals := 15 - int(math.Floor(math.Log10(max(math.Abs(a), math.Abs(b))))) - 1
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(sum, 'f', max(decimals, 0), 64), 64)
	return rounded
}

// formatComputed writes a computed number as a person would: 0.3, not 0.30000000000000004.
func formatComputed(value float64) string {
	if value == 0 {
		return "0"
	}
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 11, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// derive adds the formula's column.
func (s *sheet) derive(f formula) error {
	if s.column(f.name) != nil {
		return s.doc.At(s.first, fmt.Errorf("--derive %s: the table has such a column already; choose another name", f.name))
	}
	c := &column{name: f.name, meaning: meaningOf(f.name), computed: make([]string, len(s.rows))}
	for _, name := range f.inputs {
		input := s.column(name)
		if input == nil {
			return s.unknownColumnError("--derive", name)
		}
		c.inputs, c.measured = append(c.inputs, input), c.measured || input.measured
	}
	c.measured = c.measured || c.kind == measurement || slices.Contains(s.values, c.name)
	inputs := make([]float64, len(c.inputs))
	for row := range s.rows {
		var err error
		c.computed[row], err = s.computeCell(f, c, row, inputs)
		if err != nil {
			return err
		}
	}
	s.columns = append(s.columns, c)
	return nil
}

// computeCell is empty, or missing, where one of its inputs is.
func (s *sheet) computeCell(f formula, c *column, row int, inputs []float64) (string, error) {
	for i, input := range c.inputs {
		cell := s.cell(row, input)
		n, ok := s.number(input, cell)
		switch {
		case (input.measured || !ok) && s.isMissing(input, cell):
			return missingMark + strings.TrimPrefix(cell, missingMark), nil
		case table.IsNull(cell):
			return "", nil
		case !ok:
			return "", s.notNumberError(row, input)
		}
		inputs[i] = n.Value
	}
	value := f.compute(inputs)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return "", s.doc.At(s.rows[row].Line, fmt.Errorf("--derive %s divides by zero or overflows in this row; change the arithmetic, or remove the row", f.name))
	}
	return formatComputed(value), nil
}
