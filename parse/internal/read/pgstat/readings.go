package pgstat

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// sameMoment is how far apart clock_timestamp() may put neighbouring rows of one result.
const sameMoment = 5 * time.Millisecond

// usualRows is about as many as a snapshot of pg_stat_io has.
const usualRows = 96

// Reading is the rows of one snapshot, as indexes into the table's.
type Reading struct {
	At   lex.Moment
	Rows []int
}

// Sequence tells how a table's rows, given by index, relate to each other.
type Sequence struct {
	// Keys are equal for rows that count the same thing.
	Keys []string
	// Grew reports whether a row could be a later reading of an earlier one.
	Grew func(earlier, later int) bool
	// Leads, if set, reports whether a row belongs with the one after it.
	Leads func(row, next int) bool
}

// Readings divides the rows into snapshots. Rows that share a key within one
// are parts of a whole, for the caller to sum; that is noted here.
func (v *Dump) Readings(sequence Sequence) ([]Reading, error) {
	moments, err := v.moments()
	if err != nil {
		return nil, err
	}
	var readings []Reading
	wholeKey := v.hasWholeKey()
	for _, moment := range moments {
		for _, rows := range v.divide(moment.Rows, sequence, wholeKey) {
			readings = append(readings, Reading{At: moment.At, Rows: rows})
		}
	}
	for _, reading := range readings {
		if at := firstRepeat(reading.Rows, sequence.Keys); at < len(reading.Rows) {
			v.doc.Note(v.Rows[reading.Rows[at]].Line, note.RowsSummed.Say("Rows that the selected columns do not tell apart were summed.").
				Advise(v.adviceOnSums()))
			v.hasParts = true
			break
		}
	}
	return readings, nil
}

func (v *Dump) adviceOnSums() string {
	if len(v.keys) == 0 {
		return "Select now() if they are separate snapshots."
	}
	return "Select " + strings.Join(v.keys, ", ") + " to keep them apart, and now() if they are separate snapshots."
}

// moments groups the rows by their time, or else by their snapshot's name.
func (v *Dump) moments() ([]Reading, error) {
	if v.clock >= 0 {
		return v.byClock()
	}
	var moments []Reading
	places := map[string]int{}
	for i, row := range v.Rows {
		name := ""
		if v.marker >= 0 {
			name = row.Cells[v.marker]
		}
		if _, seen := places[name]; !seen {
			places[name], moments = len(moments), append(moments, Reading{At: v.At})
		}
		moments[places[name]].Rows = append(moments[places[name]].Rows, i)
	}
	return moments, nil
}

func (v *Dump) byClock() ([]Reading, error) {
	rows := map[lex.Moment][]int{}
	for i := 0; i < len(v.Rows); {
		cell := v.Rows[i].Cells[v.clock]
		at, ok := lex.ParseTimestamp(cell)
		if !ok {
			at, ok = lex.ParseEpoch(cell)
		}
		if !ok {
			return nil, v.CellError(v.Rows[i], v.clock, "is not a time")
		}
		same := rows[at]
		if len(rows) == 0 {
			same = make([]int, 0, min(len(v.Rows), usualRows))
		}
		for ; i < len(v.Rows) && v.Rows[i].Cells[v.clock] == cell; i++ {
			same = append(same, i)
		}
		rows[at] = same
	}
	var moments []Reading
	var previous lex.Moment
	for _, at := range slices.SortedFunc(maps.Keys(rows), func(x, y lex.Moment) int { return x.Compare(y.Time) }) {
		if len(moments) == 0 || at.Sub(previous.Time) > sameMoment {
			moments = append(moments, Reading{At: at})
		}
		last := &moments[len(moments)-1]
		last.Rows, previous = append(last.Rows, rows[at]...), at
	}
	return moments, nil
}

// hasWholeKey reports whether the labels tell all rows of one result apart.
func (v *Dump) hasWholeKey() bool {
	if v.entries != nil {
		return v.tellsEntriesApart()
	}
	for _, key := range v.keys {
		if _, selected := v.labels[key]; !selected && v.fixed[key] == "" {
			return false
		}
	}
	column, selected := v.labels[label.BackendType]
	return !selected || !slices.ContainsFunc(v.Rows, func(row table.Row) bool {
		// Several backend types begin alike, so a shortened one may stand for more than one.
		return slices.ContainsFunc([]string{"autovacuum ", "background w", "wal", "sta"}, func(stem string) bool {
			return strings.HasPrefix(stem, row.Cells[column])
		})
	})
}

// divide tells appended snapshots from rows that only lack a key column.
func (v *Dump) divide(rows []int, sequence Sequence, wholeKey bool) [][]int {
	if wholeKey && !v.OneResult {
		return cutAtRepeats(rows, sequence)
	}
	if !wholeKey && (v.OneResult || v.clock >= 0) {
		return [][]int{rows}
	}
	period := periodOf(rows, sequence.Keys)
	if period == len(rows) || len(rows)%period != 0 || period == 1 && !wholeKey {
		return [][]int{rows}
	}
	for i := period; i < len(rows); i++ {
		if !sequence.Grew(rows[i-period], rows[i]) {
			return [][]int{rows}
		}
	}
	v.doc.Note(v.Rows[rows[period]].Line, note.SnapshotsAssumed.Say("The same rows come again from here on and no count falls, so they were read as a later snapshot.").
		Advise("Select "+strings.TrimSuffix("now() and "+strings.Join(v.keys, ", "), " and ")+" to leave no doubt."))
	return slices.Collect(slices.Chunk(rows, period))
}

func cutAtRepeats(rows []int, sequence Sequence) [][]int {
	var parts [][]int
	for len(rows) > 0 {
		repeat := firstRepeat(rows, sequence.Keys)
		end := repeat
		for sequence.Leads != nil && 0 < end && end < len(rows) && sequence.Leads(rows[end-1], rows[end]) {
			end--
		}
		if end == 0 {
			end = repeat
		}
		parts, rows = append(parts, rows[:end]), rows[end:]
	}
	return parts
}

var keySets = sync.Pool{New: func() any { return map[string]bool{} }}

// firstRepeat is the place of the first row whose key came before, or len(rows).
func firstRepeat(rows []int, keys []string) int {
	seen := keySets.Get().(map[string]bool)
	defer func() {
		if len(seen) < 1024 { // clearing a large one would take longer than most tables do
			clear(seen)
			keySets.Put(seen)
		}
	}()
	for i, row := range rows {
		if seen[keys[row]] {
			return i
		}
		seen[keys[row]] = true
	}
	return len(rows)
}

// periodOf is the shortest shift under which the keys match themselves.
func periodOf(rows []int, keys []string) int {
	border := make([]int, len(rows))
	for i := 1; i < len(rows); i++ {
		length := border[i-1]
		for length > 0 && keys[rows[i]] != keys[rows[length]] {
			length = border[length-1]
		}
		if keys[rows[i]] == keys[rows[length]] {
			length++
		}
		border[i] = length
	}
	return len(rows) - border[len(rows)-1]
}
