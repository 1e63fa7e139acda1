package crosstab

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// linesAbove returns up to three lines of text above the table, the nearest first.
func (t *annotatedTable) linesAbove(doc *text.Doc) (lines []string) {
	for i := t.First - 1; i >= max(0, t.First-6) && len(lines) < 3 && !doc.Lines[i].Claimed; i-- {
		if line := doc.Lines[i].Text; strings.Trim(line, " \t`") != "" && len(line) <= freeform.MaxLine {
			lines = append(lines, line)
		}
	}
	return lines
}

// throughputThenOther matches "TPS did not move, so here is the latency:", where the table is not in TPS.
var throughputThenOther = regexp.MustCompile(`(?i)\b[tq]ps\b.*\b(latency|latencies|volume|(run|execution|elapsed) ?times?|memory (use|usage))\b[^.]*$`)

// unitsAbove lists the units in the nearest line above the table that names any: "ms" for "60 seconds each, times in ms:".
func (t *annotatedTable) unitsAbove(doc *text.Doc) []string {
	for _, line := range t.linesAbove(doc) {
		units := unit.NamedIn(line)
		if len(units) == 1 && unit.IsRate(units[0]) && throughputThenOther.MatchString(line) {
			return nil
		}
		if units != nil {
			return units
		}
	}
	return nil
}

var directionHint = regexp.MustCompile(`(?i)\b(?:(higher|more|bigger|larger)|lower|less|smaller) (?:is|=) better\b`)

// applyDirectionHint reads a remark right above a table of one metric. It sets the
// direction of figures that have none, and gets a note if it goes against their unit.
//
//	Lower is better:
//	test  master  patched
//	scan  41      35         an improvement
func (t *annotatedTable) applyDirectionHint(doc *text.Doc, entries []entry) {
	lines := t.linesAbove(doc)
	if len(lines) == 0 {
		return
	}
	said := directionHint.FindAllStringSubmatch(lines[0], 2)
	kind := entries[slices.IndexFunc(entries, func(e entry) bool { return e.statistic != lex.Change })].kind
	if len(said) != 1 || slices.ContainsFunc(entries, func(e entry) bool { return e.statistic != lex.Change && e.kind.Metric != kind.Metric }) {
		return
	}
	better := measure.Lower
	if said[0][1] != "" {
		better = measure.Higher
	}
	switch {
	case slices.ContainsFunc(entries, func(e entry) bool { return e.statistic == lex.Change }):
		// The words may be about the column of changes.
	case kind.Better == measure.Neither:
		for i := range entries {
			entries[i].kind.Better = better
		}
	case kind.Better != better:
		doc.Note(t.First, note.UnknownUnit.Say("The text says %q, but the figures were read as %s, for which %s is better.", said[0][0], kind.Metric, kind.Better).
			Advise("If the text is right, gains and losses are the wrong way round; name the quantity in the table's header."))
	}
}
