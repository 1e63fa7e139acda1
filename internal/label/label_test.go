package label

import (
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/measure"
)

func TestCompareOrdersAsPeopleDo(t *testing.T) {
	ordered := []string{"", "0.25", "0.5", "1.1", "1.1_default", "1.4", "1.4.1", "1.5", "1.5-patched", "1.6", "1.9.0", "1.10.0", "8", "8.0", "8.5", "8kB", "16", "17.2", "17.2-patched", "17.3", "+Inf", "run", "run2", "run10", "run10b", "walk"}
	for i, a := range ordered {
		for _, b := range ordered[i+1:] {
			if Compare(a, b) >= 0 || Compare(b, a) <= 0 {
				t.Errorf("%q does not come before %q", a, b)
			}
		}
	}
}

func TestCompareIsATotalOrder(t *testing.T) {
	texts := []string{"", "-", "-2", "-1.5", "-x", ".5", "+1", "0.25", "0.5", "0.3x", "1", "01", "1.0", "1e1", "3e9", "3e9f", "4a", "40b2", "10", "16.9", "16.10", "16.9.1",
		"16-a", "16.x", "16.3", "16.3.1", "16.25", "16.10.2", "16.0.1", "+Inf", "+nan", "inf", "-inf", "nan", "1e999", "m", "z", "run10x", "run0010", "run10", "run010x", "run10aaaaaa"}
	for _, a := range texts {
		for _, b := range texts {
			if Compare(a, b) != -Compare(b, a) || (Compare(a, b) == 0) != (a == b) {
				t.Errorf("%q against %q is %d, and the other way %d", a, b, Compare(a, b), Compare(b, a))
			}
			for _, c := range texts {
				if Compare(a, b) < 0 && Compare(b, c) < 0 && Compare(a, c) >= 0 {
					t.Errorf("%q, %q and %q go round in a circle", a, b, c)
				}
			}
		}
	}
}

func TestUsersTextCannotSteerATerminalOrAShell(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("\x1b[31mred\a"), `\x1b[31mred\x07`}, {Printable("a\u009bb\u202ec"), `a\x9bb\u202ec`},
		{Printable("a\r\nb\tc"), "a  b c"}, {Printable("größe \xff"), "größe \ufffd"},
		{ShellWord("io_method=sync/"), "io_method=sync/"}, {ShellWord("it's $x"), `'it'\''s $x'`}, {ShellWord(""), "''"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestSetOperationsTellAnEmptyValueFromAMissingLabel(t *testing.T) {
	a, b := measure.Labels{"x": "1", "y": "", "z": "3"}, measure.Labels{"x": "1", "z": "4"}
	if got := Varying([]measure.Labels{b, a}); !slices.Equal(got, []string{"y", "z"}) {
		t.Errorf("Varying = %v", got)
	}
	if Contains(b, measure.Labels{"y": ""}) || !Contains(a, measure.Labels{"y": ""}) || Key(a) == Key(Without(a, "y")) {
		t.Error("an empty value passed for a missing label")
	}
	for _, c := range [][2]string{
		{Pairs(Shared(a, b)), "x=1"}, {Pairs(Merge(a, b)), "x=1, y=, z=4"}, {Pairs(Only(b, "x", "y")), "x=1"}, {Pairs(a), "x=1, y=, z=3"},
		{Title(measure.Labels{Clients: "4", Case: "q1", Variant: "master"}), "master, q1, clients=4"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
