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
			p.histogram(chart.Histogram.Compact())
		}
	}
}

// strips marks a run with o, several in one place with their number, and one that was left out with x.
func (p *printer) strips(s *doc.Strips) {
	const maxName = 24
	low, high, names := math.Inf(1), math.Inf(-1), 0
	for _, row := range s.Rows {
		if lines := wrap(row.Label, maxName); len(lines) == 1 {
			names = max(names, width(lines[0]))
		}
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
		name := wrap(row.Label, maxName)
		if len(name) > 1 {
			p.name(gap + row.Label)
			name[0] = ""
		}
		p.line(gap + pad(name[0], names, false) + " |" + string(marks) + "|")
	}
	decimals := min(unit.Decimals(high-low, 2), unit.Decimals(high, 6))
	left, right := unit.Fixed(low, decimals), unit.Fixed(high, decimals)
	p.line(strings.Repeat(" ", names+4) + left + pad(right, columns-len(left), true))
	if len(s.Hollow) > 0 {
		p.paragraph(gap, gap, "x: "+strings.Join(s.Hollow, " or "))
	}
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
	// A few variants with short names stand side by side, so that a bucket's counts share a line.
	whole := min(p.Width, 100) - len(gap) - names
	across := len(h.Series)
	if each := whole/across - len(gap); each < digits+12 || slices.ContainsFunc(h.Series, func(s doc.Counts) bool { return len(wrap(s.Name, each)) > 1 }) {
		across = 1
	}
	room := whole/across - 2*len(gap) - digits
	for beside := range slices.Chunk(h.Series, across) {
		if len(h.Series) > 1 {
			p.seriesNames(beside, len(gap)+names, digits+len(gap)+room)
		}
		for i, bucket := range h.Buckets {
			line := gap + pad(bucket, names, true)
			for _, series := range beside {
				line += gap + pad(unit.Grouped(series.Values[i]), digits, true) + gap + pad(logBar(series.Values[i], most, room), room, false)
			}
			p.line(line)
		}
	}
}

func (p *printer) seriesNames(beside []doc.Counts, indent, each int) {
	if len(beside) == 1 {
		p.paragraph("", "", beside[0].Name)
		return
	}
	line := strings.Repeat(" ", indent)
	for _, series := range beside {
		line += gap + pad(wrap(series.Name, each)[0], each, false)
	}
	p.line(line)
}

func logBar(events, most int64, room int) string {
	if events <= 0 {
		return ""
	}
	return strings.Repeat("#", 1+int(float64(room-1)*math.Log(float64(events))/math.Log(float64(most)+1e-9)))
}
