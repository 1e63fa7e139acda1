package letter

import (
	"math"
	"slices"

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
	b.printf(`<table width="100%%" cellpadding="2" cellspacing="0" border="0" style="%s;font-size:12px">`, font)
	legend := ""
	if c.Intervals != nil {
		legend = b.intervals(c.Intervals)
	} else {
		b.histogram(c.Histogram.Compact())
	}
	b.printf(`</table>`)
	b.aside(legend)
}

// bar draws stripes as a row of cells, one for each change of colour.
func (b *body) bar(stripes ...stripe) {
	var colours [100]string
	for _, s := range stripes {
		for i := min(s.from, 99); i < min(max(s.to, s.from+1), 100); i++ {
			colours[i] = ` bgcolor="` + s.colour + `"`
		}
	}
	b.printf(`<td width="45%%">%s style="font-size:1px;line-height:12px"><tr>`, layout)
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
	for _, row := range rows {
		strong, _ := inkOf(row.Tone)
		from, to := ends(row)
		b.printf(`<tr><td>%s</td>`, escape(row.Label))
		b.bar(stripe{at(c.MarginLow), at(c.MarginHigh), marginBand}, stripe{at(from), at(to), strong}, stripe{at(0), at(0), "#1f2328"})
		b.printf(`<td align="right" style="color:%s;white-space:nowrap">%s<br>%s</td></tr>`, strong, unit.Change(row.Change), escape(row.Verdict))
	}
	legend := "Each bar is a " + c.Name + ", on a scale from " + unit.Change(low) + " to " + unit.Change(high) + ". The black tick is zero, and the grey band the margin."
	if len(c.Rows) > len(rows) {
		legend += " Only the first " + unit.Plural(len(rows), "row") + " are drawn."
	}
	return legend
}

func (b *body) histogram(h *doc.Histogram) {
	most := int64(1)
	for _, series := range h.Series {
		most = max(most, slices.Max(series.Values))
	}
	// The same as on the page, in its light scheme.
	colours := []string{"#0072b2", "#dd8a00", "#009e73", "#c4669a", "#45a5dc", "#d55e00", "#8a8200", "#4d4d4d"}
	palette := chart.NewPalette(b.variants)
	for i, bucket := range h.Buckets {
		for n, series := range h.Series {
			name := ""
			if len(h.Series) > 1 {
				name = series.Name
			}
			if n > 0 {
				bucket = ""
			}
			b.printf(`<tr><td align="right" style="white-space:nowrap">%s</td><td>%s</td>`, escape(bucket), escape(name))
			if events := series.Values[i]; events > 0 {
				b.bar(stripe{0, 2 + int(98*math.Log(float64(events))/math.Log(float64(most)+1e-9)), colours[palette.Look(series.Variant).Colour%len(colours)]})
			} else {
				b.printf(`<td></td>`)
			}
			b.printf(`<td align="right">%s</td></tr>`, unit.Grouped(series.Values[i]))
		}
	}
}
