package runtable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// valueColumn turns the cells of one value column into samples.
type valueColumn struct {
	*column
	template block.Sample
	// timeUnit is that of the column's bare numbers, if it is known.
	timeUnit string
	// units is the column that gives the unit row by row, if there is one.
	units *column

	missing, empty, negative, unitless tally
	// negatives has the first few different cells that are below zero.
	negatives []string
}

// tally counts cells, and remembers the first line.
type tally struct{ count, line int }

func (t *tally) add(line int) {
	t.count++
	if t.count == 1 || line < t.line {
		t.line = line
	}
}

// repeatSuffix ends the names of columns that are repeats of one measurement: time_run1, time_run2.
var repeatSuffix = regexp.MustCompile(`_(` + lex.RunWords + `)_?\d+$`)

// valueColumns gives each value its direction and its role. Unless --value named
// them, they are weighed against each other: beside tps, a mean latency is a detail.
func (s *sheet) valueColumns() []*valueColumn {
	all := group.Map(s.withRole(valueRole), s.valueColumnOf)
	measured := group.Map(all, func(v *valueColumn) metric.Metric { return v.Metric })
	for _, v := range all {
		if len(s.values) == 0 {
			v.template.Role = v.RoleAmong(measured)
			v.template.Metric = repeatSuffix.ReplaceAllString(v.name, "")
		}
		// A bare --better is for the values whose names say nothing, unless there is only one.
		if v.template.Better == measure.Neither || len(all) == 1 {
			v.template.Better = cmp.Or(s.better[""], v.template.Better)
		}
		v.template.Better = cmp.Or(s.better[v.name], v.template.Better)
	}
	return all
}

// valueColumnOf finds a column's unit: in --value time:s, in its name as in
// "time_us", in its cells as in "12.5 ms", or in a column of units.
func (s *sheet) valueColumnOf(c *column) *valueColumn {
	v, given := &valueColumn{column: c}, s.units[c.name]
	known := c.In(given)
	switch {
	case unit.IsTime(cmp.Or(given, c.Spelled)):
		v.timeUnit = cmp.Or(given, c.Spelled)
	case given != "":
		known.Unit = given
	case known.Unit == unit.Milliseconds || s.mostly(c, hasTimeUnit):
		known, v.units = known.In(unit.Milliseconds), s.unitColumn(c)
	}
	v.template = block.Sample{Traits: block.Traits{Metric: c.name, Unit: known.Unit, Better: known.Better(), Role: measure.Primary}}
	return v
}

// unitColumn finds the column that holds the units of a duration.
func (s *sheet) unitColumn(of *column) *column {
	for _, name := range []string{of.name + "_unit", "time_unit", "unit", "units"} {
		if c := s.column(name); c != nil && s.mostly(c, unit.IsTime) {
			return c
		}
	}
	return nil
}

func hasTimeUnit(cell string) bool {
	n, ok := readNumber(cell, '.')
	return ok && unit.IsTime(n.unit)
}

// sample reads a row's cell; there is none for an empty one.
func (v *valueColumn) sample(s *sheet, row int) (sample block.Sample, present bool, err error) {
	cell, line := s.cell(row, v.column), s.rows[row].LineOf(v.index)
	n, ok := s.number(v.column, cell)
	sample = v.template
	sample.Origin, sample.Text = s.doc.Origin(line), n.written
	isDuration := sample.Unit == unit.Milliseconds
	switch failed := s.hasFailed(row); {
	case failed && (!ok || n.Value < 0):
		sample.Excluded, sample.Bounds = sets.Failed, &measure.Bounds{}
		return sample, true, nil
	case failed:
		sample.Excluded = sets.Failed
	case s.isMissing(v.column, cell):
		v.missing.add(line)
		sample.Excluded = sets.Missing
		if ok {
			sample.Value = n.Value
		} else {
			sample.Bounds = &measure.Bounds{} // a word has no value, not even 0
		}
		return sample, true, nil
	case table.IsNull(cell):
		v.empty.add(line)
		return sample, false, nil
	case !ok || n.unit != "" && isDuration != unit.IsTime(n.unit), unit.IsRate(n.unit) && (v.Quantity != metric.Rate || sample.Unit != "" && !strings.EqualFold(unit.Parse(n.unit).Base, sample.Unit)):
		return sample, false, s.notNumberError(row, v.column)
	case n.Value < 0 && (isDuration || v.Quantity == metric.Rate):
		v.negative.add(line)
		if len(v.negatives) <= missingWords && !slices.Contains(v.negatives, n.Plain) {
			v.negatives = append(v.negatives, n.Plain)
		}
	}
	sample.Value = n.Value
	if v.computed == nil {
		sample.Resolution = lex.Step(n.Plain)
	}
	if v.units != nil && n.unit == "" {
		n.unit = s.cell(row, v.units)
		if !unit.IsTime(n.unit) {
			return sample, false, s.doc.At(line, fmt.Errorf("%.40q in column %s is no unit of time; write one such as ms or s", n.unit, v.units.name))
		}
	}
	if written := cmp.Or(n.unit, v.timeUnit); unit.IsTime(written) {
		sample.Value, _ = unit.ToMilliseconds(sample.Value, written)
		sample.Resolution, _ = unit.ToMilliseconds(sample.Resolution, written)
	} else if isDuration {
		v.unitless.add(line)
	}
	return sample, true, nil
}

func (s *sheet) noteValues(values []*valueColumn) {
	var missing tally
	var counts []string
	for _, v := range values {
		v.noteDoubts(s)
		if v.missing.count > 0 {
			missing.add(v.missing.line)
			counts = append(counts, fmt.Sprintf("%s of %s", unit.Plural(v.missing.count, "value"), v.name))
		}
	}
	if counts != nil {
		s.doc.Note(missing.line, note.MissingValues.Say("Marked as missing, and left out of the statistics: %s.", strings.Join(counts, ", ")).
			Advise("If they are timeouts, the slowest runs are the ones left out, and their variant looks better than it is."))
	}
}

func (v *valueColumn) noteDoubts(s *sheet) {
	raise := func(line int, draft note.Draft) { s.doc.Note(line, draft.About(v.name, nil)) }
	if v.empty.count > 0 {
		raise(v.empty.line, note.EmptyValues.Say("%s is empty in %s, which gave no value.", v.name, unit.Plural(v.empty.count, "row")))
	}
	if v.negative.count > 0 {
		advice := "Correct them."
		if len(v.negatives) <= missingWords {
			advice = fmt.Sprintf("If such a number marks a timeout, pass %s.", missingFlags(v.negatives))
		}
		raise(v.negative.line, note.NegativeValues.Say("%s is negative in %s, which no run can have measured.", v.name, unit.Plural(v.negative.count, "row")).
			Advise(advice))
	}
	if v.unitless.count > 0 {
		advice := fmt.Sprintf("For another, such as s or us, pass --value %s:<UNIT>", v.name)
		if len(s.withRole(valueRole)) > 1 {
			advice += ", and a --value for each other column that is to count"
		}
		raise(s.first, note.UnitAssumed.Say("Nothing gives the unit of %s, so it was read as milliseconds.", v.name).Advise(advice+"."))
	}
	if v.template.Better == measure.Neither && v.template.Role == measure.Primary {
		raise(s.first, note.DirectionUnknown.Say("The name %s does not tell whether more is better, so a change is neither a gain nor a loss.", v.name).
			Advise(fmt.Sprintf("Pass --better %s=higher or --better %[1]s=lower.", v.name)))
	}
}
