package crosstab

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// defaultUnit is the unit of figures whose cell, column and row name none: the
// corner's, else the only one among the other cells, else the only one in the text above.
//
//	query  master   patched
//	scan   41.0 ms  35.2       ms
func (t *annotatedTable) defaultUnit(doc *text.Doc, entries []entry) string {
	var units []string
	bare, hasBare := 0, map[string]bool{}
	for _, e := range entries {
		if e.statistic != lex.Change && e.written.Unit == "" {
			bare, hasBare[e.variant] = bare+1, hasBare[e.variant] || e.statistic == ""
		}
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
	if len(units) == 0 || bothTimes && (2*bare >= len(entries) || len(units) > 1) {
		units = above
	}
	if len(units) != 1 {
		return ""
	}
	return units[0]
}

// caseOf is the row of an entry, or its column where the variants are rows.
func (t *annotatedTable) caseOf(e entry) int {
	if t.variantsAreRows {
		return e.column
	}
	return e.row
}

// strangers finds the cases that have no unit, where the others have their own and no heading gives one to all.
// Unless they are named alike, they are details if they count work done or do not change, and otherwise borrow a unit under a doubt.
//
//	scan (ms)     41.0  35.2
//	rows fetched  1000  1000    a stranger; "q2" would be none after "q1 (ms)"
func (t *annotatedTable) strangers(entries []entry) map[int]bool {
	labels, hasUnit := map[int]measure.Labels{}, map[int]bool{}
	for _, e := range entries {
		if c := t.caseOf(e); e.statistic != lex.Change {
			if labels[c] == nil {
				labels[c] = e.labels
			}
			if e.written.Unit != "" {
				hasUnit[c] = true
			}
		}
	}
	if len(hasUnit) == 0 || len(hasUnit) == len(labels) || t.corner.unit != "" {
		return nil
	}
	stem := func(c int) string { return digits.ReplaceAllString(label.Key(labels[c]), "") }
	stems, strangers := map[string]bool{}, map[int]bool{}
	for c := range hasUnit {
		stems[stem(c)] = true
	}
	for c := range labels {
		strangers[c] = !hasUnit[c] && !stems[stem(c)]
	}
	return strangers
}

var (
	digits = regexp.MustCompile(`\d+`)
	// workDone matches what a query went through, unlike "count rows", "transactions" and "clients".
	workDone = regexp.MustCompile(`(?i)^((total|shared|heap|estimated|actual|number of) )?(rows|tuples|buffers|blocks|pages|calls|loops|queries|scans|cost)( \pL+)*$`)
)

// isConstant reports whether every variant has the same figure in an entry's case.
func (t *annotatedTable) isConstant(e entry, entries []entry) bool {
	return len(entries) <= maxVariantRows && !slices.ContainsFunc(entries, func(other entry) bool {
		return t.caseOf(other) == t.caseOf(e) && other.statistic != lex.Change && other.text != e.text
	})
}

// noteBorrowed doubts the first figure that has its unit from a case of another name.
func noteBorrowed(doc *text.Doc, entries []entry) {
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.borrows && e.statistic == "" }); at >= 0 {
		e := entries[at]
		doc.Note(e.written.Line, note.UnreadFigures.Say("In line %d of %s, %.60q has no unit, while other results have their own. It was read as %s.",
			doc.Lines[e.written.Line].Number, doc.Source, label.Title(e.labels), cmp.Or(e.kind.Unit, "a number without a direction")).
			Advise("Write its unit beside it, or one unit for all in the table's corner."))
	}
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
	fallback, strangers := t.defaultUnit(doc, entries), t.strangers(entries)
	if slices.Contains(t.unitsAbove(doc), fallback) || doc.Value != "" {
		strangers = nil
	}
	known = true
	for i := range entries {
		e := &entries[i]
		written, quantity := e.written.Unit, cmp.Or(e.quantity, t.corner.quantity)
		named := metric.OfHeading(quantity)
		// A name such as "latency" or "throughput" leaves the unit open; "reads" and "rows per s" do not.
		isTime := named.Quantity == metric.Duration
		open := isTime || named.Unit == ""
		title := e.labels[label.Case]
		if title == "" {
			title = label.Title(e.labels)
		}
		if written+e.quantity == "" && text.ContainsAny(title, " per ", "/") {
			if own := metric.OfHeading(title); own.Quantity == metric.Rate {
				e.kind = figure.KindOf(own.Unit, own)
				continue
			}
		}
		isStranger := written == "" && e.quantity == "" && strangers[t.caseOf(*e)]
		if e.aside = isStranger && (workDone.MatchString(title) || t.isConstant(*e, entries)); e.aside {
			e.kind = figure.KindOfUnit("")
			continue
		}
		e.borrows = isStranger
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
	// An average beside a percentile is of other events than that one figure.
	hasCentre := slices.ContainsFunc(entries, func(e entry) bool { return e.statistic == lex.Mean || e.statistic == lex.Median })
	for i, e := range entries {
		if e.quantity != "" && (mixed[key(e)] || hasCentre && e.isPercentile()) {
			entries[i].labels = label.Merge(e.labels, measure.Labels{quantityLabel: e.quantity})
		}
	}
}

func (e entry) isPercentile() bool { return e.kind.Meaning.Is(metric.Percentile) }
