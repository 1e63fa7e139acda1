package parse

import (
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
)

func onlyPlan(t *testing.T, name, content string) (measure.Plan, *measure.Set) {
	t.Helper()
	set, err := Read([]Input{Text(name, strings.NewReader(content))}, Options{})
	if err != nil || len(set.Plans) != 1 {
		t.Fatalf("%s: %v, %+v", name, err, set)
	}
	return set.Plans[0], set
}

// steady leaves out what differs between two runs of one query. Workers share the work in another way each time.
func steady(plan measure.Plan, isParallel bool) []measure.PlanNode {
	var nodes []measure.PlanNode
	for _, node := range plan.Nodes {
		node.Line, node.Values, node.Details = 0, maps.Clone(node.Values), maps.Clone(node.Details)
		for key := range node.Values {
			if key == plans.Time || isParallel && !slices.Contains([]string{plans.Cost, plans.PlanRows, plans.WorkersPlanned, plans.WorkersLaunched}, key) {
				node.Values[key] = 0
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

var nodeType, isBlocks = regexp.MustCompile(`"Node Type":`), regexp.MustCompile(`^(shared|local|temp)_`)

func TestAllFormatsGiveTheSameTree(t *testing.T) {
	for _, version := range []string{"pg12", "pg14", "pg18"} {
		recorded := recordedPlans(t, "trees-"+version)
		if len(recorded) != 160 {
			t.Fatalf("%s has %d recordings", version, len(recorded))
		}
		for name, content := range recorded {
			stem, query := strings.TrimSuffix(name, path.Ext(name)), strings.Split(name, "-")[0]
			got, set := onlyPlan(t, name, content)
			want, wantSet := onlyPlan(t, name, recorded[stem+".json"])
			if count := len(nodeType.FindAllString(recorded[stem+".json"], -1)); got.Incomplete || len(got.Nodes) != count || len(set.Notes) > 0 {
				t.Errorf("%s %s: %d nodes of %d, and the notes %v", version, name, len(got.Nodes), count, set.Notes)
				continue
			}
			// Each insert dirties other blocks, and TEXT says nothing of buffers where none was used.
			if query == "trigger" || query == "sets" {
				for _, node := range slices.Concat(got.Nodes, want.Nodes) {
					maps.DeleteFunc(node.Values, func(key string, _ float64) bool { return isBlocks.MatchString(key) })
				}
			}
			wantNodes := steady(want, query == "parallel")
			for i, node := range steady(got, query == "parallel") {
				if !reflect.DeepEqual(node, wantNodes[i]) {
					t.Errorf("%s %s:\n%+v, but JSON has\n%+v", version, name, node, wantNodes[i])
				}
			}
			if !slices.Equal(slices.Sorted(maps.Keys(got.Values)), slices.Sorted(maps.Keys(want.Values))) || got.Values[plans.JITFunctions] != want.Values[plans.JITFunctions] {
				t.Errorf("%s %s: the values are %v, but JSON has %v", version, name, got.Values, want.Values)
			}
			if strings.Contains(name, "settings") && (len(set.Settings) != 1 || set.Settings[0].Values["search_path"] != "trees" ||
				!maps.Equal(set.Settings[0].Values, wantSet.Settings[0].Values)) {
				t.Errorf("%s %s: the settings are %v, but JSON has %v", version, name, set.Settings, wantSet.Settings)
			}
		}
	}
}

const joinPlan = ` Hash Join  (cost=1.00..9.00 rows=5 width=4) (actual time=0.100..0.900 rows=5 loops=1)
   Buffers: shared hit=7 read=2, temp read=3 written=4
   ->  Seq Scan on a  (cost=0.00..2.00 rows=5 width=4) (actual time=0.010..0.020 rows=5 loops=1)
   ->  Hash  (cost=1.00..1.00 rows=5 width=4) (actual time=0.010..0.020 rows=5 loops=1)
         ->  Seq Scan on b  (cost=0.00..1.00 rows=5 width=4) (actual time=0.010..0.020 rows=5 loops=1)
 Settings: work_mem = '64kB'
 Planning:
   Buffers: shared hit=100
 Execution Time: 2.500 ms
`

func TestADamagedPlanIsNotedAndItsTimeCounts(t *testing.T) {
	for pattern, line := range map[string]int{`.*Seq Scan on b.*\n`: 4, `(?m)^ +`: 4, `-> +Seq Scan on a.*`: 1} {
		plan, set := onlyPlan(t, "in", regexp.MustCompile(pattern).ReplaceAllString(joinPlan, ""))
		if !plan.Incomplete || len(set.Notes) != 1 || set.Notes[0].Code != "broken-plan" || set.Notes[0].Line != line || plan.Values[plans.ExecutionTime] != 2.5 {
			t.Errorf("without %s: %+v, and the notes %v", pattern, plan, set.Notes)
		}
	}
}

func TestAPlanSharesTheLabelsOfItsTimesWithItsCountsAndSettings(t *testing.T) {
	const header = "QUERY PLAN\n----------\n"
	set, err := Read([]Input{Text("in", strings.NewReader(header+joinPlan+header+strings.ReplaceAll(joinPlan, "on a", "on c")))}, Options{})
	if err != nil || len(set.Plans) != 2 || len(set.Series) != 8 || len(set.Settings) != 2 {
		t.Fatalf("%v, %+v", err, set)
	}
	for i, name := range []string{"plan on a, b", "plan on b, c"} {
		got := map[string]float64{}
		for _, series := range set.Series {
			if maps.Equal(series.Labels, set.Plans[i].Labels) {
				got[series.Metric] = series.Runs[0].Value
			}
		}
		want := map[string]float64{"execution_time": 2.5, "plan_buffers": 9, "plan_buffers_read": 2, "plan_temp_blocks": 4}
		if !maps.Equal(got, want) || set.Plans[i].Labels["benchmark"] != name || set.Settings[i].Labels["benchmark"] != name {
			t.Errorf("%s: %v, %v and %v", name, got, set.Plans[i].Labels, set.Settings[i].Labels)
		}
	}
}

func TestPlainPlansMakeVariantsOnlyByThemselves(t *testing.T) {
	const plain = "Seq Scan on a  (cost=0.00..2.00 rows=5 width=4)\n\n"
	for post, want := range map[string][]string{
		"On master:\n\n" + plain + "With the patch:\n\n" + plain:                                          {"master", "patch"},
		"On master:\n\n" + joinPlan + "\nWith the patch:\n\n" + joinPlan + "\nWith v2 patch:\n\n" + plain: {"master", "patch", ""},
	} {
		set, err := Read([]Input{Text("post.txt", strings.NewReader(post))}, Options{Compare: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, plan := range set.Plans {
			got = append(got, plan.Labels["variant"])
		}
		if len(set.Variants) != 2 || !slices.Equal(got, want) {
			t.Errorf("the plans are of %q, want %q, and the variants are %v", got, want, set.Variants)
		}
	}
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	deep := `[{"Plan": ` + strings.Repeat("{\"Node Type\": \"Limit\", \"Plans\": [\n", plans.MaxDepth+9)
	if _, err := Read([]Input{Text("in", strings.NewReader(deep))}, Options{}); err == nil || !strings.Contains(err.Error(), "in:502: ") || !strings.Contains(err.Error(), "500") {
		t.Errorf("got %v", err)
	}
}

func TestQueriesGetShortDistinctTitles(t *testing.T) {
	long := "select " + strings.Repeat("total, ", 12) + "%s" + strings.Repeat(", total", 12) + " from t"
	titles := map[string]string{
		"/* by day */ explain analyze select 1":  "by day",
		"explain (analyze, buffers) select 2":    "select 2",
		"explain (analyze) select 3":             "select 3 [analyze]",
		"explain (analyze, timing off) select 3": "select 3 [analyze, timing off]",
		strings.Replace(long, "%s", "day", 1):    "day",
		strings.Replace(long, "%s", "week", 1):   "week",
	}
	statements, session := slices.Sorted(maps.Keys(titles)), ""
	for _, statement := range statements {
		session += statement + ";\nTime: 1.000 ms\n"
	}
	set, err := Read([]Input{Text("in", strings.NewReader(session))}, Options{})
	if err != nil || len(set.Series) != len(titles) {
		t.Fatalf("%v, %+v", err, set)
	}
	for i, series := range set.Series {
		if title := label.Title(series.Labels); !strings.Contains(title, titles[statements[i]]) || len(title) > 80 || strings.Contains(title, "explain") ||
			strings.Contains(label.Pairs(series.Labels), label.QueryName) {
			t.Errorf("%s is titled %s", statements[i], title)
		}
	}
}
