package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// percentileTable has a row for each distribution.
func (c *composer) percentileTable(rows int) []doc.Block {
	all := group.Filter(slices.Concat(c.latencyCases()...), func(l compare.Latency) bool { return partRank(l.Pooled) == 0 && len(l.Pooled.Percentiles) > 0 })
	if len(all) == 0 || rows == 0 {
		return nil
	}
	lacksAll := func(l compare.Latency) int { return len(l.Unsupported) / len(l.Pooled.Percentiles) }
	slices.SortStableFunc(all, func(x, y compare.Latency) int { return lacksAll(x) - lacksAll(y) })
	names := group.Map(hist.Percents(all[0].Pooled), hist.Name)
	if len(names) > 4 && slices.Contains(names, "p90") {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "p95" })
	}
	scale := unit.Scale{Name: unit.Milliseconds, Factor: 1}
	if len(names) > 0 {
		scale = scalesFor(all, func(l compare.Latency) (string, float64) {
			middle := l.Pooled.Percentiles[names[len(names)/2]]
			return unit.Milliseconds, *cmp.Or(middle.Value, &middle.Low)
		})[unit.Milliseconds]
	}
	table := &doc.Table{Columns: slices.Concat([]doc.Column{{Title: "latency (" + scale.Name + ")"}}, numeric("events"), numeric(names...))}
	for _, l := range all {
		cells := []doc.Cell{words(joined(": ", l.Variant, latencyTitle(l))), count(l.Pooled.Count)}
		table.Rows = append(table.Rows, doc.Row{Cells: append(cells, group.Map(names, func(name string) doc.Cell {
			cell := roughPercentile(l, name, scale)
			if slices.Contains(l.Unsupported, name) {
				cell.Text = "(" + cell.Text + ")"
			}
			return cell
		})...)})
	}
	table = shortened(table, rows)
	if slices.ContainsFunc(all, func(l compare.Latency) bool { return !isLog(l) }) {
		table.Footnote = joined(" ", "~: estimated within a bucket.", table.Footnote)
	}
	if slices.ContainsFunc(all[:len(table.Rows)], func(l compare.Latency) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(l.Unsupported, name) })
	}) {
		table.Footnote = joined(" ", "(): under ten events lie beyond it.", table.Footnote)
	}
	return []doc.Block{{Table: table}}
}

func roughPercentile(l compare.Latency, name string, scale unit.Scale) doc.Cell {
	estimate, known := l.Pooled.Percentiles[name]
	switch {
	case !known:
		return words(unknown)
	case estimate.Value == nil:
		return number(">="+unit.Short(estimate.Low/scale.Factor, 3), estimate.Low)
	case isLog(l):
		return number(unit.Short(*estimate.Value/scale.Factor, 3), *estimate.Value)
	}
	return number("~"+unit.Short(unit.Round(*estimate.Value/scale.Factor, 2), 2), *estimate.Value)
}
