package report_test

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

func ExampleWrite() {
	post := strings.NewReader("master:\nTime: 100.1 ms\nTime: 100.5 ms\nTime: 99.8 ms\npatch:\nTime: 90.2 ms\nTime: 90.0 ms\nTime: 90.5 ms\n")
	set, err := parse.Read([]parse.Input{parse.Text("post.txt", post)}, parse.Options{Compare: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	result, err := compare.Compare(set, compare.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	var text strings.Builder
	if err := report.Write(&text, "text", result, report.Options{}); err != nil {
		fmt.Println(err)
		return
	}
	answer, _, _ := strings.Cut(text.String(), "\n")
	fmt.Println(answer)
	// Output: patch is 9.9% faster than master.
}
