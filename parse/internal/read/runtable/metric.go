package runtable

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// difference matches names such as time_saved and tps_drop, which do not go the way of their quantity.
var difference = regexp.MustCompile(`(^|_)(saved|savings?|gain(ed)?|drop|loss|lost|reduction|improvement|diff|delta)(_|$)`)

// metric turns the cells of one value column into samples.
type metric struct {
	*column
	template block.Sample
	// timeUnit is that of the column's bare numbers, if it is known.
	timeUnit string
	// units is the column that gives the unit row by row, if there is one.
	units *column

	missing, empty, negative, unitless tally
}

// tally counts cells, and remembers the first line.
type tally struct{ count, line int }

func (t *tally) add(line int) {
	if t.count++; t.count == 1 || line < t.line {
		t.line = line
	}
}

func (s *sheet) metricOf(c *column) *metric {
	m := &metric{column: c, template: block.Sample{Metric: c.name, Better: measure.Neither, Role: s.weightOf(c)}}
	t, given := &m.template, s.units[c.name]
	written := cmp.Or(given, c.unit)
	switch {
	case figure.IsTime(written) || given == "" && (c.kind == duration || s.mostly(c, hasTimeUnit)):
		t.Unit, t.Better, m.timeUnit = unit.Milliseconds, measure.Lower, written
		if written == "" {
			m.units = s.unitColumn(c)
		}
	case given != "":
		if t.Unit = given; c.kind == rate || meaningOf(given).kind == rate || strings.HasSuffix(given, "/s") {
			t.Better = measure.Higher
		}
	case c.kind == rate:
		t.Unit, t.Better = rateUnit(c.unit), measure.Higher
	case c.kind == counter:
		if t.Unit = unit.Count; strings.HasSuffix(c.name, "bytes") {
			t.Unit = unit.Bytes
		}
		if !strings.Contains(c.name, "hit") {
			t.Better = measure.Lower
		}
	}
	if c.spread && c.kind == rate && !strings.Contains(c.name, "min") && !strings.Contains(c.name, "max") {
		t.Better = measure.Lower
	}
	if difference.MatchString(c.name) {
		t.Better = measure.Neither
	}
	t.Better = cmp.Or(s.better[c.name], t.Better)
	// A bare --better is for the values whose names say nothing, unless there is only one.
	if all := s.better[""]; all != "" && s.better[c.name] == "" && (t.Better == measure.Neither || len(s.withRole(valueRole)) == 1) {
		t.Better = all
	}
	return m
}

// unitColumn finds the column that holds the units of a duration.
func (s *sheet) unitColumn(of *column) *column {
	for _, name := range []string{of.name + "_unit", "time_unit", "unit", "units"} {
		if c := s.column(name); c != nil && s.mostly(c, figure.IsTime) {
			return c
		}
	}
	return nil
}

func hasTimeUnit(cell string) bool {
	n, ok := readNumber(cell, '.')
	return ok && n.unit != ""
}

func rateUnit(word string) string {
	if word == "throughput" || word == "bandwidth" {
		return ""
	}
	return strings.ReplaceAll(strings.Replace(word, "per_", "1_", 1), "_", "/")
}

// weightOf keeps what only accompanies the result out of the headline.
func (s *sheet) weightOf(c *column) measure.Role {
	accompanies := func(c *column) bool {
		return c.spread || c.kind == counter || (c.latency || strings.HasPrefix(c.name, "duration") && runLength.MatchString(c.name)) && s.hasRate()
	}
	if len(s.values) == 0 && accompanies(c) {
		for _, other := range s.withRole(valueRole) {
			if !accompanies(other) {
				return measure.Detail
			}
		}
	}
	return measure.Primary
}

// sample reads a row's cell; there is none for an empty one.
func (m *metric) sample(s *sheet, row int) (sample block.Sample, present bool, err error) {
	cell, line := s.cell(row, m.column), s.rows[row].LineOf(m.index)
	n, ok := s.number(m.column, cell)
	sample = m.template
	sample.Origin = s.doc.Origin(line)
	isDuration := sample.Unit == unit.Milliseconds
	switch {
	case s.isMissing(m.column, cell):
		m.missing.add(line)
		if sample.Excluded = "missing"; ok {
			sample.Value = n.value
		} else {
			sample.Bounds = &measure.Bounds{} // a word has no value, not even 0
		}
		return sample, true, nil
	case table.IsNull(cell):
		m.empty.add(line)
		return sample, false, nil
	case !ok || n.unit != "" && !isDuration:
		return sample, false, s.notNumber(row, m.column)
	case n.value < 0 && (isDuration || m.kind == rate):
		m.negative.add(line)
	}
	if sample.Value = n.value; m.computed == nil {
		sample.Resolution = n.resolution()
	}
	if m.units != nil && n.unit == "" {
		if n.unit = s.cell(row, m.units); !figure.IsTime(n.unit) {
			return sample, false, s.doc.At(line, fmt.Errorf("%.40q in column %s is no unit of time; write one such as ms or s", n.unit, m.units.name))
		}
	}
	if written := cmp.Or(n.unit, m.timeUnit); written != "" {
		sample.Value, _ = unit.ToMilliseconds(sample.Value, written)
		sample.Resolution, _ = unit.ToMilliseconds(sample.Resolution, written)
	} else if isDuration {
		m.unitless.add(line)
	}
	return sample, true, nil
}

func (s *sheet) noteMetrics(metrics []*metric) {
	var missing tally
	var counts []string
	for _, m := range metrics {
		m.note(s)
		if m.missing.count > 0 {
			missing.add(m.missing.line)
			counts = append(counts, fmt.Sprintf("%s of %s", unit.Plural(m.missing.count, "value"), m.name))
		}
	}
	if counts != nil {
		s.doc.Note(missing.line, measure.Note{
			Code: "missing-values", Severity: measure.Warning,
			Message: "Marked as missing, and left out of the statistics: " + strings.Join(counts, ", ") + ".",
			Advice:  "If they are timeouts, the slowest runs are the ones left out, and their variant looks better than it is.",
		})
	}
}

func (m *metric) note(s *sheet) {
	note := func(line int, code string, severity measure.Severity, message, advice string) {
		s.doc.Note(line, measure.Note{Code: code, Severity: severity, Message: message, Advice: advice, Metric: m.name})
	}
	if m.empty.count > 0 {
		note(m.empty.line, "empty-values", measure.Warning,
			fmt.Sprintf("%s is empty in %s, which gave no value.", m.name, unit.Plural(m.empty.count, "row")),
			"If those runs failed, the rest may look better than they are.")
	}
	if m.negative.count > 0 {
		note(m.negative.line, "negative-values", measure.Warning,
			fmt.Sprintf("%s is negative in %s, which no run can have measured.", m.name, unit.Plural(m.negative.count, "row")),
			"If such a number marks a timeout, name it with --missing, as in --missing -1.")
	}
	if m.unitless.count > 0 {
		note(s.first, "unit-assumed", measure.Info,
			fmt.Sprintf("Nothing gives the unit of %s, so it was read as milliseconds.", m.name),
			fmt.Sprintf("For another, pass --value NAME:UNIT, as in --value %s:s.", m.name))
	}
	if m.template.Better == measure.Neither && m.template.Role == measure.Primary {
		note(s.first, "direction-unknown", measure.Warning,
			fmt.Sprintf("The name %s does not tell whether more is better, so a change is neither a gain nor a loss.", m.name),
			fmt.Sprintf("Pass --better %s=higher or --better %[1]s=lower.", m.name))
	}
}
