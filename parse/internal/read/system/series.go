// Package system reads what iostat and vmstat of Linux print, as the ticks and gauges of a block.Watch.
package system

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// series is the reports of one monitor, as they stand in the file.
type series struct {
	stream *text.Stream
	// program names the format, and timeFlag is how it is told to print times.
	program, timeFlag string
	reports           []report
	// gauges have a value for each report, up to the last that had one.
	gauges []*block.Gauge
	// lastLine is the number of the last line that was claimed, and damaged those of the rows that could not be read.
	lastLine int
	damaged  []int
}

type report struct {
	stamp stamp
	line  int
	// opens marks the first report of an invocation, which is usually an average since boot.
	opens bool
}

// eachLine has read see the words of every line. A line that is only a time is not shown by
// itself, but with the next, and is claimed if read says that it has used it.
func (s *series) eachLine(read func(line *text.Line, words []string, above stamp) (usedAbove bool)) error {
	var held []text.Line
	var above stamp
	var words []string
	for !s.stream.Ended {
		doc, err := s.stream.Next(nil)
		if err != nil {
			return err
		}
		for i := range doc.Lines {
			line := &doc.Lines[i]
			words = slices.AppendSeq(words[:0], strings.FieldsSeq(line.Text))
			if doc.CutShort && i == len(doc.Lines)-1 && (len(words) == 0 || endsEarly(doc.Lines)) {
				if len(words) > 0 {
					s.damaged = append(s.damaged, line.Number)
				}
				break // read would take an empty line for the end of a table
			}
			if alone := stampOf(words); alone.exists() {
				s.stream.Release(held...)
				held, above = append(held[:0], *line), alone
				continue
			}
			usedAbove := read(line, words, above)
			if line.Claimed {
				s.lastLine = line.Number
			}
			if len(held) > 0 {
				held[0].Claimed = usedAbove
			}
			s.stream.Release(append(held, *line)...)
			held, above = held[:0], stamp{}
		}
	}
	s.stream.Release(held...)
	return nil
}

// endsEarly reports whether the last line, which has no line end, is a row that stops short of the one above it.
func endsEarly(lines []text.Line) bool {
	if len(lines) < 2 {
		return false
	}
	last, above := lines[len(lines)-1].Text, lines[len(lines)-2]
	return above.Claimed && len(last) < len(strings.TrimRight(above.Text, " ")) && !strings.ContainsAny(last, "=(") && strings.Contains(last, "  ")
}

// add begins the next report.
func (s *series) add(r report) { s.reports = append(s.reports, r) }

func (s *series) newGauge(m metric.Metric, device string) *block.Gauge {
	g := &block.Gauge{Metric: m, Device: strings.Clone(device)}
	s.gauges = append(s.gauges, g)
	return g
}

// set gives a gauge its value in the latest report.
func (s *series) set(g *block.Gauge, value float64) {
	s.fill(g)
	g.Values[len(s.reports)-1] = value
}

func (s *series) fill(g *block.Gauge) {
	for len(g.Values) < len(s.reports) {
		g.Values = append(g.Values, math.NaN())
	}
}

// moments returns the time of each report, which is zero if it has none.
func (s *series) moments() (moments []lex.Moment, dayInDoubt bool) {
	return settleOrder(group.Map(s.reports, func(r report) stamp { return r.stamp }))
}

// usualStep is the median time from one report to the next of the same invocation, or 0.
func (s *series) usualStep(moments []lex.Moment) time.Duration {
	var steps []time.Duration
	for i := 1; i < len(moments); i++ {
		if !s.reports[i].opens && !moments[i].IsZero() && !moments[i-1].IsZero() {
			steps = append(steps, moments[i].Sub(moments[i-1].Time))
		}
	}
	if len(steps) == 0 {
		return 0
	}
	slices.Sort(steps)
	return steps[len(steps)/2]
}

// block makes the ticks. began gives the start of an invocation's first report, if that covers one interval like any other.
func (s *series) block(began func(report int, moments []lex.Moment) lex.Moment) *block.Block {
	if len(s.reports) == 0 {
		return nil
	}
	moments, inDoubt := s.moments()
	ticks := tickList{}
	for i, r := range s.reports {
		switch {
		case r.opens:
			if from := began(i, moments); !from.IsZero() {
				ticks.add(i, block.Tick{From: from, At: moments[i], Line: r.line})
			}
		default:
			ticks.add(i, block.Tick{From: moments[i-1], At: moments[i], Line: r.line})
		}
	}
	b := &block.Block{Kind: block.Witness, Format: s.program, FirstLine: s.reports[0].line, LastLine: s.lastLine, Watch: &block.Watch{}}
	switch {
	case len(ticks.kept)+len(ticks.untimed)+len(ticks.early) == 0:
		s.stream.Note(b.FirstLine, note.UnusableSamples.Say("Each report is the first of its %s, and so an average since boot.", s.program).
			Advise("Leave one "+s.program+" running: "+s.program+" "+s.timeFlag+" 1."))
		return nil
	case ticks.crowded > len(ticks.kept):
		s.stream.Note(ticks.early[0], note.UnusableSamples.Say("Most reports have the time of the one before, so the times are not those of the reports.").
			Advise("A pipe may have held them back. Let "+s.program+" print the times: "+s.program+" "+s.timeFlag+" 1."))
		return nil
	case len(ticks.kept) == 0:
		s.noteUntimed()
		b.Content = unit.Plural(len(s.reports), "report") + " without times"
		return b
	}
	s.noteLeftOut(ticks.untimed, "for lack of a time, or of the time before")
	s.noteLeftOut(ticks.early, "whose time is not after that of the report before")
	if len(s.damaged) > 0 {
		s.stream.Note(s.damaged[0], note.SamplesLeftOut.Say("%s of %s could not be read.", unit.Plural(len(s.damaged), "row"), s.program))
	}
	b.Watch = &block.Watch{First: ticks.kept[0].From, Last: ticks.kept[len(ticks.kept)-1].At, DayInDoubt: inDoubt, Ticks: ticks.kept}
	b.Watch.Gauges, b.Content = s.gaugesAt(ticks.reports), unit.Plural(len(ticks.kept), "report")
	return b
}

// gaugesAt keeps the values of some reports, and the gauges that have any.
func (s *series) gaugesAt(reports []int) []block.Gauge {
	var gauges []block.Gauge
	for _, g := range s.gauges {
		s.fill(g)
		for to, from := range reports {
			g.Values[to] = g.Values[from]
		}
		if g.Values = g.Values[:len(reports)]; slices.ContainsFunc(g.Values, func(v float64) bool { return !math.IsNaN(v) }) {
			gauges = append(gauges, *g)
		}
	}
	return gauges
}

func (s *series) noteUntimed() {
	if at := slices.IndexFunc(s.reports, func(r report) bool { return r.stamp.partial }); at >= 0 {
		s.stream.Note(s.reports[at].line, note.UnusableSamples.Say("The times of %s lack the year or the date.", s.program).
			Advise("Use "+s.program+" "+s.timeFlag+", or ts '%F %T'."))
	}
}

func (s *series) noteLeftOut(lines []int, why string) {
	if len(lines) > 0 {
		s.stream.Note(lines[0], note.SamplesLeftOut.Say("This leaves out %s of %s, %s.", unit.Plural(len(lines), "report"), s.program, why))
	}
}

// tickList keeps the ticks that ascend in time, and the lines of the others.
type tickList struct {
	kept []block.Tick
	// reports has the index of each tick's report.
	reports        []int
	untimed, early []int
	// crowded counts the early ones that have the very time of the report before.
	crowded int
}

func (l *tickList) add(report int, t block.Tick) {
	switch {
	case t.From.IsZero() || t.At.IsZero():
		l.untimed = append(l.untimed, t.Line)
	case t.At.Equal(t.From.Time):
		l.early, l.crowded = append(l.early, t.Line), l.crowded+1
	case t.At.Before(t.From.Time) || len(l.kept) > 0 && t.From.Before(l.kept[len(l.kept)-1].At.Time):
		l.early = append(l.early, t.Line)
	default:
		l.kept, l.reports = append(l.kept, t), append(l.reports, report)
	}
}

// figureOf reads a figure of a monitor, which has either decimal mark and no sign, grouping or exponent.
func figureOf(word string) (float64, bool) {
	if !lex.StartsWithDigit(word) || len(word) > 24 || strings.ContainsAny(word, "eExX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	return value, err == nil
}
