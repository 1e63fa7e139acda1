package pgstat

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// fewestPolled is the number of snapshots that shows a polling loop. Two are a pair around a run.
const fewestPolled = 3

// takeTimesAbove dates the tables of a loop that runs date(1) and then dumps one view or several.
// All must have a time: where the first lacks one, each time may be that of the table before it.
func takeTimesAbove(doc *text.Doc, byView map[*metric.View][]*table.Table) {
	var tables []*table.Table
	polled := false
	for _, ofView := range byView {
		tables, polled = append(tables, ofView...), polled || len(ofView) >= fewestPolled
	}
	if !polled {
		return
	}
	slices.SortFunc(tables, func(x, y *table.Table) int { return x.First - y.First })
	dated := make([]table.Table, len(tables))
	var round [][]table.Column
	for i, t := range tables {
		above := t.First - 1
		for above >= 0 && !hasText(doc.Lines[above]) {
			above--
		}
		if above < 0 || !t.At.IsZero() {
			return
		}
		dated[i] = *t
		switch at := table.TimeAlone(doc.Lines[above].Text); {
		case !at.IsZero():
			dated[i].At, dated[i].First, round = at, above, nil
		case i > 0 && above <= tables[i-1].Last && !slices.ContainsFunc(round, func(columns []table.Column) bool { return slices.Equal(columns, t.Columns) }):
			dated[i].At = dated[i-1].At
		default:
			return
		}
		round = append(round, t.Columns)
	}
	for i, t := range tables {
		*t = dated[i]
	}
}

// endsWithin reports whether a loop was stopped while it wrote its last snapshot, whose table has
// no footer and only the first rows of the one before. Subtracting it would lose the other rows' counts.
func endsWithin(doc *text.Doc, t *table.Table, series []block.Snapshot) bool {
	if len(series) < fewestPolled || slices.ContainsFunc(doc.Lines[t.Last+1:], hasText) {
		return false
	}
	if _, isFooter := text.RowCount(doc.Lines[t.Last].Text); isFooter {
		return false
	}
	before, last := series[len(series)-2].Rows, series[len(series)-1].Rows
	sameKey := func(x, y block.Row) bool { return label.Key(x.Labels) == label.Key(y.Labels) }
	evicts := series[0].View == metric.StatStatements
	return len(last) < len(before) && (doc.CutShort || !evicts && slices.EqualFunc(last, before[:len(last)], sameKey))
}
