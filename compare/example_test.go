package compare_test

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/parse"
)

func ExampleCompare() {
	set, err := parse.Read([]parse.Input{
		parse.Text("master", strings.NewReader("tps = 1000.1\ntps = 1004.2\ntps = 997.3\n")),
		parse.Text("patch", strings.NewReader("tps = 950.1\ntps = 953.2\ntps = 946.3\n")),
	}, parse.Options{Compare: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	result, err := compare.Compare(set, compare.Options{MarginPct: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	c := result.Comparisons[0]
	fmt.Printf("%s %+.1f%% [%+.1f%%, %+.1f%%] %s\n", c.Metric, *c.ChangePct, c.CIPct[0], c.CIPct[1], c.Verdict)
	// Output: tps -5.1% [-5.8%, -4.3%] regressed
}
