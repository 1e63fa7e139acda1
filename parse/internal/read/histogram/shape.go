package histogram

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgstat"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// shape says which columns hold a table's buckets. One that is absent is -1.
// With neither ranges nor both bounds, a bucket has a single number for a label.
type shape struct {
	ranges, lower, upper, count int
	// unit is empty if no name gives one.
	unit string
}

// hasWord reports whether a name such as "bucket_count" has one of the words.
func hasWord(name string, words ...string) bool {
	for word := range strings.SplitSeq(name, "_") {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// unitIn returns the unit of time among the words of a name, or "".
func unitIn(name string) string {
	for _, word := range slices.Backward(strings.Split(name, "_")) {
		if length, ok := unit.ToMilliseconds(1, word); ok && length <= 1000 {
			return word
		}
	}
	return ""
}

// namesCount is true of "bucket_count" and "n", and false of "cum_count" and "total_ms".
func namesCount(name string) bool {
	return hasWord(name, "count", "counts", "cnt", "n", "sum", "total", "events", "ios", "ops", "calls", "freq", "frequency") &&
		unitIn(name) == "" && !hasWord(name, "cum", "cumulative", "running", "pct", "percent", "time")
}

func namesLower(name string) bool { return hasWord(name, "lower", "low", "lo", "from", "min", "ge") }

func namesUpper(name string) bool {
	return hasWord(name, "upper", "high", "hi", "to", "max", "le", "lt")
}

// namesBucket is true of "latency_us", "upper" and "ms", and false of "avg_latency".
func namesBucket(name string) bool {
	return !namesCount(name) && !hasWord(name, "avg", "mean", "total", "sum", "time") &&
		(hasWord(name, "bucket", "latency", "lat", "range") || namesLower(name) || namesUpper(name) || unitIn(name) == name && name != "")
}

func isMeasure(name string) bool { return namesCount(name) || namesBucket(name) }

func hasBucketsAndCounts(columns []table.Column) bool {
	// The limit on words keeps out sentences that happen to have a comma and "to" in them.
	has := func(test func(string) bool) bool {
		return slices.ContainsFunc(columns, func(c table.Column) bool { return strings.Count(c.Name, "_") < 4 && test(c.Name) })
	}
	return has(namesCount) && has(namesBucket)
}

// isBareRow recognises a row of the view that has no header above it:
// "client backend|relation|normal|read|[8,16)|412", perhaps with stats_reset at its end.
func isBareRow(cells []string) bool {
	at := pgstat.KeysAt(cells)
	if at < 0 || len(cells) < at+6 || !slices.Contains([]string{"read", "write", "fsync", "extend", "writeback", "evict", "hit", "reuse"}, cells[at+3]) {
		return false
	}
	rest := cells[at+6:]
	return len(rest) == 0 || !lex.IsNumber(rest[0]) && strings.Join(rest[1:], "") == ""
}

// bareColumns names the cells of such a row, from backend_type on. A spreadsheet may have added empty ones.
func bareColumns(cells []string) []string {
	names := make([]string, len(cells)-pgstat.KeysAt(cells))
	copy(names, append(keyNames(), "bucket_latency_us", "bucket_count", "stats_reset"))
	return names
}

// shapeOf finds the columns of the buckets and the counts. It prefers ranges to
// bounds, and of two columns for one bound the finer unit: upper_us to upper_ms.
func shapeOf(t *table.Table) shape {
	s := shape{ranges: -1, lower: -1, upper: -1, count: t.Index("bucket_count")}
	finer := func(current, other int) int {
		if current >= 0 && unitLength(t.Columns[current].Name) <= unitLength(t.Columns[other].Name) {
			return current
		}
		return other
	}
	for i, column := range t.Columns {
		switch name := column.Name; {
		case s.count < 0 && namesCount(name):
			s.count = i
		case !namesBucket(name):
		case slices.ContainsFunc(t.Rows[:min(3, len(t.Rows))], func(row table.Row) bool { return isRange(row.Cells[i]) }):
			s.ranges = finer(s.ranges, i)
		case namesLower(name):
			s.lower = finer(s.lower, i)
		default:
			s.upper = finer(s.upper, i)
		}
	}
	if s.ranges >= 0 {
		s.lower, s.upper = -1, -1
	}
	if s.lower >= 0 && s.upper >= 0 {
		if a, b := t.Columns[s.lower].Name, t.Columns[s.upper].Name; unitIn(a) != "" && unitIn(b) != "" && unitLength(a) != unitLength(b) {
			s.lower = -1
		}
	}
	for _, i := range s.columns() {
		if name := unitIn(t.Columns[i].Name); name != "" {
			s.unit = name
		}
	}
	return s
}

// unitLength is the length of a name's unit in milliseconds; no unit sorts last.
func unitLength(name string) float64 {
	if length, ok := unit.ToMilliseconds(1, unitIn(name)); ok {
		return length
	}
	return 1e9
}

func (s shape) columns() []int {
	return group.Filter([]int{s.ranges, s.lower, s.upper, s.count}, func(i int) bool { return i >= 0 })
}

func (s shape) edgeColumns() []table.NumberColumn {
	var columns []table.NumberColumn
	for _, i := range [...]int{s.lower, s.upper} {
		if i >= 0 {
			columns = append(columns, table.NumberColumn{Index: i})
		}
	}
	return columns
}

var histogramSource = regexp.MustCompile(`(?i)\bpg_stat_(get_)?io_histogram\b`)

// isHistogram tells a histogram from a table of results with a latency and a count.
//
//	bucket_us, count           yes
//	latency_us, count          only if the latencies double: 8, 16, 32
//	query, min_ms, max_ms, n   no
func isHistogram(t *table.Table) bool {
	if t.Columns == nil {
		return len(t.Rows) > 0
	}
	s := shapeOf(t)
	if len(s.columns()) < 2 || s.count < 0 {
		return false
	}
	named := func(word string) bool {
		return slices.ContainsFunc(s.columns(), func(i int) bool { return hasWord(t.Columns[i].Name, word) })
	}
	switch {
	case histogramSource.MatchString(t.Query) || t.Index("bucket_count") >= 0:
		return true
	case s.ranges >= 0:
		return s.unit != "" || named("latency") || named("lat") || pgstat.HasKey(t, label.IOType)
	case s.unit == "":
		return false
	case named("bucket"):
		return true
	case named("min") || named("max"):
		return t.Width == 3 && s.lower >= 0 && s.upper >= 0
	}
	return s.lower >= 0 && s.upper >= 0 || columnIsLadder(t, max(s.lower, s.upper))
}

// columnIsLadder reports whether a column holds several rungs of a power-of-two ladder and nothing else.
func columnIsLadder(t *table.Table, column int) bool {
	var labels []float64
	for _, row := range t.Rows {
		if value, err := strconv.ParseFloat(row.Cells[column], 64); err == nil {
			labels = append(labels, value)
		}
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	return len(labels) > 1 && isLadder(labels)
}
