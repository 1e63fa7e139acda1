package parse_test

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/parse"
)

func ExampleRead() {
	session := strings.NewReader("select count(*) from t;\nTime: 161.731 ms\nselect count(*) from t;\nTime: 158.020 ms\n")
	set, err := parse.Read([]parse.Input{parse.Text("session.txt", session)}, parse.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, series := range set.Series {
		for _, run := range series.Runs {
			fmt.Printf("%s: %v %s, line %d\n", series.Labels["benchmark"], run.Value, series.Unit, run.Line)
		}
	}
	// Output:
	// select count(*) from t: 161.731 ms, line 2
	// select count(*) from t: 158.02 ms, line 4
}
