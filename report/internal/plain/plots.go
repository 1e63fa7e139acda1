package plain

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// charts draws those charts that text can show.
func (p *printer) charts(charts []doc.Chart) {
	drawn := 0
	for _, chart := range charts {
		if chart.Strips == nil && chart.Histogram == nil && (chart.Lines == nil || len(chart.Lines.Categories) == 0) {
			continue
		}
		if drawn++; drawn > 1 {
			p.line("")
		}
		p.paragraph("", "", chart.Title+":")
		switch {
		case chart.Strips != nil:
			p.strips(chart.Strips)
		case chart.Lines != nil:
			p.history(chart.Lines)
		default:
			p.histogram(chart.Histogram)
		}
	}
}

// strips marks a run with o, several in one place with their number, and one that was left out with x.
func (p *printer) strips(s *doc.Strips) {
	const maxName = 20
	low, high, names := math.Inf(1), math.Inf(-1), 0
	for _, row := range s.Rows {
		names = max(names, width(wrap(row.Label, maxName)[0]))
		for _, run := range row.Runs {
			low, high = min(low, run.Value), max(high, run.Value)
		}
	}
	columns := min(p.Width, 100) - names - 5
	for _, row := range s.Rows {
		marks := []byte(strings.Repeat(" ", columns))
		counts := make([]int, columns)
		for _, run := range row.Runs {
			at := columns / 2
			if position := (run.Value - low) / (high - low); position >= 0 && position <= 1 {
				at = int(math.Round(position * float64(columns-1)))
			}
			if !run.Hollow {
				counts[at]++
			}
			marks[at] = "xo23456789#"[min(counts[at], 10)]
		}
		for i, line := range wrap(row.Label, maxName) {
			if i == 0 {
				line = pad(line, names, false) + " |" + string(marks) + "|"
			}
			p.line("  " + line)
		}
	}
	decimals := min(unit.Decimals(high-low, 2), unit.Decimals(high, 6))
	left, right := unit.Fixed(low, decimals), unit.Fixed(high, decimals)
	p.line(strings.Repeat(" ", names+4) + left + pad(right, columns-len(left), true))
}

func (p *printer) histogram(h *doc.Histogram) {
	names, most := 0, int64(1)
	for _, bucket := range h.Buckets {
		names = max(names, len(bucket))
	}
	for _, series := range h.Series {
		most = max(most, slices.Max(series.Values))
	}
	digits := len(unit.Grouped(most))
	room := min(p.Width, 100) - names - digits - 6
	for _, series := range h.Series {
		if len(h.Series) > 1 {
			p.paragraph("", "", series.Name)
		}
		for i, events := range series.Values {
			length := 0
			if events > 0 {
				length = 1 + int(float64(room-1)*math.Log(float64(events))/math.Log(float64(most)+1e-9))
			}
			p.line(gap + pad(h.Buckets[i], names, true) + gap + pad(unit.Grouped(events), digits, true) + gap + strings.Repeat("#", length))
		}
	}
}
