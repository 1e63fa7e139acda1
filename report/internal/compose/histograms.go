package compose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// The most histograms that a page and a brief show in full.
const (
	pageHistograms  = 16
	briefHistograms = 4
)

// The most bars that a page draws for a log, and a brief for anything.
const (
	pageBars  = 24
	briefBars = 12
)

const pooledRemark = "Each percentile is the median of the runs' own. The other figures are those of all runs together."

// histograms shows each case's distributions, the variants overlaid, those that took the most time first.
func (c *composer) histograms() doc.Section {
	section := doc.Section{ID: "latency", Title: "Latency"}
	cases := c.latencyCases()
	section.Blocks = c.besideDevice()
	for i, same := range cases[:min(len(cases), pageHistograms)] {
		medium := doc.Everywhere
		if i >= briefHistograms || partRank(same[0].Pooled) == 3 {
			medium = doc.Page
		}
		section.Blocks = append(section.Blocks, c.latencyBlocks(same, medium)...)
	}
	for medium, limit := range []int{doc.Page: pageHistograms, doc.Brief: briefHistograms} {
		if limit > 0 && len(cases) > limit {
			section.Blocks = append(section.Blocks, doc.Block{Only: doc.Medium(medium),
				Paragraph: "Not shown: " + unit.Plural(len(cases)-limit, "more histogram") + " with less time in it. Pick one with --where."})
		}
	}
	return section
}

// latencyCases has the variants of each case, those that took the most time first.
func (c *composer) latencyCases() [][]compare.Latency {
	own := group.Filter(c.Latencies, func(l compare.Latency) bool { return !metric.IsLogged(l.Pooled.Metric) })
	cases := group.By(own, func(l compare.Latency) string { return l.Pooled.Metric + label.Key(l.Case) })
	slices.SortStableFunc(cases, func(x, y []compare.Latency) int {
		return cmp.Or(cmp.Compare(partRank(x[0].Pooled), partRank(y[0].Pooled)), cmp.Compare(mostTaken(y), mostTaken(x)))
	})
	return cases
}

// partRank puts whole runs before their service time and lag, and those before single scripts.
func partRank(d measure.Distribution) int {
	if d.Labels[label.Script] != "" {
		return 3
	}
	return map[string]int{metric.ServiceTime.Name: 1, metric.Lag.Name: 2}[d.Metric]
}

func isLog(l compare.Latency) bool { return l.Pooled.MeanBounds == nil }

func timeTaken(d measure.Distribution) float64 {
	if d.MeanBounds != nil {
		return float64(d.Count) * d.MeanBounds.Low
	}
	return float64(d.Count) * *cmp.Or(d.Mean, new(0.0))
}

// hasCompared reports whether the first table has these percentiles already, with their intervals.
func (c *composer) hasCompared(same []compare.Latency) bool {
	return len(c.primary) <= briefRows && slices.ContainsFunc(c.primary, func(x *compare.Comparison) bool {
		return x.CIPct != nil && x.Metric == metric.Of(same[0].Pooled.Metric).Figure("p99").Name && label.Key(x.Case) == label.Key(same[0].Case)
	})
}

func (c *composer) latencyBlocks(same []compare.Latency, medium doc.Medium) []doc.Block {
	first := same[0]
	blocks := []doc.Block{{Only: medium, Subheading: latencyTitle(first)}}
	for _, l := range same {
		if l.Story != "" {
			blocks = append(blocks, doc.Block{Only: medium, Paragraph: joined(": ", l.Variant, l.Story) + "."})
		}
	}
	whole := medium
	if c.hasCompared(same) && medium != doc.Page {
		rest := c.latencyTable(same)
		rest.Rows = group.Filter(rest.Rows, func(row doc.Row) bool {
			return slices.Contains([]string{"events", "skipped", "failed", "mean", "max"}, row.Cells[0].Text)
		})
		blocks, whole = append(blocks, doc.Block{Only: doc.Brief, Table: rest}), doc.Page
	}
	blocks = append(blocks, doc.Block{Only: whole, Table: c.latencyTable(same)})
	if slices.ContainsFunc(same, func(l compare.Latency) bool { return isLog(l) && l.Runs > 1 && len(l.Pooled.Percentiles) > 0 }) {
		blocks = append(blocks, doc.Block{Only: whole, Paragraph: pooledRemark})
	}
	binned := group.Filter(same, func(l compare.Latency) bool { return len(l.Pooled.Buckets) > 0 })
	if len(binned) == 0 {
		return blocks
	}
	bars := binned
	if isLog(first) {
		bars = inFewBuckets(binned, pageBars)
	}
	blocks = append(blocks, doc.Block{Only: doc.Page, Charts: append(bucketCharts(bars), tailChart(binned))})
	if medium != doc.Page && partRank(first.Pooled) == 0 {
		blocks = append(blocks, doc.Block{Only: doc.Brief, Charts: cappedBars(binned, briefBars)})
	}
	return blocks
}

// cappedBars draws at most so many buckets, by joining neighbours.
func cappedBars(binned []compare.Latency, most int) []doc.Chart {
	if isLog(binned[0]) {
		binned = inFewBuckets(binned, most)
	}
	ranges := hist.Contiguous(hist.Merge(group.Map(binned, func(l compare.Latency) []measure.Bucket { return l.Pooled.Buckets })...))
	if hist.Mismatched(group.Map(binned, func(l compare.Latency) []measure.Bucket { return l.Pooled.Buckets })...) {
		ranges = nil
	}
	return bucketCharts(group.Map(binned, func(l compare.Latency) compare.Latency {
		own := ranges
		if len(own) < 2 {
			own = hist.Contiguous(l.Pooled.Buckets)
		}
		if len(own) <= most {
			return l
		}
		var joined []measure.Bounds
		for some := range slices.Chunk(own, (len(own)+most-1)/most) {
			joined = append(joined, measure.Bounds{Low: some[0].Low, High: some[len(some)-1].High})
		}
		counts := hist.CountsIn(joined, l.Pooled.Buckets)
		l.Pooled.Buckets = nil
		for i, bounds := range joined {
			l.Pooled.Buckets = append(l.Pooled.Buckets, measure.Bucket{Bounds: bounds, Count: counts[i]})
		}
		return l
	}))
}

func latencyTitle(l compare.Latency) string {
	if !isLog(l) {
		return cmp.Or(label.Title(l.Case), metric.Spoken(l.Pooled.Metric))
	}
	name := metric.Of(l.Pooled.Metric).Heading
	return joined(", ", cmp.Or(name, l.Pooled.Metric), label.Title(l.Case))
}

// latencyTable has a column for each variant and a row for each figure.
func (c *composer) latencyTable(same []compare.Latency) *doc.Table {
	table := &doc.Table{Columns: []doc.Column{{}}}
	for _, l := range same {
		title := l.Variant
		if l.Pooled.MeanBounds != nil {
			title = cmp.Or(title, "estimate [bounds]")
		}
		table.Columns = append(table.Columns, doc.Column{Title: title, Variant: l.Variant, Numeric: true})
	}
	add := func(name string, cell func(compare.Latency) doc.Cell) {
		cells := group.Map(same, cell)
		if slices.ContainsFunc(cells, func(c doc.Cell) bool { return c.Text != unknown }) {
			table.Rows = append(table.Rows, doc.Row{Cells: append([]doc.Cell{words(name)}, cells...)})
		}
	}
	add("events", func(l compare.Latency) doc.Cell {
		cell := count(l.Pooled.Count)
		if cell.Source = c.sourceAmong(l.Pooled.Metric, l.Pooled.Labels); l.Runs > 1 {
			cell.Text += fmt.Sprintf(" in %d runs", l.Runs)
		}
		return cell
	})
	addRare := func(name string, events func(measure.Distribution) int64) {
		if slices.ContainsFunc(same, func(l compare.Latency) bool { return events(l.Pooled) > 0 }) {
			add(name, func(l compare.Latency) doc.Cell { return count(events(l.Pooled)) })
		}
	}
	addRare("skipped", func(d measure.Distribution) int64 { return d.Skipped })
	addRare("failed", func(d measure.Distribution) int64 { return d.Failed })
	add("mean", meanCell)
	add("stddev", func(l compare.Latency) doc.Cell { return quantity(l.Pooled.Stddev, unit.Milliseconds) })
	for _, percent := range hist.Percents(same[0].Pooled) {
		add(hist.Name(percent), func(l compare.Latency) doc.Cell { return percentileCell(l, hist.Name(percent)) })
	}
	add("max", func(l compare.Latency) doc.Cell { return quantity(l.Pooled.Max, unit.Milliseconds) })
	for i, tail := range same[0].Slower {
		add(">= "+unit.Duration(tail.AtLeast), func(l compare.Latency) doc.Cell {
			if i >= len(l.Slower) {
				return words(unknown)
			}
			return number(unit.ShareRange(l.Slower[i].Low, l.Slower[i].High), l.Slower[i].High)
		})
	}
	return table
}

func meanCell(l compare.Latency) doc.Cell {
	if l.Pooled.Mean == nil && l.Pooled.MeanBounds != nil {
		return number(bucketName(*l.Pooled.MeanBounds), l.Pooled.MeanBounds.Low)
	}
	return quantity(l.Pooled.Mean, unit.Milliseconds)
}

func percentileCell(l compare.Latency, name string) doc.Cell {
	estimate, known := l.Pooled.Percentiles[name]
	var cell doc.Cell
	switch {
	case !known:
		return words(unknown)
	case estimate.Value == nil:
		cell = number("at least "+unit.Duration(estimate.Low), estimate.Low)
	case l.Pooled.MeanBounds == nil:
		cell = quantity(estimate.Value, unit.Milliseconds)
	default:
		scale := unit.RangeScale(estimate.Low, *estimate.High)
		show := func(ms float64) string { return unit.Short(ms/scale.Factor, 3) }
		rough := min(max(unit.Round(*estimate.Value, 2), estimate.Low), *estimate.High)
		cell = number(fmt.Sprintf("%s %s [%s, %s]", show(rough), scale.Name, show(estimate.Low), show(*estimate.High)), *estimate.Value)
	}
	if slices.Contains(l.Unsupported, name) {
		cell.Text = "(few) " + cell.Text
	}
	return cell
}

func bucketName(b measure.Bounds) string {
	if b.High == nil {
		return ">= " + unit.Duration(b.Low)
	}
	if b.Low >= 1000 {
		return unit.Short(b.Low/1000, 3) + "-" + unit.Duration(*b.High)
	}
	return unit.Range(b.Low, *b.High)
}
