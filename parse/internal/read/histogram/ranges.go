package histogram

import (
	"math"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

const edge = `(\d{1,18}(?:\.\d{1,18})?)`

var (
	bracketed = regexp.MustCompile(`^[\[(]\s*` + edge + `?\s*,\s*(?:` + edge + `|(?i:\+?inf(?:inity)?))?\s*([\])])$`)
	dashed    = regexp.MustCompile(`^` + edge + `\s*(?:-|–|->|\.\.)\s*` + edge + `$`)
	atLeast   = regexp.MustCompile(`^(?:>=?\s*` + edge + `|` + edge + `\s*\+)$`)
	below     = regexp.MustCompile(`^<=?\s*` + edge + `$`)
	infinity  = regexp.MustCompile(`(?i)^\+?inf(inity)?$`)
)

func isRange(cell string) bool {
	_, ok := parseRange(cell)
	return ok
}

// parseRange reads a bucket's label: "[8,16)", "8-15", ">= 1024", "1024+" or "< 8".
func parseRange(cell string) (span, bool) {
	var low, high string
	var s span
	if m := bracketed.FindStringSubmatch(cell); m != nil {
		low, high, s.inclusive = m[1], m[2], m[3] == "]"
	} else if m := dashed.FindStringSubmatch(cell); m != nil {
		low, high, s.inclusive = m[1], m[2], true
	} else if m := atLeast.FindStringSubmatch(cell); m != nil {
		low = m[1] + m[2]
	} else if m := below.FindStringSubmatch(cell); m != nil {
		high = m[1]
	} else {
		return span{}, false
	}
	s.low, s.high = edgeValue(low, 0), edgeValue(high, math.Inf(1))
	return s, true
}

func edgeValue(digits string, missing float64) float64 {
	if value, err := strconv.ParseFloat(digits, 64); err == nil {
		return value
	}
	return missing
}

// spanOf reads a row's edges as they are labelled. One that has no column is left open.
func (s shape) spanOf(t *table.Table, numbers table.Numbers, row table.Row) (span, error) {
	if s.ranges >= 0 {
		edges, ok := parseRange(row.Cells[s.ranges])
		if !ok {
			return span{}, t.CellError(row, s.ranges, "is not a range such as [8,16)")
		}
		return edges, nil
	}
	edges := span{high: math.Inf(1), inclusive: true}
	for _, column := range s.edgeColumns() {
		if column.Index == s.upper && infinity.MatchString(row.Cells[s.upper]) {
			continue
		}
		value, known, err := numbers.Value(row, column)
		switch {
		case err != nil:
			return span{}, err
		case value < 0:
			return span{}, t.CellError(row, column.Index, "is negative, which no latency can be")
		case known && column.Index == s.lower:
			edges.low = value
		case known:
			edges.high = value
		}
	}
	return edges, nil
}
