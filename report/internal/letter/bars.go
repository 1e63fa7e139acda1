package letter

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/chart"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const (
	maxIntervals = 12
	marginBand   = "#e4e8ec"
)

// stripe is a stretch of a bar, in whole percent of its width. Later stripes cover earlier ones.
type stripe struct {
	from, to int
	colour   string
}

func (b *body) chart(c doc.Chart) {
	b.caption(c.Title)
	if c.Intervals != nil {
		b.aside(b.intervals(c.Intervals))
	} else {
		b.aside(b.histogram(c.Histogram.Compact()))
	}
}

// openBars starts a table with columns of these percentages. A fixed table takes them from its first row, so that is an empty one.
func (b *body) openBars(percents ...int) {
	b.printf(`<table width="100%%" cellpadding="2" cellspacing="0" border="0" style="%s;%s;font-size:12px"><tr>`, fixed, font)
	for _, percent := range percents {
		b.printf(`<td width="%d%%" style="padding:0"></td>`, percent)
	}
	b.printf(`</tr>`)
}

// shareFor is the percentage of a phone's width that holds each of the texts on a line, up to a limit.
func shareFor(texts []string, most int) int {
	widest := 0
	for _, text := range texts {
		widest = max(widest, textWidth(text))
	}
	return min(most, 100*(widest+padding)/phoneWidth+1)
}

// bar draws stripes as a row of cells, one for each change of colour.
func (b *body) bar(stripes ...stripe) {
	var colours [100]string
	for _, s := range stripes {
		for i := min(s.from, 99); i < min(max(s.to, s.from+1), 100); i++ {
			colours[i] = ` bgcolor="` + s.colour + `"`
		}
	}
	b.printf(`<td>%s style="table-layout:fixed;font-size:1px;line-height:12px"><tr>`, layout)
	for start, end := 0, 1; start < len(colours); end++ {
		if end == len(colours) || colours[end] != colours[start] {
			b.printf(`<td width="%d%%"%s>&nbsp;</td>`, end-start, colours[start])
			start = end
		}
	}
	b.printf(`</tr></table></td>`)
}

// intervals returns the sentence that stands in for an axis.
func (b *body) intervals(c *doc.Intervals) string {
	rows := c.Rows[:min(len(c.Rows), maxIntervals)]
	low, high := 1.5*c.MarginLow, 1.5*c.MarginHigh
	ends := func(row doc.Interval) (float64, float64) {
		if row.Low == nil {
			return row.Change, row.Change
		}
		return *row.Low, *row.High
	}
	for _, row := range rows {
		from, to := ends(row)
		low, high = min(low, from), max(high, to)
	}
	at := func(percent float64) int { return int(math.Round(100 * (percent - low) / (high - low))) }
	labels := group.Map(rows, func(row doc.Interval) string { return row.Label })
	labelsAbove := slices.ContainsFunc(labels, isLongName)
	beside, result := shareFor(labels, 33), 25
	if labelsAbove {
		b.openBars(100-result, result)
	} else {
		b.openBars(beside, 100-beside-result, result)
	}
	for _, row := range rows {
		strong, _ := inkOf(row.Tone)
		from, to := ends(row)
		if labelsAbove {
			b.printf(`<tr><td colspan="2">%s</td></tr><tr>`, escape(row.Label))
		} else {
			b.printf(`<tr><td>%s</td>`, escape(row.Label))
		}
		b.bar(stripe{at(c.MarginLow), at(c.MarginHigh), marginBand}, stripe{at(from), at(to), strong}, stripe{at(0), at(0), "#1f2328"})
		b.printf(`<td align="right" style="color:%s">%s<br>%s</td></tr>`, strong, unit.Change(row.Change), escape(row.Verdict))
	}
	b.printf(`</table>`)
	legend := "Each bar is a " + c.Name + ", on a scale from " + unit.Change(low) + " to " + unit.Change(high) + ". The black tick is zero, and the grey band the margin."
	if len(c.Rows) > len(rows) {
		legend += " Only the first " + unit.Plural(len(rows), "row") + " are drawn."
	}
	return legend
}

// seriesNames returns what stands beside each series' bars. Long names become letters, which the legend explains.
func seriesNames(all []doc.Counts) (names []string, legend string) {
	const longest = 70
	names = group.Map(all, func(series doc.Counts) string { return series.Name })
	if len(all) < 2 {
		return make([]string, len(all)), ""
	}
	if !slices.ContainsFunc(names, func(name string) bool { return textWidth(name) > longest }) {
		return names, ""
	}
	var entries []string
	for i, name := range names {
		names[i] = strings.Repeat(string(rune('A'+i%26)), 1+i/26)
		entries = append(entries, names[i]+": "+name)
	}
	return names, strings.Join(entries, "; ")
}

// histogram returns the legend, if it needs one.
func (b *body) histogram(h *doc.Histogram) string {
	most := int64(1)
	for _, series := range h.Series {
		most = max(most, slices.Max(series.Values))
	}
	// The same as on the page, in its light scheme.
	colours := []string{"#0072b2", "#dd8a00", "#009e73", "#c4669a", "#45a5dc", "#d55e00", "#8a8200", "#4d4d4d"}
	palette := chart.NewPalette(b.variants)
	names, legend := seriesNames(h.Series)
	ranges, named, counts := shareFor(h.Buckets, 33), shareFor(names, 23), shareFor([]string{unit.Grouped(most)}, 30)
	b.openBars(ranges, named, 100-ranges-named-counts, counts)
	for i, bucket := range h.Buckets {
		for n, series := range h.Series {
			if n > 0 {
				bucket = ""
			}
			b.printf(`<tr><td align="right">%s</td><td>%s</td>`, escape(bucket), escape(names[n]))
			if events := series.Values[i]; events > 0 {
				b.bar(stripe{0, 2 + int(98*math.Log(float64(events))/math.Log(float64(most)+1e-9)), colours[palette.Look(series.Variant).Colour%len(colours)]})
			} else {
				b.printf(`<td></td>`)
			}
			b.printf(`<td align="right">%s</td></tr>`, unit.Grouped(series.Values[i]))
		}
	}
	b.printf(`</table>`)
	return legend
}
