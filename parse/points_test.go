package parse_test

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/parse"
)

func tpsTable(cells string) string {
	return "tps\n" + strings.Join(strings.Fields(cells), "\n") + "\n"
}

func TestAPointThatMayMarkThousandsIsInDoubt(t *testing.T) {
	const head = "test | master | patch\n"
	checkReadings(t, []reading{
		{"side by side", head + "a | 1.250 ms | 940 ms\n", "time lower case=a 1.25>940", "unread-figures"},
		{"in a list", "master: 2.500 tps\npatch: 700 tps\n", "tps higher 2.5>700", "unread-figures"},
		{"far apart either way", head + "a | 1.250 ms | 140 ms\n", "time lower case=a 1.25>140", quiet},
		{"in another unit", head + "a | 1.250 s | 940 ms\n", "time lower case=a 1250>940", quiet},
		{"beside two decimals", head + "a | 1.250 ms | 940 ms\nb | 7.25 ms | 8 ms\n", "time lower case=a 1.25>940; time lower case=b 7.25>8", quiet},
		{"beside a leading zero", head + "a | 1.250 ms | 940 ms\nb | 0.250 ms | 8 ms\n", "time lower case=a 1.25>940; time lower case=b 0.25>8", quiet},
		{"beside four digits", head + "a | 1.250 ms | 940 ms\nb | 7250 ms | 8 ms\n", "time lower case=a 1.25>940; time lower case=b 7250>8", quiet},
		{"beside a decimal comma", head + "a | 1.250 ms | 940 ms\nb | 7,5 ms | 8 ms\n", "time lower case=a 1250>940; time lower case=b 7.5>8", quiet},
		{"of another metric", "test | master | patch\na | 1.250 ms | 1.500 ms\nb | 940 tps | 950 tps\n", "time lower case=a 1.25>1.5; tps higher case=b 940>950", quiet},
	})
}

func TestAGateDoesNotPassOnAPointThatMayMarkThousands(t *testing.T) {
	files := tree{"master.csv": tpsTable("1.041 1.038 1.043 1.040 1.039"), "patched.csv": tpsTable("962 958 961 960 959")}
	for mark, want := range map[rune]compare.Outcome{0: compare.Undecided, ',': compare.Failed, '.': compare.Passed} {
		set, err := parse.Read(files.inputs("master.csv patched.csv"), parse.Options{Compare: true, Decimal: mark})
		if err != nil {
			t.Fatal(err)
		}
		result, err := compare.Check(set, compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if result.Gate.Outcome != want {
			t.Errorf("with the mark %q: %s, not %s", mark, result.Gate.Outcome, want)
		}
		if mark == 0 && !strings.Contains(result.Notes[0].Message, `"1.038" (master.csv:3) was read as a decimal point, but beside "962" (patched.csv:2)`) {
			t.Errorf("the doubt is %q", result.Notes[0].Message)
		}
	}
}
