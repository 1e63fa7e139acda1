package crosstab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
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
	statistic   statistic
	kind        figure.Kind
	// printed is in the unit of the cell, value in the base unit.
	printed, value figure.Printed
}

// entries lists the figures of the table, and the notes on cells that hold none.
func (l *annotated) entries(doc *text.Doc) (entries []entry, notes []measure.Note) {
	for r, rowHead := range l.rowHeads {
		for c, head := range l.columns {
			if head.skip {
				continue
			}
			e := entry{
				row: r, column: c, text: l.rows[r].cells[c],
				variant: cmp.Or(head.variant, rowHead.variant), quantity: cmp.Or(head.quantity, rowHead.quantity),
				labels: label.Merge(rowHead.labels, head.labels), statistic: cmp.Or(head.statistic, rowHead.statistic),
			}
			if rowHead.statistic == change || e.variant == "" && e.statistic == "" {
				e.statistic = change
			}
			written, remark, ok := resultIn(e.text)
			if !ok || e.statistic == "" && strings.HasPrefix(written.Number, "-") {
				if e.statistic == "" {
					notes = append(notes, missingNote(e, doc.Origin(l.rows[r].line)))
				}
				continue
			}
			if isRelative(head.unit) && e.statistic == "" && rowHead.unit != "" {
				head.unit = ""
			}
			e.written = figure.Written{Number: written.Number, Unit: cmp.Or(written.Unit, head.unit, rowHead.unit), Line: l.rows[r].line}
			entries = append(entries, e)
			if aside, _, ok := figureIn(remark); ok && isRelative(aside.Unit) && (aside.Unit == "x" || strings.ContainsAny(aside.Number, "+-")) {
				aside.Line = e.written.Line
				e.written, e.text, e.statistic = aside, remark, change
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

// defaultUnit is the unit of figures whose cell, column and row name none.
func (l *annotated) defaultUnit(doc *text.Doc, entries []entry) string {
	var units []string
	bare := group.Filter(entries, func(e entry) bool { return e.statistic != change && e.written.Unit == "" })
	hasBare := map[string]bool{}
	for _, e := range bare {
		hasBare[e.variant] = hasBare[e.variant] || e.statistic == ""
	}
	for _, e := range entries {
		// Beside "master tps", a "master foo" is something else.
		lends := !hasBare[e.variant] || !l.columns[e.column].onlyMetric && !l.rowHeads[e.row].onlyMetric
		if lends && e.statistic != change && e.written.Unit != "" && !isRelative(e.written.Unit) && len(units) < 2 && !slices.Contains(units, e.written.Unit) {
			units = append(units, e.written.Unit)
		}
	}
	if l.corner.unit != "" {
		return l.corner.unit
	}
	// Under "in seconds", a few cells that say "950 ms" are the exceptions.
	above := l.unitsAbove(doc)
	if len(units) == 0 || len(above) == 1 && unit.IsTime(above[0]) && unit.IsTime(units[0]) && (2*len(bare) >= len(entries) || len(units) > 1) {
		units = above
	}
	if len(units) != 1 {
		return ""
	}
	return units[0]
}

// settleKinds tells what each entry measures. It reports false if a result has no unit.
func (l *annotated) settleKinds(doc *text.Doc, entries []entry) (known bool) {
	fallback := l.defaultUnit(doc, entries)
	known = true
	for i := range entries {
		e := &entries[i]
		written, quantity := e.written.Unit, cmp.Or(e.quantity, l.corner.quantity)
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
		case e.statistic != change:
			known = false
		}
	}
	keepQuantitiesApart(entries)
	return known
}

// keepQuantitiesApart stops a latency and a run time, both in ms, from being pooled.
func keepQuantitiesApart(entries []entry) {
	first, mixed := map[string]string{}, map[string]bool{}
	key := func(e entry) string { return e.kind.Metric + "\x00" + label.Key(e.labels) }
	for _, e := range entries {
		if e.quantity != "" && e.statistic != change {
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

func readValues(doc *text.Doc, entries []entry) error {
	numbers := make([]figure.Written, len(entries))
	for i, e := range entries {
		numbers[i] = e.written
	}
	decimal, err := figure.DecimalMark(doc, numbers)
	if err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		if e.printed, err = e.written.Read(doc, decimal); err != nil {
			return err
		}
		e.value = e.kind.Convert(e.printed)
	}
	return nil
}
