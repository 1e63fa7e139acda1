package plan

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"+------+\n| QUERY PLAN |\n+------+\n| Result  (cost=0.|\n|..00 rows=1) |\n| Execution Time: 2.500 ms |\n+------+\n(2 rows)\n",
		"-[ RECORD 1 ]---\nQUERY PLAN | Seq Scan on t (cost=0…\n           │…)\n-[ RECORD 2 ]---\nQUERY PLAN | Execution Time: 2\n           ; .500 ms\n",
		"QUERY PLAN,\"[\n  {\"\"Plan\"\": {},\n  \"\"Execution Time\"\": 2.500}\n]\"\n",
		"- Plan:  +\n    Node Type: \"Result\" +\n  Execution Time: 2.500\n",
		"<explain>\n<Query>\n<Execution-Time>2.500</Execution-Time>\n</Query>\n</explain>\n",
		"-- Aggregate  (cost=1..2 ro.\n-- ws=1)\n> -> Seq Scan on t\n\n JIT:\n  Functions: 2\n",
		"Sort (cost=1..2 rows=1)\n  Sort Method: x Disk: 4kB\n  Worker 0: Batches: 2\n  InitPlan 1\n    -> Result\n  -> Seq Scan on \"a\" b (never executed)\nSettings: a = 'b'\nJIT:\n  Functions: 2\n",
		`[{"Plan": {"Node Type": "Sort", "Sort Key": ["a"], "Plans": [{"Node Type": "Result", "Actual Loops": 0}]}}]`,
		"- Plan:\n    Node Type: \"Sort\"\n    Sort Key:\n      - \"a\"\n    Plans:\n      - Node Type: \"Result\"\n",
		"<explain>\n<Plan>\n<Node-Type>Sort</Node-Type>\n<Sort-Key>\n<Item>a</Item>\n</Sort-Key>\n</Plan>\n</explain>\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		doc, err := text.Read("in", strings.NewReader(input))
		if err != nil {
			return
		}
		floor := 0
		for _, p := range Find(doc) {
			if p.First < floor || p.Last < p.First || p.Last >= len(doc.Lines) {
				t.Fatalf("the plan %+v is out of place after %d of %d lines", p, floor, len(doc.Lines))
			}
			for _, time := range p.Times {
				if time.Line < p.First || time.Line > p.Last {
					t.Errorf("%+v lies outside %+v", time, p)
				}
			}
			floor = p.Last + 1
			if p.Excerpt {
				continue
			}
			if tree, err := p.Tree(doc); err == nil && len(tree.Nodes) > 0 {
				if err := sets.Check(&measure.Set{Plans: []measure.Plan{{Nodes: tree.Nodes}}}); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
