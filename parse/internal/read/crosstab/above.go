package crosstab

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// linesAbove are those that may speak of the table, the nearest first.
func (l *annotated) linesAbove(doc *text.Doc) (lines []string) {
	for i := l.first - 1; i >= max(0, l.first-6) && len(lines) < 3 && !doc.Lines[i].Claimed; i-- {
		if line := doc.Lines[i].Text; strings.Trim(line, " \t`") != "" && len(line) <= maxLine {
			lines = append(lines, line)
		}
	}
	return lines
}

// pastThroughput matches a sentence that goes on from a throughput to another quantity.
var pastThroughput = regexp.MustCompile(`(?i)\b[tq]ps\b.*\b(latency|latencies|volume|(run|execution|elapsed) ?times?|memory (use|usage))\b[^.]*$`)

// unitsAbove lists those of the nearest line above the table that names any.
func (l *annotated) unitsAbove(doc *text.Doc) []string {
	for _, line := range l.linesAbove(doc) {
		if units := unit.NamedIn(line); len(units) == 1 && strings.HasSuffix(strings.ToLower(units[0]), "ps") && pastThroughput.MatchString(line) {
			return nil
		} else if units != nil {
			return units
		}
	}
	return nil
}

var direction = regexp.MustCompile(`(?i)\b(?:(higher|more|bigger|larger)|lower|less|smaller) (?:is|=) better\b`)

// heedDirection applies a "lower is better" right above a table of one metric,
// or warns that it goes against the unit.
func (l *annotated) heedDirection(doc *text.Doc, entries []entry) {
	lines := l.linesAbove(doc)
	if len(lines) == 0 {
		return
	}
	said := direction.FindAllStringSubmatch(lines[0], 2)
	kind := entries[slices.IndexFunc(entries, func(e entry) bool { return e.statistic != change })].kind
	if len(said) != 1 || slices.ContainsFunc(entries, func(e entry) bool { return e.statistic != change && e.kind.Metric != kind.Metric }) {
		return
	}
	better := measure.Lower
	if said[0][1] != "" {
		better = measure.Higher
	}
	switch {
	case slices.ContainsFunc(entries, func(e entry) bool { return e.statistic == change }):
		// The words may be about the column of changes.
	case kind.Better == measure.Neither:
		for i := range entries {
			entries[i].kind.Better = better
		}
	case kind.Better != better:
		doc.Note(l.first, note.UnknownUnit.Say("The text says %q, but the figures were read as %s, for which %s is better.", said[0][0], kind.Metric, kind.Better).
			Advise("If the text is right, gains and losses are the wrong way round; name the quantity in the table's header."))
	}
}
