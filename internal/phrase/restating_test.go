package phrase

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

func TestTitlesDropOnlyWhatEveryCaseRestates(t *testing.T) {
	for given, want := range map[string]string{
		"case=c1 clients=1 threads=1; case=c8 clients=8 threads=2":                     "clients=1; clients=8",
		"clients=8 threads=8; clients=8 threads=2":                                     "clients=8; clients=8, threads=2",
		"case=s1 scale=1; case=s2 scale=10; case=s3 scale=1":                           "s1, scale=1; s2, scale=10; s3, scale=1",
		"case=c8 clients=8; case=c-8 clients=8":                                        "c8, clients=8; c-8, clients=8",
		"case=t1 threads=1; case=t2 threads=2":                                         "threads=1; threads=2",
		"case=simple/4 clients=4 mode=simple; case=extended/8 clients=8 mode=extended": "clients=4, mode=simple; clients=8, mode=extended",
		"case=Q1 workers=1; case=Q2 workers=2":                                         "Q1, workers=1; Q2, workers=2",
		"case=r<1 rows=1; case=r>8 rows=8":                                             "r<1, rows=1; r>8, rows=8",
		"query=Q3; query=4":                                                            "Q3; query=4",
	} {
		var cases []measure.Labels
		for pairs := range strings.SplitSeq(given, "; ") {
			cases = append(cases, measure.Labels{})
			for pair := range strings.FieldsSeq(pairs) {
				name, value, _ := strings.Cut(pair, "=")
				cases[len(cases)-1][name] = value
			}
		}
		var titles []string
		for _, labels := range cases {
			titles = append(titles, Title(label.Without(labels, Restating(cases)...)))
		}
		if got := strings.Join(titles, "; "); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}
