package crosstab

import (
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// entry is one figure of a table, with all that its row and its column say about it.
type entry struct {
	row, column int
	written     figure.Written
	text        string
	variant     string
	quantity    string
	// labels may be shared with other entries, and so are replaced, never changed.
	labels    measure.Labels
	statistic lex.Statistic
	kind      figure.Kind
	// derived says that a statistic or a change was held against the results, and promoted that a result is a statistic itself.
	derived, promoted bool
	// aside marks a figure of no known kind beside those that have units, such as a count of rows.
	aside bool
	// borrows marks any other such figure.
	borrows bool
	// printed is in the unit of the cell, value in the base unit.
	printed, value figure.Printed
}

// readEntries lists the figures of the table, and notes on the cells that lack a
// result. A cell such as "30.0 (-25%)" gives two entries: a result and a change.
func (t *annotatedTable) readEntries(doc *text.Doc) (entries []entry, notes []measure.Note) {
	entries = make([]entry, 0, len(t.Rows)*group.Count(t.columns, func(h heading) bool { return !h.noResults }))
	for r, rowHead := range t.rowHeads {
		if t.isRemark(r) {
			continue
		}
		for c, head := range t.columns {
			if head.noResults {
				continue
			}
			e := entry{
				row: r, column: c, text: t.Rows[r].Cells[c],
				variant: cmp.Or(head.variant, rowHead.variant), quantity: cmp.Or(head.quantity, rowHead.quantity),
				labels: rowHead.labels, statistic: cmp.Or(head.statistic, rowHead.statistic),
			}
			if len(head.labels) > 0 {
				e.labels = label.Merge(rowHead.labels, head.labels)
			}
			if rowHead.statistic == lex.Change || e.variant == "" && e.statistic == "" {
				e.statistic = lex.Change
			}
			written, remark, ok := figure.ParseResultCell(e.text)
			if !ok || e.statistic == "" && strings.HasPrefix(written.Number, "-") {
				if e.statistic == "" {
					notes = append(notes, missingNote(e, doc.Origin(t.Rows[r].Line)))
				}
				continue
			}
			if figure.IsRelative(head.unit) && e.statistic == "" && rowHead.unit != "" {
				head.unit = ""
			}
			e.written = figure.Written{Number: written.Number, Unit: cmp.Or(written.Unit, head.unit, rowHead.unit), Line: t.Rows[r].Line}
			entries = append(entries, e)
			aside, _, ok := figure.ParseCell(remark)
			if ok && (aside.Unit == "x" || aside.Unit == "%" && strings.ContainsAny(aside.Number, "+-")) {
				aside.Line = e.written.Line
				e.written, e.text, e.statistic = aside, remark, lex.Change
				entries = append(entries, e)
			}
		}
	}
	return entries, notes
}

// isRemark reports a row that has words in place of all its results, as "plan | Seq Scan | Index Scan" has.
// A variant's row is none, and neither is one that tells of a failure.
func (t *annotatedTable) isRemark(row int) bool {
	for c, cell := range t.Rows[row].Cells {
		if !t.columns[c].noResults && t.columns[c].statistic != lex.Change && (figure.IsResult(cell) || figure.IsMissing(cell) || lex.StartsWithDigit(cell)) {
			return false
		}
	}
	return !t.variantsAreRows
}

func missingNote(e entry, origin measure.Origin) measure.Note {
	return note.MissingValues.Say("The table has %.40q where a result of %.60q should be, so that result is left out.", e.text, e.variant).
		Advise("If the run failed or timed out, the remaining figures flatter this variant.").At(origin)
}

// readValues settles the table's decimal mark, and fills in printed and value.
func readValues(doc *text.Doc, entries []entry) error {
	decimal, err := figure.DecimalMark(doc, group.Map(entries, func(e entry) figure.Written { return e.written }))
	if err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		e.printed, err = e.written.Read(doc, decimal)
		if err != nil {
			return err
		}
		e.value = e.kind.Convert(e.printed)
	}
	return nil
}
