package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

// explained writes a plan in the TEXT format. A line is "TITLE | time rows loops" for a node, with two spaces
// for each level, and otherwise a detail of the node above. The top node's time is also that of the statement.
func explained(outline string) string {
	var text strings.Builder
	margin, whole := "", ""
	for line := range strings.Lines(strings.TrimSpace(outline) + "\n") {
		title, figures, isNode := strings.Cut(strings.TrimSpace(line), " | ")
		depth := (len(line) - len(strings.TrimLeft(line, " "))) / 2
		if subplan, isHeading := strings.CutPrefix(title, "@"); isHeading {
			fmt.Fprintf(&text, "%s%s\n", strings.Repeat(" ", 6*depth-4), subplan)
			continue
		}
		if !isNode {
			fmt.Fprintf(&text, "%s  %s\n", margin, title)
			continue
		}
		if margin = strings.Repeat(" ", 6*depth); depth > 0 {
			title = margin[4:] + "->  " + title
			if rest, isSubplan := strings.CutSuffix(figures, " sub"); isSubplan {
				title, margin, figures = "  "+title, margin+"  ", rest
			}
		}
		f := strings.Fields(figures)
		if fmt.Fprintf(&text, "%s  (cost=0.00..9.00 rows=5 width=4) (actual time=0.010..%s rows=%s loops=%s)\n", title, f[0], f[1], f[2]); depth == 0 {
			whole = f[0]
		}
	}
	return text.String() + "Planning Time: 0.100 ms\nExecution Time: " + whole + " ms\n"
}

// filesOf reads each variant's files, which are given as a name and a text in turns.
func filesOf(t *testing.T, master, patch []string) *measure.Set {
	t.Helper()
	var inputs []parse.Input
	for i, files := range [][]string{master, patch} {
		name := []string{"master", "patch"}[i]
		inputs = append(inputs, parse.Input{Path: name, Files: func(yield func(parse.File, error) bool) {
			for file := range slices.Chunk(files, 2) {
				yield(parse.File{Source: name + "/" + file[0], Path: file[0], Content: strings.NewReader(file[1])}, nil)
			}
		}})
	}
	set, err := parse.Read(inputs, parse.Options{Compare: true})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func runsOf(texts ...string) (files []string) {
	for i, text := range texts {
		files = append(files, fmt.Sprintf("run%d.txt", i+1), text)
	}
	return files
}

func plansCompared(t *testing.T, master, patch []string) *compare.Result {
	t.Helper()
	result, err := compare.Compare(filesOf(t, master, patch), compare.Options{})
	if err != nil || len(result.PlanChanges) == 0 {
		t.Fatalf("no plans were compared: %v", err)
	}
	return result
}

const (
	sortInMemory = `
Sort | 40.000 9000 1
  Sort Method: quicksort  Memory: 900kB
  Buffers: shared hit=500
  Seq Scan on parcel | 10.000 9000 1
    Buffers: shared hit=500`
	hashJoin = `
Hash Join | 30.000 700 1
  Seq Scan on parcel | 10.000 9000 1
  Hash | 2.000 80 1
    Buckets: 1024  Batches: 1  Memory Usage: 12kB
    Seq Scan on depot | 1.000 80 1`
	gather = `
Gather | 50.000 3 1
  Workers Planned: 2
  Workers Launched: 2
  Partial Aggregate | 45.000 1 3
    Parallel Seq Scan on parcel | 30.000 3000 3`
	indexOnly = `
Index Only Scan using parcel_pkey on parcel | 9.000 9000 1
  Heap Fetches: 0`
	bitmap = `
Bitmap Heap Scan on parcel | 9.000 9000 1
  Heap Blocks: exact=800
  Bitmap Index Scan on parcel_day | 1.000 9000 1`
)

func TestEachKindOfPlanChangeIsTold(t *testing.T) {
	for _, c := range []struct {
		plan    string
		changes []string
		kinds   string
		says    string
	}{
		{sortInMemory, []string{"40.000", "90.000", "900kB", "1400kB"}, "", "did the same work"},
		{sortInMemory, []string{"quicksort  Memory: 900kB", "external merge  Disk: 2048kB"}, "spill", "its Sort spills to disk (external merge, 2 MiB)"},
		{sortInMemory, []string{"hit=500", "hit=350 read=150"}, "reads", "it read 30% of its blocks, against 0%"},
		{sortInMemory, []string{"hit=500", "hit=450 read=50"}, "", "did the same work"},
		{sortInMemory, []string{"hit=500", "hit=1500"}, "buffers", "1,500 buffers, against 500"},
		{sortInMemory, []string{"9000", "18000"}, "rows", "18,000 rows, against 9,000, so the data differ"},
		{sortInMemory, []string{"Seq Scan on", "Index Scan using parcel_day on", "hit=500", "read=500"}, "shape", "Seq Scan on parcel -> Index Scan using parcel_day on parcel"},
		{hashJoin, []string{"parcel", "depot", "depot", "parcel"}, "shape", "joined in another order"},
		{"Aggregate | 31.000 1 1" + strings.ReplaceAll(hashJoin, "\n", "\n  "), []string{"30.000 700", "30.000 70000"}, "rows", "its Hash Join returned 70,000 rows"},
		{indexOnly + "\n  Rows Removed by Filter: 0", []string{"Filter: 0", "Filter: 5000"}, "filter", "filtered out 5,000 rows, against 0"},
		{hashJoin, []string{"Batches: 1", "Batches: 8"}, "spill", "its Hash spills to disk (8 batches)"},
		{hashJoin, []string{"on depot", "on depot depot_1"}, "", "did the same work"},
		{gather, []string{"Launched: 2", "Launched: 0", "1 3", "1 1", "3000 3", "9000 1", "3 1", "1 1"}, "workers", "launched 0 workers, against 2"},
		{indexOnly, []string{"Fetches: 0", "Fetches: 8000"}, "heap-fetches", "for 8,000 rows, against 0"},
		{indexOnly, []string{"Fetches: 0", "Fetches: 40"}, "", "did the same work"},
		{indexOnly, []string{"parcel_pkey", "parcel_day"}, "shape", "using parcel_day"},
		{bitmap, []string{"exact=800", "exact=100 lossy=700"}, "lossy", "700 lossy blocks, against 0"},
	} {
		other := strings.NewReplacer(c.changes...).Replace(c.plan)
		result := plansCompared(t, runsOf(explained(c.plan)), runsOf(explained(other)))
		said := result.Answer.Text + strings.Join(result.Answer.Details, " ")
		if got := strings.Join(result.PlanChanges[0].Kinds, " "); got != c.kinds || !strings.Contains(said, c.says) {
			t.Errorf("%q gives %q, want %q: %s", c.changes, got, c.kinds, said)
		}
	}
}

func TestJITCountsOnlyWhereItTakesTime(t *testing.T) {
	for total, want := range map[string]int{"0.400": 0, "12.000": 1} {
		jit := "JIT:\n  Functions: 4\n  Timing: Generation 0.100 ms, Inlining 0.000 ms, Optimization 0.100 ms, Emission 0.200 ms, Total " + total + " ms\nExecution"
		plain := explained(sortInMemory)
		if kinds := plansCompared(t, runsOf(plain), runsOf(strings.Replace(plain, "Execution", jit, 1))).PlanChanges[0].Kinds; len(kinds) != want {
			t.Errorf("with %s ms of JIT: %q", total, kinds)
		}
	}
}

func TestANodesOwnTimeLeavesOutWhatRanWithinIt(t *testing.T) {
	for plan, want := range map[string][]float64{
		hashJoin: {18, 10, 1, 1},
		gather:   {5, 15, 30},
		"Nested Loop | 100.000 50 1\n  Seq Scan on depot | 4.000 50 1\n  Index Scan using parcel_pkey on parcel | 1.500 1 50":                                                {21, 4, 75},
		"Aggregate | 100.000 1 1\n  @CTE recent\n  Seq Scan on parcel | 70.000 90 1 sub\n  CTE Scan on recent | 95.000 90 1":                                                 {5, 70, 25},
		"CTE Scan on x | 100.000 9 1\n  Filter: (a > (InitPlan 2).col1)\n  @CTE x\n  Seq Scan on parcel | 70.000 90 1 sub\n  @InitPlan 2\n  CTE Scan on x | 90.000 90 1 sub": {10, 70, 20},
	} {
		rows := plansCompared(t, runsOf(explained(plan)), runsOf(explained(plan))).PlanChanges[0].Rows
		for i, time := range want {
			near(t, fmt.Sprint(plan, "\nnode ", i), *rows[i].Base.OwnTime, time)
		}
	}
}

func TestTreesAreAlignedByRelationAndJob(t *testing.T) {
	const mergeJoin = `
Merge Join | 80.000 700 1
  Sort | 60.000 9000 1
    Seq Scan on parcel | 10.000 9000 1
  Index Scan using depot_pkey on depot | 2.000 80 1`
	result := plansCompared(t, runsOf(explained(hashJoin)), runsOf(explained(mergeJoin)))
	change := result.PlanChanges[0]
	var rows []string
	for _, row := range change.Rows {
		typeOf := func(plan int, step *compare.PlanStep) string {
			if step == nil {
				return ""
			}
			return result.Plans[plan].Nodes[step.Node].Type
		}
		rows = append(rows, fmt.Sprint(typeOf(change.BasePlan, row.Base), "/", typeOf(change.CandidatePlan, row.Candidate), map[bool]string{true: "!"}[row.MovedMost]))
	}
	if got, want := strings.Join(rows, ", "), "Hash Join/Merge Join, /Sort!, Seq Scan/Seq Scan, Hash/, Seq Scan/Index Scan"; got != want {
		t.Errorf("the rows are %s, want %s", got, want)
	}
	if !slices.Equal(change.Added, []string{"Sort", "Index Scan", "Merge Join"}) || !strings.Contains(change.Remark, "Seq Scan on depot + Hash Join -> Sort + Index Scan") {
		t.Errorf("added %q: %s", change.Added, change.Remark)
	}
}

func TestThousandsOfPartitionsAreAlignedAndCounted(t *testing.T) {
	partitions := func(scan string, from int) string {
		plan := "Append | 900.000 5000 1"
		for i := from; i < 5000; i++ {
			plan += fmt.Sprintf("\n  %s on part_%d | 0.100 1 1", scan, i)
		}
		return "select * from part;\n" + explained(plan)
	}
	slower := strings.NewReplacer("900.000", "4000.000", "..0.100", "..0.800").Replace(partitions("Tid Scan", 300))
	result := plansCompared(t, runsOf(partitions("Seq Scan", 0)), runsOf(slower))
	if said := strings.Join(result.Answer.Details, " "); !strings.Contains(said, "the time went to its 4,700 x Tid Scan: 3.29 s more") {
		t.Errorf("the time is not traced to the scans: %s", said)
	}
	change := result.PlanChanges[0]
	if len(change.Rows) != 5001 || !strings.Contains(change.Remark, "5,000 x Seq Scan -> 4,700 x Tid Scan") {
		t.Errorf("%d rows: %s", len(change.Rows), change.Remark)
	}
}

func TestASideThatFlipsIsComparedByItsUsualPlan(t *testing.T) {
	usual, other := explained(indexOnly), explained("Seq Scan on parcel | 9.500 9000 1")
	echoed := func(plans ...string) []string {
		for i := range plans {
			plans[i] = "explain analyze select id from parcel;\n" + plans[i]
		}
		return runsOf(plans...)
	}
	master, patch := echoed(usual, usual, usual), echoed(usual, other, usual)
	result := plansCompared(t, master, patch)
	if c := result.PlanChanges[0]; len(c.Kinds) != 0 || c.CandidateShapes != 2 || !strings.Contains(strings.Join(result.Answer.Details, " "), "patch flips between 2 plans") {
		t.Errorf("%q, with %d shapes: %q", c.Kinds, c.CandidateShapes, result.Answer.Details)
	}
	gate := compare.Rule{Metric: "plan_shape", Gate: true}
	for name, c := range map[string]struct {
		patch []string
		rules []compare.Rule
		want  compare.Outcome
	}{
		"no rule":  {echoed(other, other, usual), nil, compare.Passed},
		"changed":  {echoed(other, other, usual), []compare.Rule{gate}, compare.Failed},
		"accepted": {echoed(other, other, usual), []compare.Rule{gate, {Metric: "plan_shape", Accept: "the index is gone"}}, compare.Passed},
		"flips":    {patch, []compare.Rule{gate}, compare.Undecided},
		"same":     {master, []compare.Rule{gate}, compare.Passed},
		"no plans": {echoed("Execution Time: 9.000 ms\n", "Execution Time: 9.100 ms\n"), []compare.Rule{gate}, compare.Undecided},
	} {
		if got := gated(t, filesOf(t, master, c.patch), compare.Options{Rules: c.rules}); got.Outcome != c.want {
			t.Errorf("%s: %s: %q", name, got.Outcome, got.Reasons)
		}
	}
}

func TestPlansWithoutTimesAreComparedAndGated(t *testing.T) {
	master, patch := runsOf("Seq Scan on parcel  (cost=0.00..9.00 rows=5 width=4)\n  Filter: (id = 7)\n"),
		runsOf("Index Scan using parcel_pkey on parcel  (cost=0.00..1.00 rows=5 width=4)\n  Index Cond: (id = 7)\n")
	if answer := plansCompared(t, master, patch).Answer.Text; !strings.HasPrefix(answer, "patch differs from master: its plan changed: Seq Scan on parcel -> Index") {
		t.Errorf("the answer is %q", answer)
	}
	rules := compare.Options{Rules: []compare.Rule{{Metric: "plan_shape", Gate: true}}}
	got := []compare.Outcome{gated(t, filesOf(t, master, patch), rules).Outcome, gated(t, filesOf(t, master, master), rules).Outcome, gated(t, filesOf(t, master, patch), compare.Options{}).Outcome}
	if !slices.Equal(got, []compare.Outcome{compare.Failed, compare.Passed, compare.Undecided}) {
		t.Errorf("changed, unchanged and without a rule: %v", got)
	}
}

func TestAPlanExplainsTheTimingOfItsQuery(t *testing.T) {
	spilled := strings.NewReplacer("quicksort  Memory", "external merge  Disk").Replace(sortInMemory)
	for name, c := range map[string]struct {
		echo   []string
		first  float64
		linked bool
	}{
		"by text":     {[]string{"select 1 from depot;\n", "select * from parcel order by day;\n"}, 900, true},
		"by position": {[]string{"", ""}, 28, true},
		"other times": {[]string{"", ""}, 900, false},
	} {
		side := func(sort string, time float64) (files []string) {
			for run, jitter := range jitter[:3] {
				explain := func(echo string) string { return strings.Replace(echo, "select", "explain (analyze) select", 1) }
				files = append(files, fmt.Sprintf("explain_%d.txt", run+1), explain(c.echo[0])+explained(hashJoin)+"\n"+explain(c.echo[1])+explained(sort),
					fmt.Sprintf("timing_%d.txt", run+1), fmt.Sprintf("%sSELECT 1\nTime: %.3f ms\n%sSELECT 9000\nTime: %.3f ms\n", c.echo[0], c.first*jitter, c.echo[1], time*jitter))
			}
			return files
		}
		answer := plansCompared(t, side(sortInMemory, 45), side(spilled, 72)).Answer
		if got := strings.HasPrefix(answer.Text, "patch is 60% slower in timing") && strings.Contains(answer.Text, "spills"); got != c.linked {
			t.Errorf("%s: %+v", name, answer)
		}
	}
}

func TestAColdCacheIsClaimedOnlyWhereTheBuffersShowIt(t *testing.T) {
	for first, cold := range map[string]bool{"read=500": true, "hit=500": false} {
		runs := []string{explained(strings.NewReplacer("40.000", "95.000", "hit=500", first).Replace(sortInMemory))}
		for _, time := range []string{"40.100", "39.900", "40.000"} {
			runs = append(runs, explained(strings.Replace(sortInMemory, "40.000", time, 1)))
		}
		notes := plansCompared(t, runsOf(runs...), runsOf(runs[1:]...)).Notes
		at := slices.IndexFunc(notes, func(n measure.Note) bool { return n.Code == "slow-first-run" })
		if at < 0 || strings.Contains(notes[at].Message, "cold") != cold {
			t.Errorf("with %s first: %v", first, notes)
		}
	}
}

func TestARuleGatesTemporaryBlocksFromZeroOn(t *testing.T) {
	inMemory := runsOf(explained(sortInMemory), explained(sortInMemory))
	spilled := explained(strings.Replace(sortInMemory, "hit=500", "hit=500, temp read=90 written=90", 1))
	rules := compare.Options{Rules: []compare.Rule{{Metric: "plan_temp_blocks", Gate: true}}}
	for want, patch := range map[compare.Outcome][]string{compare.Passed: inMemory, compare.Failed: runsOf(spilled, spilled)} {
		if gate := gated(t, filesOf(t, inMemory, patch), rules); gate.Outcome != want {
			t.Errorf("%s, want %s: %q", gate.Outcome, want, gate.Reasons)
		}
	}
}

func TestTimeInTriggersIsNotLaidOnANode(t *testing.T) {
	plan := func(node, trigger, whole string) []string {
		text := explained("Delete on depot | " + node + " 0 1\n  Seq Scan on depot | 0.100 9 1")
		return runsOf(strings.Replace(text, "Execution Time: "+node, "Trigger for constraint parcel_depot_fkey: time="+trigger+" calls=9\nExecution Time: "+whole, 1))
	}
	answer := plansCompared(t, plan("0.300", "2.000", "2.400"), plan("0.400", "400.000", "400.500")).Answer
	if !strings.Contains(answer.Text, "its triggers took 400 ms, against 2 ms") || strings.Contains(strings.Join(answer.Details, " "), "time went") {
		t.Errorf("%+v", answer)
	}
}

func TestASpillThatMovedIsNotCalledGone(t *testing.T) {
	sorted := func(table, disk string) string {
		return "\n  Sort | 20.000 90 1\n    Sort Method: external merge  Disk: " + disk + "kB\n    Seq Scan on " + table + " | 5.000 90 1"
	}
	const join = "Merge Join | 50.000 90 1"
	before, after := join+sorted("parcel", "8192")+"\n  Seq Scan on depot | 1.000 90 1", join+"\n  Seq Scan on parcel | 5.000 90 1"+sorted("depot", "1024")
	if remark := plansCompared(t, runsOf(explained(before)), runsOf(explained(after))).PlanChanges[0].Remark; !strings.HasSuffix(remark, "it spills 1 MiB to disk, against 8 MiB") {
		t.Error(remark)
	}
}
