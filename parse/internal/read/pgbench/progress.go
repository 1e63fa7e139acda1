package pgbench

import (
	"math"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	progressLike = regexp.MustCompile(`^progress: \d`)
	progress     = regexp.MustCompile(`^progress: ` + lex.Decimal + ` s, ` + lex.Decimal + ` tps(?:, lat (?:` + lex.Decimal + `|\S+) ms\b.*|,?)$`)
)

// earliestTimestamp is in 2001, in milliseconds. No run lasts that long, so a
// later time comes from --progress-timestamp.
const earliestTimestamp = 1e12

// interval is one progress line.
type interval struct {
	index int
	// end is in milliseconds since the start of the run or since 1970.
	end     float64
	tps     float64
	latency *float64
}

// readProgressLine reads "progress: 5.0 s, 912.4 tps, lat 8.761 ms stddev 1.204".
// A time that goes back starts the next run.
func (r *reader) readProgressLine(i int, line string) bool {
	if !progressLike.MatchString(line) {
		return false
	}
	m := progress.FindStringSubmatch(line)
	if m == nil {
		if !strings.Contains(line, " tps") && (r.open == nil || !r.adjacent) {
			return false
		}
		r.noteUnreadable(i)
		return true
	}
	next := interval{index: i, end: math.Round(lex.NewFigure(i, m[1]).Value * 1000), tps: lex.NewFigure(i, m[2]).Value}
	if latency := lex.NewFigure(i, m[3]).Value; m[3] != "" && (latency > 0 || next.tps > 0) {
		next.latency = &latency
	}
	run := r.runInProgress(i)
	if n := len(run.progress); n > 0 && next.end < run.progress[n-1].end {
		run.last = run.progress[n-1].index
		run = r.startRun(i)
	}
	run.progress = append(run.progress, next)
	run.rateLimited = run.rateLimited || strings.Contains(line, ", lag ")
	return true
}

// progressStart is when the first interval began, on the clock of the progress
// lines. A line prints only its end, so the second one gives the length: lines at
// 35 s and 40 s began at 30 s.
func (r *run) progressStart() float64 {
	first := r.progress[0].end
	switch {
	case len(r.progress) > 1:
		// Rounding to whole seconds, which -P takes, removes the jitter of reporting.
		start := first - max(1000, math.Round((r.progress[1].end-first)/1000)*1000)
		if start < 500 {
			return 0
		}
		return start
	case first >= earliestTimestamp:
		return first - 1000
	}
	return 0
}

// start is nil unless the progress lines have timestamps.
func (r *run) start() *measure.Instant {
	if len(r.progress) == 0 || r.progress[0].end < earliestTimestamp || r.progressStart() > math.MaxInt64/2000 {
		return nil
	}
	return instantAt(int64(r.progressStart()) * 1000)
}

// instantAt takes microseconds since 1970. It is nil for a year that no date can hold.
func instantAt(microseconds int64) *measure.Instant {
	if time.UnixMicro(microseconds).UTC().Year() > 9999 {
		return nil
	}
	return new(measure.Instant(microseconds))
}

func dateOf(start *measure.Instant) *string {
	if start == nil {
		return nil
	}
	return new(time.UnixMicro(int64(*start)).UTC().Format(time.RFC3339))
}

func (r *reader) timelines(run *run) []measure.Timeline {
	if len(run.progress) == 0 {
		return nil
	}
	origin := r.doc.Origin(run.progress[0].index)
	empty := func(m metric.Metric) measure.Timeline {
		return measure.Timeline{Metric: m.Name, Unit: m.Unit, Start: run.start(), Labels: measure.Labels{}, Origin: origin}
	}
	tps, latency := empty(metric.TPS), empty(metric.LatencyAvg)
	start, zero := run.progressStart(), 0.0
	if run.progress[0].end >= earliestTimestamp {
		zero = start
	}
	for _, step := range run.progress {
		point := measure.Point{Start: start - zero, End: step.end - zero, Value: &step.tps, Line: r.doc.Lines[step.index].Number}
		tps.Points = append(tps.Points, point)
		point.Value = step.latency
		latency.Points = append(latency.Points, point)
		start = step.end
	}
	return []measure.Timeline{tps, latency}
}
