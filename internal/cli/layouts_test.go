package cli_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
)

// figures are the runs of one metric: the baseline's, then the candidate's.
type figures struct {
	metric string
	runs   [2][]string
}

// experiment is what a table holds, whatever its layout.
type experiment struct {
	variants [2]string
	metrics  []figures
}

func (e experiment) runs() int { return len(e.metrics[0].runs[0]) }

// rowForEachRun is the long table, the variants in turns or one after the other.
func (e experiment) rowForEachRun(interleaved bool) [][]string {
	rows := [][]string{{"build", "run"}}
	for _, f := range e.metrics {
		rows[0] = append(rows[0], f.metric)
	}
	for i := range 2 * e.runs() {
		side, run := i/e.runs(), i%e.runs()
		if interleaved {
			side, run = i%2, i/2
		}
		row := []string{e.variants[side], strconv.Itoa(run + 1)}
		for _, f := range e.metrics {
			row = append(row, f.runs[side][run])
		}
		rows = append(rows, row)
	}
	return rows
}

// sideBySide has a column for each variant and metric, headed by a format of the two.
func (e experiment) sideBySide(heading string) [][]string {
	rows := [][]string{{"run"}}
	for run := range e.runs() {
		rows = append(rows, []string{strconv.Itoa(run + 1)})
	}
	for _, f := range e.metrics {
		for side, variant := range e.variants {
			rows[0] = append(rows[0], fmt.Sprintf(heading, variant, f.metric))
			for run, value := range f.runs[side] {
				rows[run+1] = append(rows[run+1], value)
			}
		}
	}
	return rows
}

func (e experiment) metricsAsRows() [][]string {
	rows := [][]string{{"metric", e.variants[0], e.variants[1]}}
	for _, f := range e.metrics {
		for run := range e.runs() {
			rows = append(rows, []string{f.metric, f.runs[0][run], f.runs[1][run]})
		}
	}
	return rows
}

// variantsAsRows has room for one metric, which stands in the corner.
func (e experiment) variantsAsRows() [][]string {
	rows := [][]string{{e.metrics[0].metric}}
	for run := range e.runs() {
		rows[0] = append(rows[0], fmt.Sprint("run ", run+1))
	}
	for side, variant := range e.variants {
		rows = append(rows, append([]string{variant}, e.metrics[0].runs[side]...))
	}
	return rows
}

// layouts writes the experiment in every layout, as CSV and as Markdown.
func (e experiment) layouts() []string {
	grids := [][][]string{
		e.rowForEachRun(false), e.rowForEachRun(true), e.sideBySide("%s %s"), e.sideBySide("%s_%s"), e.sideBySide("%[2]s_%[1]s"), e.metricsAsRows(),
	}
	if len(e.metrics) == 1 {
		grids = append(grids, e.variantsAsRows())
	}
	var texts []string
	for _, rows := range grids {
		var commas, bars strings.Builder
		for i, row := range rows {
			fmt.Fprintln(&commas, strings.Join(row, ","))
			fmt.Fprintf(&bars, "| %s |\n", strings.Join(row, " | "))
			if i == 0 {
				fmt.Fprintf(&bars, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
		texts = append(texts, commas.String(), bars.String())
	}
	return texts
}

// outcome is the exit status, and each comparison's change, verdict and weight.
func outcome(t *testing.T, table string, flags ...string) string {
	putFile(t, "table.txt", []byte(table))
	status, out, stderr := invoke(nil, append([]string{"check", "table.txt", "--format", "json"}, flags...)...)
	if status == 2 {
		t.Fatalf("%s\n%s", stderr, table)
	}
	var verdicts []string
	for _, c := range decodedAs[compare.Result](t, out).Comparisons {
		verdicts = append(verdicts, fmt.Sprintf("%+.4f%% %s, primary %v", *c.ChangePct, c.Verdict, c.Primary))
	}
	slices.Sort(verdicts)
	return fmt.Sprintf("exit %d: %s", status, strings.Join(verdicts, "; "))
}

func drawFigures(r *rand.Rand, name string, runs int, factor float64) figures {
	f, level := figures{metric: name}, 200+5000*r.Float64()
	for side, mean := range []float64{level, level * factor} {
		for range runs {
			f.runs[side] = append(f.runs[side], fmt.Sprintf("%.2f", mean*(1+0.01*r.NormFloat64())))
		}
	}
	return f
}

func TestTheLayoutOfATableNeverChangesAVerdict(t *testing.T) {
	inScratch(t, nil)
	r, seen := rand.New(rand.NewPCG(3, 5)), map[string]bool{}
	pick := func(words string) string { return strings.Fields(words)[r.IntN(len(strings.Fields(words)))] }
	names := `tps qps throughput rows_per_s bandwidth time time_ms elapsed_s latency latency_ms p99 latency_p99 latency_max read_time
		rss memory wal_bytes cycles misses reads deadlocks errors failed hits tps_drop time_saved latency_stddev drop_table_ms errors_per_sec`
	for name := range strings.FieldsSeq(names) {
		for _, beside := range []string{"", "tps", "reads"} {
			for _, factor := range []float64{1.5, 0.6, 0.97 + 0.06*r.Float64()} {
				e := experiment{variants: [2]string{pick("master main base baseline stock upstream unpatched vanilla"), pick("patched patch v2")}}
				e.metrics = []figures{drawFigures(r, name, 4+r.IntN(4), factor)}
				if beside != "" && beside != name {
					e.metrics = append(e.metrics, drawFigures(r, beside, e.runs(), 1))
				}
				// Rows that take turns say so, which the other layouts need the flag for.
				tables, flags := e.layouts(), []string{"--interleaved"}
				if r.IntN(2) == 0 {
					tables, flags = slices.Delete(tables, 2, 4), nil
				}
				want := outcome(t, tables[0], flags...)
				seen[want[:len("exit 0")]] = true
				for _, table := range tables[1:] {
					if got := outcome(t, table, flags...); got != want {
						t.Errorf("%s\n%s\nbut\n%s\n%s", want, tables[0], got, table)
						break
					}
				}
			}
		}
	}
	if len(seen) != 3 {
		t.Errorf("not every exit status was met: %v", seen)
	}
}

// All layouts could agree on a wrong answer.
func TestARiseByHalfSideBySide(t *testing.T) {
	inScratch(t, nil)
	for name, want := range map[string]string{"rss": "exit 1", "errors": "exit 1", "tps_drop": "exit 3", "rows_per_s": "exit 0", "tps_stddev": "exit 1"} {
		e := experiment{[2]string{"stock", "patched"}, []figures{drawFigures(rand.New(rand.NewPCG(1, 2)), name, 5, 1.5)}}
		if got := outcome(t, e.layouts()[4]); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}
