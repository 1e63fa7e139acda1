package page_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/page"
)

func render(t *testing.T, d *doc.Document) []byte {
	t.Helper()
	var html bytes.Buffer
	if err := page.Write(&html, d); err != nil {
		t.Fatal(err)
	}
	return html.Bytes()
}

func section(id, title string, blocks ...doc.Block) doc.Section {
	return doc.Section{ID: id, Title: title, Blocks: blocks}
}

func charts(list ...doc.Chart) doc.Block { return doc.Block{Charts: list} }

// sample is a made-up comparison of two variants with every kind of block and chart.
func sample(base, next string) *doc.Document {
	variants := []string{base, next}
	return &doc.Document{
		Title: next + " against " + base, Answer: next + " is slower than " + base + " in 1 of 5 cases, by 7.9%.", Tone: doc.Bad,
		Lead:     []string{"One case is faster, one is the same within 2%, and two are inconclusive.", "Each side has 6 runs."},
		Variants: variants, Summary: next + " is slower\n  by 7.9%\n",
		Sections: []doc.Section{
			section("changes", "Comparisons", changes(variants)...),
			section("runs", "Every run", charts(strips("tpcb-like, 32 clients", 18400, variants), strips("select-only, 8 clients", 141000, variants))),
			section("time", "Throughput over time", charts(timeline(variants))),
			section("io", "I/O", doc.Block{Table: ioTable(variants)}),
			section("latency", "Latency", charts(histogram(variants), heat(next))),
			section("notes", "Notes", doc.Block{Notes: []doc.Note{
				{Number: 1, Code: "outlier", Warning: true, Advice: "Look for a checkpoint or other work during these runs.", Cases: []doc.NoteCase{
					{Message: "Run 4 of " + next + " is far below the others.", Source: next + "/run4.txt:71"},
					{Message: "Run 2 is far above the others.", Source: "run2.txt:71"},
				}},
				{Number: 2, Code: "single-run", Cases: []doc.NoteCase{{Message: "One run cannot show the noise."}}},
			}}),
			section("method", "How it was computed",
				doc.Block{Paragraph: "Each change compares the runs of two variants."},
				doc.Block{Code: "pgverdict compare " + base + "/ " + next + "/ -o report.html"},
				doc.Block{Subheading: "Inputs"}, doc.Block{List: variants},
				doc.Block{Table: &doc.Table{Caption: "Settings", Folded: true, Columns: []doc.Column{{Title: "setting"}, {Title: "value"}},
					Rows: []doc.Row{{Cells: []doc.Cell{{Text: "scale"}, {Text: "100"}}}}}}),
		},
	}
}

func figure(format string, v float64) doc.Cell {
	return doc.Cell{Text: fmt.Sprintf(format, v), Value: &v}
}

func changes(variants []string) []doc.Block {
	rows := []doc.Interval{
		{Label: "tpcb-like, 32 clients", Change: -7.9, Low: new(-10.2), High: new(-5.5), Tone: doc.Bad, Verdict: "slower"},
		{Label: "SELECT abalance FROM pgbench_accounts JOIN pgbench_branches USING (bid) WHERE aid = :aid", Change: -1.8, Low: new(-5.1), High: new(1.6), Tone: doc.Unsure, Verdict: "inconclusive"},
		{Label: "connect with " + variants[1], Change: 3.0, Tone: doc.Unsure, Verdict: "inconclusive"},
		{Label: "select-only, 8 clients", Change: 0.2, Low: new(-0.6), High: new(1.0), Tone: doc.Level, Verdict: "same"},
		{Label: "simple-update, 8 clients", Change: 12.4, Low: new(9.1), High: new(15.8), Tone: doc.Good, Verdict: "faster"},
		{Label: "geometric mean", Change: 0.9, Low: new(-0.4), High: new(2.3), Tone: doc.Unsure, Verdict: "inconclusive"},
	}
	table := &doc.Table{Caption: "Throughput, in transactions a second", Columns: []doc.Column{
		{Title: "case"}, {Title: variants[0], Variant: variants[0], Numeric: true}, {Title: variants[1], Variant: variants[1], Numeric: true},
		{Title: "change", Numeric: true}, {Title: "95% interval", Numeric: true}, {Title: "verdict"},
	}}
	for i, r := range rows {
		tps := []float64{18400, 9100, 870, 141000, 22300, 13560}[i]
		before, interval := figure("%.0f", tps), doc.Cell{}
		before.Source = variants[0] + "/run1.txt:71"
		if r.Low != nil {
			interval.Text = fmt.Sprintf("%+.1f%% to %+.1f%%", *r.Low, *r.High)
		}
		rows[i].Detail = fmt.Sprintf("%+.1f%% %s", r.Change, interval.Text)
		table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
			{Text: r.Label}, before, figure("%.0f", tps*(1+r.Change/100)), figure("%+.1f%%", r.Change), interval, {Text: r.Verdict, Tone: r.Tone},
		}})
	}
	table.Rows[0].Notes = []doc.NoteLink{{Number: 1, Code: "outlier"}}
	table.Rows[1].Remark = "About 19 runs a side would settle it."
	table.Rows[2].Notes = []doc.NoteLink{{Number: 2, Code: "single-run"}}
	table.Rows[5].Total = true
	return []doc.Block{{Table: table}, charts(doc.Chart{Title: "Change in throughput", Alt: "Five changes, from -7.9% to +12.4%.",
		Intervals: &doc.Intervals{Axis: doc.Axis{Title: "change in tps, with 95% interval"}, MarginLow: -2, MarginHigh: 2, Rows: rows}})}
}

func strips(title string, tps float64, variants []string) doc.Chart {
	random := rand.New(rand.NewPCG(1, uint64(tps)))
	c := &doc.Strips{Axis: doc.Axis{Title: "throughput (tps)"}}
	for i, variant := range variants {
		centre := tps * (1 - 0.079*float64(i))
		row := doc.Strip{Label: variant, Variant: variant, Centre: &centre}
		for run := range 6 {
			row.Runs = append(row.Runs, doc.Mark{Value: centre * (1 + random.NormFloat64()/70), Hollow: run == 0, Detail: fmt.Sprintf("%s run %d", variant, run+1)})
		}
		c.Rows = append(c.Rows, row)
	}
	return doc.Chart{Title: title, Alt: "Six runs of each variant.", Strips: c}
}

func timeline(variants []string) doc.Chart {
	random := rand.New(rand.NewPCG(2, 2))
	c := &doc.Lines{X: doc.Axis{Title: "time (s)"}, Y: doc.Axis{Title: "throughput (tps)", FromZero: true}}
	for i, variant := range variants {
		for run := range 6 {
			curve := doc.Curve{Name: variant, Variant: variant, Detail: fmt.Sprintf("%s run %d", variant, run+1)}
			for second := 1.0; second <= 60; second++ {
				dip := 6000 * float64(i) * math.Exp(-(second-35)*(second-35)/9)
				curve.Points = append(curve.Points, doc.XY{X: second, Y: new(18400 - 1400*float64(i) - 5000/second - dip + 300*random.NormFloat64())})
			}
			c.Curves = append(c.Curves, curve)
		}
	}
	return doc.Chart{Title: "tpcb-like, 32 clients", Alt: "Throughput in each second of twelve runs.", Lines: c}
}

func ioTable(variants []string) *doc.Table {
	table := &doc.Table{Caption: "pg_stat_io", Columns: []doc.Column{{Title: "backend"}, {Title: "context"}, {Title: "variant"},
		{Title: "reads", Numeric: true}, {Title: "read time", Numeric: true}, {Title: "writes", Numeric: true}}}
	for _, backend := range []string{"client backend", "autovacuum worker", "checkpointer", "background writer"} {
		for _, context := range []string{"normal", "vacuum"} {
			for _, variant := range variants {
				n := float64(len(table.Rows)*7919%1000 + 3)
				table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{{Text: backend}, {Text: context}, {Text: variant, Variant: variant},
					figure("%.0f", n*n), figure("%.1f ms", n/3), figure("%.0f", n*11)}})
			}
		}
	}
	return table
}

func buckets() []string {
	return []string{"< 8 us", "8-16 us", "16-32 us", "32-64 us", "64-128 us", "128-256 us", "256-512 us", "0.5-1 ms", "1-2 ms", "2-4 ms", "4-8 ms", ">= 8 ms"}
}

func histogram(variants []string) doc.Chart {
	return doc.Chart{Title: "Read latency", Alt: "Most reads take under 16 us.", Histogram: &doc.Histogram{X: "latency", Y: "reads (log scale)", Buckets: buckets(), Series: []doc.Counts{
		{Name: variants[0], Variant: variants[0], Values: []int64{4000000, 820000, 41000, 9000, 22000, 5100, 585, 40, 3, 0, 0, 1}},
		{Name: variants[1], Variant: variants[1], Values: []int64{3100000, 990000, 88000, 12000, 61000, 19000, 4100, 700, 95, 12, 0, 2}},
	}}}
}

func heat(variant string) doc.Chart {
	c := &doc.Heat{X: doc.Axis{Title: "time (s)", FromZero: true, End: 60}, Step: 1, Y: "latency", Of: "transactions", Rows: buckets()}
	for x := range 60 {
		column := make([]int64, len(c.Rows))
		for y := range column {
			away := float64(y) - 3 - 4*math.Exp(-float64((x-35)*(x-35))/9)
			column[y] = int64(9000 * math.Exp(-away*away/2))
		}
		c.Counts = append(c.Counts, column)
	}
	return doc.Chart{Title: "Latency of " + variant + " over time", Alt: "Latency rises near 35 s.", Heat: c}
}
