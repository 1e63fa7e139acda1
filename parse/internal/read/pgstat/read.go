package pgstat

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var allReaders = sync.OnceValues(func() ([]reader, func(column string) bool) {
	readers := group.Map(group.Filter(metric.Views(), func(v *metric.View) bool { return v != metric.WALPosition }), readerOf)
	return readers, counterTest(readers)
})

// Read claims the tables of all views in one pass. Each block has its view's name as its format.
func Read(doc *text.Doc) ([]block.Block, error) {
	readers, isCounter := allReaders()
	found := table.Find(doc, table.Wanted{Header: headerWith(isCounter), FirstRow: isBareRow, Marks: ioMarks, FreeText: queryColumn})
	if len(found) == 0 {
		found = namedByFile(doc, readers)
	}
	asked, _, _ := strings.Cut(doc.Value, ":") // --value says that the counters are results
	tables := map[*metric.View][]*table.Table{}
	for _, t := range found {
		r, p := likeliest(readers, t)
		if p == none || asked != "" && t.Index(asked) >= 0 && r.View != metric.StatIO {
			continue
		}
		if p == likely && tables[r.View] == nil {
			doc.Note(t.First, note.ViewAssumed.Say("This table has columns of %s, and was read as a dump of it.", r.Name))
		}
		tables[r.View] = append(tables[r.View], t)
	}
	takeTimesAbove(doc, tables)
	var all []block.Block
	for _, r := range readers {
		blocks, err := r.blocks(doc, tables[r.View])
		if err != nil {
			return nil, err
		}
		all = append(all, blocks...)
	}
	return all, nil
}

func (r reader) blocks(doc *text.Doc, tables []*table.Table) ([]block.Block, error) {
	r.doubtResets(doc, tables)
	var series []block.Snapshot
	read := r.readTables(tables)
	blocks, err := Blocks(doc, tables, r.Name, func(t *table.Table) ([]block.Snapshot, error) {
		snapshots, err := read[t].snapshots, read[t].err
		doc.Notes = append(doc.Notes, read[t].notes...)
		if series = append(series, snapshots...); err == nil && t == tables[len(tables)-1] && endsWithin(doc, t, series) {
			doc.Note(t.Last, note.Truncated.Say("The file ends within the last snapshot of %s, so the series ends with the one before.", r.Name))
			snapshots = snapshots[:len(snapshots)-1]
		}
		return snapshots, err
	})
	blocks = slices.DeleteFunc(blocks, func(b block.Block) bool { return len(b.Snapshots) == 0 })
	for i := range blocks {
		blocks[i].Format = r.Name
	}
	return blocks, err
}

// tableRead is what came of one table.
type tableRead struct {
	snapshots []block.Snapshot
	notes     []measure.Note
	err       error
}

func (r reader) readTables(tables []*table.Table) map[*table.Table]tableRead {
	filled := group.Filter(tables, func(t *table.Table) bool { return len(t.Rows) > 0 })
	all := map[*table.Table]tableRead{}
	for i, read := range group.MapOnAllCores(filled, func(t *table.Table) (read tableRead) {
		read.notes = t.ReadAside(func(doc *text.Doc) { read.snapshots, read.err = r.readTable(doc, t) })
		clear(t.Rows) // their cells take most of the memory
		return read
	}) {
		all[filled[i]] = read
	}
	return all
}

// counterTest knows the counters of all views at a glance, since it is asked about every cell of every line.
func counterTest(readers []reader) func(column string) bool {
	names := map[string]bool{}
	for _, r := range readers {
		names[r.constant] = r.constant != ""
		for _, m := range r.Counters {
			names[m.Column] = true
		}
	}
	return func(column string) bool {
		isCounter := func(name string) bool { return names[name] || names[strings.TrimSuffix(name, "_ms")] }
		return isCounter(withoutSumWords(column, isCounter))
	}
}

func headerWith(isCounter func(column string) bool) func([]table.Column) bool {
	return func(columns []table.Column) bool {
		if len(columns) > 0 && strings.HasPrefix(columns[0].Name, "select_") {
			return false // the echoed query has commas and counters too
		}
		return slices.ContainsFunc(columns, func(c table.Column) bool { return isCounter(c.Name) })
	}
}

// namedByFile reads a file that is all rows, as psql -t prints them, if it is named
// for a view and is as wide as some version of it, with or without now() in front.
//
//	pg_stat_bgwriter.after.txt    0|0|5058|2026-03-02 10:00:00+00
func namedByFile(doc *text.Doc, readers []reader) []*table.Table {
	name := lex.Identifier(path.Base(doc.Source))
	for _, r := range slices.Backward(readers) { // pg_stat_statements_info comes after its prefix
		if r.View == metric.StatIO || !strings.Contains(name, strings.TrimPrefix(r.Name, "pg_")) {
			continue
		}
		found := table.Find(doc, table.Wanted{Header: func([]table.Column) bool { return false }, FirstRow: func(cells []string) bool {
			return r.bareColumnsOf(cells) != nil
		}})
		for _, t := range found {
			if len(t.Rows) == 0 {
				return nil
			}
			for _, column := range r.bareColumnsOf(t.Rows[0].Cells) {
				t.Columns = append(t.Columns, table.Column{Name: column, Spelling: column})
			}
		}
		if fillFile(doc, found) && !slices.ContainsFunc(found, r.misplacesDates) {
			return found
		}
		break
	}
	return nil
}

// bareColumnsOf names the cells of a row without a header, or returns nil. Every view begins with a number.
func (r reader) bareColumnsOf(cells []string) []string {
	if len(cells) < 2 {
		return nil
	}
	if lex.IsNumber(cells[0]) {
		return r.columnsOfWidth(len(cells))
	}
	if columns := r.columnsOfWidth(len(cells) - 1); columns != nil && isTimestamp(cells[0]) && lex.IsNumber(cells[1]) {
		return append([]string{"ts"}, columns...)
	}
	return nil
}

// isTimestamp is false for a Unix time, which only a header tells from a count.
func isTimestamp(cell string) bool {
	_, ok := lex.ParseTimestamp(cell)
	return ok
}

func (r reader) columnsOfWidth(width int) []string {
	for version := metric.NewestVersion; version >= metric.OldestVersion; version-- {
		if columns := r.ColumnsIn(version); len(columns) == width {
			return columns
		}
	}
	return nil
}

// misplacesDates catches a subset of columns that happens to be as wide as the view.
func (r reader) misplacesDates(t *table.Table) bool {
	reset := t.Index(metric.StatsReset, metric.StatsSince)
	return reset >= 0 && slices.ContainsFunc(t.Rows, func(row table.Row) bool { return lex.IsNumber(row.Cells[reset]) })
}

func fillFile(doc *text.Doc, tables []*table.Table) bool {
	end := 0
	for _, t := range tables {
		if slices.ContainsFunc(doc.Lines[end:t.First], hasText) {
			return false
		}
		end = t.Last + 1
	}
	return !slices.ContainsFunc(doc.Lines[end:], hasText)
}
