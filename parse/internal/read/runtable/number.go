package runtable

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// number is a cell that was read.
type number struct {
	lex.Number
	// unit is a unit of time or of throughput that stood with it in the cell.
	unit string
	// written is its spelling in the cell.
	written string
}

// readNumber reads a cell such as "41.0", "41.0 ms" or "tps = 812". Words or a change may follow a figure with a unit.
func readNumber(cell string, mark rune) (number, bool) {
	digits, word := cutUnit(cell)
	n, ok := lex.ParseNumber(digits, mark)
	return number{n, word, digits}, ok
}

func cutUnit(cell string) (digits, word string) {
	if digits, word = unit.CutTime(cell); lex.IsNumber(digits) || !strings.ContainsAny(cell, "0123456789") || !figure.IsMeasured(cell) {
		return digits, word
	}
	written, remark, _ := figure.ParseResultCell(cell)
	if slices.ContainsFunc(figure.Find(remark, 0), func(f figure.Found) bool { return !figure.IsRelative(f.Unit) }) {
		return cell, "" // nothing says which figure is the result
	}
	if f, ok := figure.Parse(written.Number, '.'); ok && strings.ContainsAny(written.Number, "kKM") {
		return strconv.FormatFloat(f.Value, 'f', -1, 64), written.Unit
	}
	return written.Number, written.Unit
}

func holdsNumber(cell string) bool { return table.HoldsNumber(cell) || figure.IsMeasured(cell) }

// settleDecimalMark decides the decimal mark once, from the columns that are read as numbers and from their ratios.
func (s *sheet) settleDecimalMark() (err error) {
	if s.pointOnly {
		s.decimalMark = '.'
		return nil
	}
	var e figure.Evidence
	for _, c := range s.columns {
		if !c.measured && !s.asksFor(c.name) && !c.Is(metric.Relative) {
			continue
		}
		e.WeighAll(len(s.rows), func(row int) figure.Written {
			digits, _ := cutUnit(strings.TrimRight(s.cell(row, c), "x×%"))
			return figure.Written{Number: digits, Line: s.rows[row].Line}
		})
	}
	s.decimalMark, err = e.SettleResults(s.doc)
	return err
}
