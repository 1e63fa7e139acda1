package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

var summaryWord = wholeName(`(?:grand_)?totals?|sum|` + lex.StatisticWords())

// makeBlock makes the samples of all rows.
func (s *sheet) makeBlock() (b block.Block, err error) {
	values := s.valueColumns()
	b = block.Block{FirstLine: s.doc.Lines[s.first].Number, LastLine: s.doc.Lines[s.last].Number, Loose: s.isLoose(values), Derived: s.setAside()}
	if err = s.addSamples(&b, values); err != nil {
		return b, err
	}
	if b.Samples.Len() == 0 {
		return b, s.doc.At(s.first, fmt.Errorf("no row has a value in %s", values[0].name))
	}
	s.noteValues(values)
	s.noteFailures()
	b.Content = fmt.Sprintf("%s of %s", unit.Plural(len(s.rows), "row"), strings.Join(namesOf(s.withRole(valueRole)), ", "))
	return b, nil
}

// eachSample goes through the cells of the values in the order of the runs. The samples lack their labels, and are reused.
func (s *sheet) eachSample(values []*valueColumn, take func(row int, sample *block.Sample)) (err error) {
	clock, commit := s.firstOfKind(moment), s.commitColumn()
	var sample block.Sample
	var dates *encoded
	if clock != nil {
		dates = s.encode(clock)
	}
	for _, row := range s.runOrder() {
		for _, v := range values {
			present := false
			if sample, present, err = v.sample(s, row); err != nil {
				return err
			} else if !present {
				continue
			}
			if dates != nil {
				sample.When = dates.cells[dates.ofRow[row]]
			}
			if commit != nil && !table.IsNull(s.cell(row, commit)) {
				sample.Commit = s.cell(row, commit)
			}
			take(row, &sample)
		}
	}
	return nil
}

// setAside lists for the ledger the times and throughputs of which the table's own notes say that they are no runs.
func (s *sheet) setAside() []block.Derived {
	var all []block.Derived
	for at, row := range slices.Concat(s.summaries, s.rows[:min(len(s.rows), block.MostPastedRows)]) {
		for _, c := range s.columns {
			if c.computed != nil || at >= len(s.summaries) && (c.role == valueRole || c.role == factorRole || c.kind == identifier) {
				continue
			}
			if digits, word := cutUnit(row.Cells[c.index]); word != "" {
				all = append(all, block.Derived{Line: s.doc.Lines[row.LineOf(c.index)].Number, Text: digits})
			}
		}
	}
	return all
}

// dropSummaries takes out the rows that sum up others, since they are no runs.
//
//	run  tps
//	1    5120.4
//	2    5098.2
//	avg  5109.3  left out, with a note
func (s *sheet) dropSummaries() {
	run := slices.IndexFunc(s.columns, func(c *column) bool { return c.kind == repeat })
	lastLine := s.rows[len(s.rows)-1].Line
	var dropped tally
	sums := func(row table.Row) bool {
		return run >= 0 && !table.HoldsNumber(row.Cells[run]) && summaryWord.MatchString(lex.Identifier(row.Cells[run])) ||
			row.Line == lastLine && s.isTotal(row)
	}
	for _, row := range group.Filter(s.rows, sums) {
		dropped.add(row.Line)
		s.summaries = append(s.summaries, row)
	}
	if dropped.count == 0 || dropped.count == len(s.rows) {
		return
	}
	s.rows = slices.DeleteFunc(slices.Clone(s.rows), sums)
	s.doc.Note(dropped.line, note.SummaryRows.Say("Rows that sum up others are not runs; %s left out.", unit.Plural(dropped.count, "row")))
}

// isTotal reports whether the last row sums up the table: it begins with "total", or
// with a word such as "sum" and has an empty cell. A case named "sum" fills all its cells.
func (s *sheet) isTotal(last table.Row) bool {
	word := lex.Identifier(last.Cells[0])
	return summaryWord.MatchString(word) && (strings.Contains(word, "total") || slices.Contains(last.Cells, "")) &&
		!slices.ContainsFunc(s.rows[:len(s.rows)-1], func(row table.Row) bool { return row.Cells[0] == last.Cells[0] })
}

// runOrder lists the rows by their run's number, else by their time, else as they stand.
func (s *sheet) runOrder() []int {
	order, by := group.Indexes(len(s.rows)), s.withRole(orderRole)
	for _, c := range slices.Backward(by) {
		cells := s.distinct(c)
		order = s.encode(c).sort(order, func(x, y int) int { return label.Compare(cells[x], cells[y]) })
	}
	if clock := s.firstOfKind(moment); clock != nil && len(by) == 0 {
		if times := timesOf(s.distinct(clock)); times != nil {
			return s.encode(clock).sort(order, func(x, y int) int { return cmp.Compare(times[x], times[y]) })
		}
	}
	return order
}

// timesOf is nil if a cell has no moment that is beyond doubt.
func timesOf(cells []string) []int64 {
	times := make([]int64, len(cells))
	for i, cell := range cells {
		when, ok := lex.ParseDate(cell, lex.UnknownOrder)
		if !ok {
			return nil
		}
		times[i] = when.UnixMicro()
	}
	return times
}

// labelRows returns the different labels, and which of them each row has. To save memory in long tables, equal cells share one string.
func (s *sheet) labelRows(factors []*column) (made []measure.Labels, kinds []int32) {
	spelled, cells := group.Map(factors, s.labelValues), group.Map(factors, s.encode)
	kinds, firsts := s.kindsOfRows(factors)
	const mostShared = 20_000 // with other files, such as those of other nights
	made = make([]measure.Labels, len(firsts))
	group.InParts(len(made), func(from, to int) {
		draft := make(label.Draft, len(factors))
		for kind := from; kind < to; kind++ {
			for i, c := range factors {
				draft[i].Name, draft[i].Value = c.name, spelled[i][cells[i].ofRow[firsts[kind]]]
			}
			if len(made) <= mostShared {
				made[kind] = s.doc.Labels.Finish(draft)
			} else {
				made[kind] = draft.Labels()
			}
		}
	})
	return made, kinds
}

// labelValues has the label for each different cell of a factor. That is the cell as it is
// written, except that in a column of numbers "10,000" becomes "10000".
func (s *sheet) labelValues(c *column) []string {
	cells := s.distinct(c)
	spelled, plain, numeric := make([]string, len(cells)), make([]string, len(cells)), true
	for i, cell := range cells {
		if table.IsNull(cell) || strings.HasPrefix(cell, missingMark) {
			continue
		}
		if spelled[i] = cell; numeric {
			n, ok := s.number(c, cell)
			plain[i], numeric = n.Plain, ok && n.unit == ""
		}
	}
	if s.noteSimilarLabels(c, spelled); numeric {
		return plain
	}
	return spelled
}

// noteSimilarLabels warns of a factor's values that may be one, such as "Master" and "master".
func (s *sheet) noteSimilarLabels(c *column, spelled []string) {
	fold := func(cell string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSuffix(cell, "."))) }
	if !slices.ContainsFunc(spelled, func(cell string) bool { return fold(cell) != cell }) {
		return
	}
	first := map[string]string{}
	for _, cell := range slices.Sorted(slices.Values(spelled)) {
		folded := fold(cell)
		if twin := first[folded]; twin != "" {
			s.doc.Note(s.first, note.SimilarLabels.Say("The column %s has both %+.40q and %+.40q, and their rows were kept apart.", c.name, twin, cell))
			return
		}
		first[folded] = cell
	}
}
