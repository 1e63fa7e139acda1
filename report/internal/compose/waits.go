package compose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// waitRoom is how much of the wait profiles a medium shows.
type waitRoom struct {
	medium      doc.Medium
	cases, rows int
}

// waitCase is the profiles of one case, the baseline's first.
type waitCase []compare.WaitProfile

// waits shows where the sessions spent their time, the variants side by side.
func (c *composer) waits() doc.Section {
	section := doc.Section{ID: "waits", Title: "Where the waiting went"}
	seen := group.Filter(c.WaitProfiles, func(p compare.WaitProfile) bool { return len(p.Events) > 0 })
	cases := group.By(seen, func(p compare.WaitProfile) string { return label.Key(p.Case) })
	for _, room := range []waitRoom{{doc.Brief, 1, 4}, {doc.Page, maxProfiles, briefRows}} {
		for _, profiles := range cases[:min(len(cases), room.cases)] {
			section.Blocks = append(section.Blocks, waitCase(profiles).blocks(room, c.waitSources(profiles))...)
		}
		if left := len(cases) - room.cases; left > 0 {
			section.Blocks = append(section.Blocks, doc.Block{Only: room.medium, Paragraph: "Not shown: " + unit.Plural(left, "more case") + ". JSON and CSV have all."})
		}
	}
	return section
}

func (c *composer) waitSources(profiles []compare.WaitProfile) []string {
	return group.Map(profiles, func(p compare.WaitProfile) string { return c.sourceAmong("waits", ofVariant(p.Variant), p.Case) })
}

// blocks takes the sources of each profile.
func (w waitCase) blocks(room waitRoom, sources []string) []doc.Block {
	events, table := w.events(), w.ownTable
	if len(w) > 1 {
		table = w.comparedTable
	}
	shown := events[:min(len(events), room.rows)]
	blocks := []doc.Block{{Only: room.medium, Table: partOf(len(events), dropEmptyColumns(table(shown, sources)))}}
	var remarks []string
	if len(shown) < len(events) {
		remarks = append(remarks, fmt.Sprintf("Shown: %d of %s.", len(shown), unit.Plural(len(events), "wait event")))
	}
	if room.medium == doc.Page {
		samples := group.Map(w, func(p compare.WaitProfile) string { return joined(" of ", unit.Plural(p.Samples, "sample"), p.Variant) })
		remarks = append(remarks, "From "+phrase.Listed(samples, len(samples))+". CPU stands for work without a wait event.")
	}
	if len(w) > 1 {
		remarks = append(remarks, "The differences are not tested.")
	}
	if len(remarks) > 0 {
		blocks = append(blocks, doc.Block{Only: room.medium, Paragraph: joined(" ", remarks...)})
	}
	if len(w) > 1 && room.medium == doc.Page {
		blocks = append(blocks, charted([]doc.Chart{w.chart()})...)
	}
	return blocks
}

// isPerTransaction reports whether every variant's throughput is known.
func (w waitCase) isPerTransaction() bool {
	return !slices.ContainsFunc(w, func(p compare.WaitProfile) bool { return p.Events[0].PerTransaction == nil })
}

// amounts has each variant's milliseconds per transaction in a wait event, or else its sessions. An event that no sample saw has 0.
func (w waitCase) amounts(event string) []float64 {
	return group.Map(w, func(p compare.WaitProfile) float64 {
		at := slices.IndexFunc(p.Events, func(s compare.WaitShare) bool { return s.Event == event })
		switch {
		case at < 0:
			return 0
		case w.isPerTransaction():
			return *p.Events[at].PerTransaction
		}
		return p.Events[at].Sessions
	})
}

// events are in the order of their sessions or, between variants, of how far they moved from the baseline.
func (w waitCase) events() []string {
	var all []string
	for _, profile := range w {
		all = append(all, group.Map(profile.Events, func(s compare.WaitShare) string { return s.Event })...)
	}
	moved := func(event string) float64 {
		amounts := w.amounts(event)
		return max(slices.Max(amounts)-amounts[0], amounts[0]-slices.Min(amounts))
	}
	all = group.Unique(all)
	slices.SortStableFunc(all, func(x, y string) int { return cmp.Compare(moved(y), moved(x)) })
	return all
}

func (w waitCase) ownTable(events, sources []string) *doc.Table {
	profile := w[0]
	table := &doc.Table{Caption: joined(", ", profile.Variant, label.Title(profile.Case)), Columns: append([]doc.Column{{}}, numeric("sessions", "share", "per txn")...)}
	for _, s := range profile.Events[:len(events)] {
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
			{Text: s.Event, Source: sources[0]}, sessionsCell(s.Sessions), number(unit.Share(s.Share), s.Share), quantity(s.PerTransaction, unit.Milliseconds),
		}})
	}
	return table
}

func sessionsCell(sessions float64) doc.Cell {
	return number(unit.Fixed(sessions, max(2, unit.Decimals(math.Abs(sessions), 1))), sessions)
}

// comparedTable has each variant's amount, and after each but the first its difference from that one.
func (w waitCase) comparedTable(events, sources []string) *doc.Table {
	table := &doc.Table{Caption: named(w[0].Case, "Mean number of sessions"), Columns: []doc.Column{{}}}
	cell := sessionsCell
	if w.isPerTransaction() {
		table.Caption, cell = named(w[0].Case, "Time per transaction"), func(ms float64) doc.Cell { return quantity(&ms, unit.Milliseconds) }
	}
	for i, profile := range w {
		if table.Columns = append(table.Columns, doc.Column{Title: profile.Variant, Variant: profile.Variant, Numeric: true}); i > 0 {
			table.Columns = append(table.Columns, numeric("change")...)
		}
	}
	for _, event := range events {
		row, amounts := doc.Row{Cells: []doc.Cell{words(event)}}, w.amounts(event)
		for i, amount := range amounts {
			own := cell(amount)
			own.Source = sources[i]
			if row.Cells = append(row.Cells, own); i > 0 {
				row.Cells = append(row.Cells, signed(cell(amount-amounts[0])))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// chart has a bar for each variant, in parts by the type of wait.
func (w waitCase) chart() doc.Chart {
	typeOf := func(event string) string {
		waitType, _, _ := strings.Cut(event, ":")
		return waitType
	}
	bars := &doc.Bars{Axis: doc.Axis{Title: "sessions", FromZero: true}, Rows: group.Map(w, func(p compare.WaitProfile) string { return p.Variant })}
	if w.isPerTransaction() {
		bars.Axis.Title = "ms per transaction"
	}
	for _, events := range group.By(w.events(), typeOf) {
		part := doc.Part{Name: typeOf(events[0]), Hue: hueOfWait(typeOf(events[0])), Values: make([]float64, len(w))}
		for _, event := range events {
			for i, amount := range w.amounts(event) {
				part.Values[i] += amount
			}
		}
		bars.Parts = append(bars.Parts, part)
	}
	slices.SortStableFunc(bars.Parts, func(x, y doc.Part) int { return compareHues(x.Hue, y.Hue) })
	return doc.Chart{Title: named(w[0].Case, "By the type of wait"), Bars: bars,
		Alt: fmt.Sprintf("The %s of %s, by the type of wait.", bars.Axis.Title, phrase.Listed(bars.Rows, len(bars.Rows)))}
}
