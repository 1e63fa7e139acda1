package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

const maxProfiles = 12

// io sets the variants side by side, then shows where each one's I/O went.
func (c *composer) io() doc.Section {
	section := doc.Section{ID: "io", Title: "I/O"}
	compared := group.Filter(c.Comparisons, func(x *compare.Comparison) bool { return c.viewOf(x) == metric.StatIO && x.Better != measure.Neither })
	if len(c.IOProfiles) > 1 {
		section.Blocks = fitToMedium(c.runTimeTable(), doc.Everywhere)
	}
	isRow := func(x *compare.Comparison) bool { return x.Case[label.BackendType]+x.Case[label.Context] != "" }
	for _, pair := range byPair(compared) {
		pair = byCase(pair)
		leads := func(x *compare.Comparison) bool { return !isRow(x) && (x.ChangePct != nil || c.leavesZero(x)) }
		if totals := group.Filter(pair, leads); len(totals) > 0 {
			section.Blocks = append(section.Blocks, c.ioTotals(totals)...)
		}
		if rows := group.Filter(pair, func(x *compare.Comparison) bool { return !leads(x) }); len(rows) > 0 {
			table := c.counterTable(rows, "Row by row, and counters that were 0 in some run")
			table.Folded = true
			section.Blocks = append(section.Blocks, fitToMedium(table, doc.Page)...)
		}
	}
	for i, profile := range c.IOProfiles[:min(len(c.IOProfiles), maxProfiles)] {
		medium := doc.Everywhere
		if len(compared) > 0 || i >= 3 {
			medium = doc.Page
		}
		section.Blocks = append(section.Blocks, c.profileBlocks(profile, medium)...)
	}
	section.Blocks = append(section.Blocks, fitToMedium(c.rateTable(), doc.Everywhere)...)
	if left := len(c.IOProfiles) - maxProfiles; left > 0 {
		section.Blocks = append(section.Blocks, doc.Block{Paragraph: "Not shown row by row: " + unit.Plural(left, "more case") + ". JSON has all."})
	}
	return section
}

// ioTotals keeps a brief to the I/O time and what changed, where the counters only explain the answer.
func (c *composer) ioTotals(totals []*compare.Comparison) []doc.Block {
	all := c.counterTable(totals, "In total")
	telling := group.Filter(totals, func(x *compare.Comparison) bool {
		return x.Primary || x.CIPct == nil || metric.Of(x.Metric).Counter() == metric.IOTime.Name || x.Verdict == compare.Regressed || x.Verdict == compare.Improved
	})
	left := len(totals) - len(telling)
	if left < 4 || len(telling) == 0 || !c.hasResults() {
		return fitToMedium(all, doc.Everywhere)
	}
	return slices.Concat(fitToMedium(all, doc.Page), fitToMedium(partOf(len(totals), c.counterTable(telling, "In total")), doc.Brief),
		[]doc.Block{{Only: doc.Brief, Paragraph: "Not shown: " + unit.Plural(left, "more counter") + " with no clear change."}})
}

// leavesZero reports a counter that is zero in every run of one side, and in none of the other.
func (c *composer) leavesZero(x *compare.Comparison) bool {
	base, candidate := sets.Counted(c.Series[x.BaseSeries[0]]), sets.Counted(c.Series[x.CandidateSeries[0]])
	return base.RisesTo(candidate) || candidate.RisesTo(base)
}

func profileName(p compare.IOProfile) string { return joined(", ", p.Variant, label.Title(p.Case)) }

// runTimeTable puts run time beside I/O time.
func (c *composer) runTimeTable() *doc.Table {
	table := &doc.Table{Caption: "Mean of a run", Columns: append([]doc.Column{{}},
		numeric("runs", "run time", "I/O time", "read", "written", "hit ratio")...)}
	for _, p := range c.IOProfiles {
		objects := p.Objects
		if len(objects) == 0 {
			objects = []compare.IOFigures{p.Total}
		}
		for _, object := range objects {
			name := doc.Cell{Text: joined(": ", profileName(p), label.Title(object.Labels)), Variant: p.Variant, Source: c.ioSource(p, object)}
			table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
				name, count(int64(p.Runs)), quantity(p.RunTime, unit.Milliseconds),
				figure(object, "io_time"), figure(object, "read_bytes"), figure(object, "write_bytes"), figure(object, "hit_ratio"),
			}})
		}
	}
	if slices.ContainsFunc(c.IOProfiles, writesWAL) {
		table.Caption += "; WAL written includes rewrites of its pages"
	}
	return dropEmptyColumns(table)
}

func writesWAL(p compare.IOProfile) bool {
	return slices.ContainsFunc(p.Objects, func(o compare.IOFigures) bool {
		return countsRewrites("write_bytes", o.Labels) && o.Values["write_bytes"] > 0
	})
}

// countsRewrites reports the bytes that pg_stat_io counts for WAL, which has a page each time that it is written, however little was added.
func countsRewrites(counter string, labels measure.Labels) bool {
	return counter == "write_bytes" && labels[label.Object] == "wal"
}

// ioCounterName warns of a counter that is easily misread.
func ioCounterName(counter string, labels measure.Labels) string {
	if countsRewrites(counter, labels) {
		return counter + " incl. rewrites"
	}
	return counter
}

// figure writes one of a row's values in the unit that its name implies.
func figure(row compare.IOFigures, name string) doc.Cell {
	value, known := row.Values[name]
	m := metric.Of(name)
	switch base := m.Unit; {
	case !known || value == 0 && base == unit.Milliseconds:
		return words(unknown)
	case name == "hit_ratio" || name == "time_share":
		return number(unit.Share(value), value)
	case base == unit.Count && m.Total == "" && value >= 1:
		return count(int64(value + 0.5))
	default:
		return quantity(&value, base)
	}
}

// rateTable gives the lowest and the highest rate of each series of snapshots.
func (c *composer) rateTable() *doc.Table {
	table := &doc.Table{Caption: "Rates between snapshots", Columns: append([]doc.Column{{}}, numeric("intervals", "lowest", "highest", "ending at")...)}
	owner := func(t measure.Timeline) measure.Labels {
		return label.Only(t.Labels, label.Variant, label.Case, label.Object)
	}
	for _, t := range slices.Concat(group.By(c.Timelines, func(t measure.Timeline) string { return label.Key(owner(t)) })...) {
		known := group.Filter(t.Points, func(p measure.Point) bool { return p.Value != nil })
		if len(known) == 0 || !slices.Contains([]string{"read_bytes", "read_time", "write_bytes", "write_time", "fsyncs", "fsync_time"}, t.Metric) {
			continue
		}
		byValue := func(x, y measure.Point) int { return cmp.Compare(*x.Value, *y.Value) }
		low, high := slices.MinFunc(known, byValue), slices.MaxFunc(known, byValue)
		name := doc.Cell{Text: named(owner(t), ioCounterName(t.Metric, t.Labels)), Source: phrase.Place(t.Origin)}
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
			name, count(int64(len(known))), quantity(low.Value, t.Unit), quantity(high.Value, t.Unit), quantity(&high.End, unit.Milliseconds),
		}})
	}
	return table
}
