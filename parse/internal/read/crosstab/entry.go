package crosstab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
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
	labels      measure.Labels
	statistic   lex.Statistic
	kind        figure.Kind
	// printed is in the unit of the cell, value in the base unit.
	printed, value figure.Printed
}

// readEntries lists the figures of the table, and notes on the cells that lack a
// result. A cell such as "30.0 (-25%)" gives two entries: a result and a change.
func (t *annotatedTable) readEntries(doc *text.Doc) (entries []entry, notes []measure.Note) {
	for r, rowHead := range t.rowHeads {
		for c, head := range t.columns {
			if head.noResults {
				continue
			}
			e := entry{
				row: r, column: c, text: t.Rows[r].Cells[c],
				variant: cmp.Or(head.variant, rowHead.variant), quantity: cmp.Or(head.quantity, rowHead.quantity),
				labels: label.Merge(rowHead.labels, head.labels), statistic: cmp.Or(head.statistic, rowHead.statistic),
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

func missingNote(e entry, origin measure.Origin) measure.Note {
	return note.MissingValues.Say("The table has %.40q where a result of %.60q should be, so that result is left out.", e.text, e.variant).
		Advise("If the run failed or timed out, the remaining figures flatter this variant.").At(origin)
}

// defaultUnit is the unit of figures whose cell, column and row name none: the
// corner's, else the only one among the other cells, else the only one in the text above.
//
//	query  master   patched
//	scan   41.0 ms  35.2       ms
func (t *annotatedTable) defaultUnit(doc *text.Doc, entries []entry) string {
	var units []string
	bare := group.Filter(entries, func(e entry) bool { return e.statistic != lex.Change && e.written.Unit == "" })
	hasBare := map[string]bool{}
	for _, e := range bare {
		hasBare[e.variant] = hasBare[e.variant] || e.statistic == ""
	}
	for _, e := range entries {
		// Beside "master tps", a "master foo" is something else.
		lends := !hasBare[e.variant] || !t.columns[e.column].onlyMetric && !t.rowHeads[e.row].onlyMetric
		hasUnit := e.statistic != lex.Change && e.written.Unit != "" && !figure.IsRelative(e.written.Unit)
		if lends && hasUnit && len(units) < 2 && !slices.Contains(units, e.written.Unit) {
			units = append(units, e.written.Unit)
		}
	}
	if t.corner.unit != "" {
		return t.corner.unit
	}
	// Under "in seconds", a few cells that say "950 ms" are the exceptions.
	above := t.unitsAbove(doc)
	bothTimes := len(units) > 0 && len(above) == 1 && unit.IsTime(above[0]) && unit.IsTime(units[0])
	if len(units) == 0 || bothTimes && (2*len(bare) >= len(entries) || len(units) > 1) {
		units = above
	}
	if len(units) != 1 {
		return ""
	}
	return units[0]
}

// assignKinds tells what each entry measures. A figure without a unit takes that of
// its group's title or the table's default, if it suits the quantity, or else the
// flag --value. It reports false if a result is left with no unit.
//
//	Times in ms:
//	test     master  patched
//	latency  2.5     2.2        ms
//	reads    310     290        a count, whatever the text says
func (t *annotatedTable) assignKinds(doc *text.Doc, entries []entry) (known bool) {
	fallback := t.defaultUnit(doc, entries)
	known = true
	for i := range entries {
		e := &entries[i]
		written, quantity := e.written.Unit, cmp.Or(e.quantity, t.corner.quantity)
		named := metric.OfHeading(quantity)
		// A name such as "latency" or "throughput" leaves the unit open; "reads" and "rows per s" do not.
		isTime := named.Quantity == metric.Duration
		open := isTime || named.Unit == ""
		if written == "" && open {
			written = fallback
			if units := unit.NamedIn(" " + e.labels[groupLabel]); len(units) == 1 {
				written = units[0]
			}
			if quantity != "" && isTime != unit.IsTime(written) {
				written = ""
			}
		}
		e.kind = figure.KindOf(written, named)
		switch {
		case written != "":
		case !open:
			e.kind.Unit = named.Unit
		case doc.Value != "" && (quantity == "" || isTime == (figure.ParseKind(doc.Value).Unit == unit.Milliseconds)):
			e.kind = figure.ParseKind(doc.Value)
		case e.statistic != lex.Change:
			known = false
		}
	}
	keepQuantitiesApart(entries)
	return known
}

// keepQuantitiesApart labels rows such as "latency (ms)" and "elapsed (ms)" with
// their quantity. Both are the metric "time", and would otherwise be pooled.
func keepQuantitiesApart(entries []entry) {
	first, mixed := map[string]string{}, map[string]bool{}
	key := func(e entry) string { return e.kind.Metric + "\x00" + label.Key(e.labels) }
	for _, e := range entries {
		if e.quantity != "" && e.statistic != lex.Change {
			first[key(e)] = cmp.Or(first[key(e)], e.quantity)
			mixed[key(e)] = mixed[key(e)] || first[key(e)] != e.quantity
		}
	}
	for _, e := range entries {
		if e.quantity != "" && mixed[key(e)] {
			e.labels[quantityLabel] = e.quantity
		}
	}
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
