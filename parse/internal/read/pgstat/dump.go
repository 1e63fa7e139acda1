// Package pgstat reads dumps of the statistics views that package metric
// describes, in any form that package table finds. Histograms share its way of
// labelling rows and dividing them into snapshots.
package pgstat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Dump is a table whose columns have been sorted by what they say.
type Dump struct {
	*table.Table
	doc *text.Doc
	// keys are the labels that together identify a row of the whole view.
	keys []string
	// fixed are the labels from the query, and labels the columns of the others.
	fixed  measure.Labels
	labels map[string]int
	// fixedDraft and labelNames are the same in the order of their names.
	fixedDraft label.Draft
	labelNames []string
	// The columns with the time, the snapshot's name and stats_reset, or -1.
	clock, marker, reset int
	// The latest cell of stats_reset, which most rows repeat, and its spelling.
	resetCell, resetSpelling string
	// entries is set for a view whose rows are named by their users.
	entries *reader
	// hasParts says that some rows of a reading share a key.
	hasParts bool
}

// keyName is the view's name for a key column that may have an alias, or empty.
func keyName(name string) string {
	switch name {
	case label.BackendType, "backend", "backendtype", "btype", "be_type":
		return label.BackendType
	case label.Object, "io_object", "obj":
		return label.Object
	case label.Context, "io_context", "ctx":
		return label.Context
	case label.IOType, "iotype", "io_op", "op", "operation":
		return label.IOType
	}
	return ""
}

// HasKey reports whether the table has a column for the key.
func HasKey(t *table.Table, key string) bool {
	return slices.ContainsFunc(t.Columns, func(c table.Column) bool { return keyName(c.Name) == key })
}

// KeysAt returns where backend_type, object and context begin in a row that
// has no header: at 0, at 1 after a timestamp, or else -1.
func KeysAt(cells []string) int {
	for at := 0; at < 2 && at+2 < len(cells); at++ {
		if slices.Contains([]string{"relation", "temp relation", "wal"}, cells[at+1]) && isContext(cells[at+2]) {
			return at
		}
	}
	return -1
}

// isContext reports whether the cell names an I/O context.
func isContext(cell string) bool {
	return slices.Contains([]string{"normal", "vacuum", "bulkread", "bulkwrite", "init"}, cell)
}

// NameColumns gives a table without a header its columns. It must have a row.
func NameColumns(t *table.Table, names []string) {
	if KeysAt(t.Rows[0].Cells) == 1 {
		names = append([]string{"ts"}, names...)
	}
	for _, name := range names {
		t.Columns = append(t.Columns, table.Column{Name: name, Spelling: name})
	}
}

// NewDump sorts the columns other than the measured ones, and notes those that it cannot use.
func NewDump(doc *text.Doc, t *table.Table, keys []string, measured []int, isMeasure func(name string) bool) *Dump {
	v := &Dump{Table: t, doc: doc, keys: keys}
	v.sortColumns(measured, isMeasure)
	return v
}

// newDump is NewDump for a described view, whose gauges and dates are passed over without a note.
func (r reader) newDump(doc *text.Doc, t *table.Table, counters []int) *Dump {
	v := &Dump{Table: t, doc: doc, keys: r.Keys}
	if r.Entries {
		v.entries = &r
	}
	v.sortColumns(append(r.levelColumns(t), counters...), func(name string) bool { return r.counterName(name) != "" })
	return v
}

func (v *Dump) sortColumns(measured []int, isMeasure func(name string) bool) {
	t := v.Table
	v.fixed, v.labels, v.marker = measure.Labels{}, map[string]int{}, -1
	v.reset, v.clock = t.Index(metric.StatsReset, metric.StatsSince), clockColumn(t, measured)
	var unused []string
	for i, column := range t.Columns {
		if i == v.reset || i == v.clock || slices.Contains(measured, i) {
			continue
		}
		name := labelName(t, i)
		if v.entries != nil {
			name = v.entries.labelName(t, i)
		}
		_, taken := v.labels[name]
		switch {
		case v.marker < 0 && namesSnapshot(column.Name):
			v.marker = i
		case name != "" && !taken && !isMeasure(name):
			v.labels[name] = i
		case column.Spelling != "" || slices.ContainsFunc(t.Rows, func(row table.Row) bool { return row.Cells[i] != "" }):
			unused = append(unused, column.Spelling)
		}
	}
	for name, value := range t.Equalities() {
		if !isMeasure(name) && name != metric.StatsReset && !namesSnapshot(name) && !namesClock(name) {
			v.fixed[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.fixed)) {
		v.fixedDraft.Set(name, v.fixed[name])
	}
	if v.labelNames = slices.Sorted(maps.Keys(v.labels)); len(unused) > 0 {
		v.doc.Note(t.First, note.UnusedColumns.Say("These columns were not used: %s.", strings.Join(unused, ", ")))
	}
}

// labelName is the label that a column gives its rows, or empty.
func labelName(t *table.Table, column int) string {
	name := t.Columns[column].Name
	if key := keyName(name); key != "" {
		return key
	}
	switch name {
	case "pid", "backend_pid", "datid", "datname", "usename", "application_name", "host", "port", "server", "node", "instance":
		return name
	case "state", "query", "wait_event", "wait_event_type":
		return "" // these change between two readings of one row
	}
	for _, row := range t.Rows {
		if cell := row.Cells[column]; table.IsNull(cell) || !unicode.IsLetter([]rune(cell)[0]) || lsn.MatchString(cell) {
			return ""
		}
	}
	return name
}

func namesSnapshot(name string) bool {
	return slices.Contains([]string{"snapshot", "snap", "sample", "phase", "stage"}, strings.TrimSuffix(name, "_id"))
}

func namesClock(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return slices.Contains([]string{"ts", "t", "now", "time", "timestamp", "timestamptz", "epoch", "extract", "date", "at", "when"}, word)
	})
}

// clockColumn prefers a column that is named like a clock to one that only holds times.
func clockColumn(t *table.Table, measured []int) int {
	clock := -1
	for i, column := range t.Columns {
		name := column.Name
		if len(t.Rows) == 0 || slices.Contains(measured, i) ||
			strings.Contains(name, "reset") || strings.Contains(name, "start") || name == "state_change" {
			continue
		}
		_, isTime := lex.ParseTimestamp(t.Rows[0].Cells[i])
		_, isEpoch := lex.ParseEpoch(t.Rows[0].Cells[i])
		isDuration := strings.HasSuffix(name, "io_time") || strings.HasPrefix(name, "total")
		if namesClock(name) && (isTime || isEpoch && !isDuration) {
			return i
		}
		if isTime && clock < 0 {
			clock = i
		}
	}
	return clock
}

// Labels returns a new set of the row's labels.
func (v *Dump) Labels(row table.Row) measure.Labels { return v.draftOf(row).Labels() }

func (v *Dump) draftOf(row table.Row) label.Draft {
	labels := append(make(label.Draft, 0, len(v.fixed)+len(v.labels)), v.fixedDraft...)
	for _, name := range v.labelNames {
		cell := row.Cells[v.labels[name]]
		switch {
		case v.entries != nil:
			cell = v.entries.keyValue(name, cell)
		case table.IsNull(cell):
			cell = ""
		case slices.Contains(v.keys, name):
			cell = strings.ToLower(cell) // a spreadsheet capitalises what is typed
		}
		if cell != "" {
			labels.Set(name, cell)
		}
	}
	return labels
}

// StatsReset is the row's stats_reset, in one spelling for each instant.
func (v *Dump) StatsReset(row table.Row) string {
	if v.reset < 0 {
		return ""
	}
	if cell := row.Cells[v.reset]; cell != v.resetCell {
		v.resetCell, v.resetSpelling = cell, cell
		if !strings.ContainsAny(cell, "0123456789") {
			v.resetSpelling = ""
		} else if at, ok := lex.ParseTimestamp(cell); ok {
			v.resetSpelling = at.Format(time.RFC3339Nano)
		}
	}
	return v.resetSpelling
}

// CheckLabels refuses a row of totals, as from ROLLUP, which would count everything twice.
func (v *Dump) CheckLabels(row table.Row) error {
	keys := v.keys
	if v.entries != nil {
		keys = v.entries.requiredKeys()
	}
	for _, key := range keys {
		if column, selected := v.labels[key]; selected && table.IsNull(row.Cells[column]) {
			return v.doc.At(row.LineOf(column), fmt.Errorf("the row has no %s; if it is a total of other rows, remove it", key))
		}
	}
	return nil
}
