package measure_test

import (
	"encoding/json"
	"fmt"

	"github.com/pgverdict/pgverdict/measure"
)

// A stored result holds a Set, which encoding/json reads back.
func ExampleSet() {
	stored := `{"series": [{"metric": "tps", "labels": {"variant": "master"},
		"runs": [{"value": 1000.5}, {"value": 210, "excluded": "aborted"}]}]}`
	var set measure.Set
	if err := json.Unmarshal([]byte(stored), &set); err != nil {
		fmt.Println(err)
		return
	}
	for _, run := range set.Series[0].Runs {
		fmt.Println(set.Series[0].Labels["variant"], run.Value, run.Excluded == "")
	}
	// Output:
	// master 1000.5 true
	// master 210 false
}
