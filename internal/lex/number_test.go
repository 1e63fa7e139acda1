package lex

import "testing"

func TestNumbersUnderEachDecimalMark(t *testing.T) {
	for _, c := range []struct {
		text  string
		mark  rune
		value float64
		plain string
	}{
		{"1,234.5", '.', 1234.5, "1234.5"}, {"1.234,50", ',', 1234.5, "1234.50"},
		{"1,234", '.', 1234, "1234"}, {"1,234", ',', 1.234, "1.234"},
		{"12 345 678", '.', 12345678, "12345678"}, {"1\u202f234,5", ',', 1234.5, "1234.5"}, {"1'234.5", '.', 1234.5, "1234.5"},
		{"−3.5", '.', -3.5, "-3.5"}, {".5", '.', 0.5, ".5"}, {"1,2e3", ',', 1200, "1.2e3"},
	} {
		if n, ok := ParseNumber(c.text, c.mark); !ok || n != (Number{c.value, c.plain}) {
			t.Errorf("%q under %c is %v, %v", c.text, c.mark, n, ok)
		}
	}
}

func TestWhatIsNoNumber(t *testing.T) {
	for _, text := range []string{"", "-", ".", "NaN", "Inf", "0x10", "1_000", "1e400", "1.2.3", "12 34", "1,23,456", "1,234 567", "--1", "5ms"} {
		if IsNumber(text) {
			t.Errorf("%q is taken for a number", text)
		}
	}
	for _, text := range []string{"0,123", "1234,567", "1,5"} {
		if n, ok := ParseNumber(text, '.'); ok {
			t.Errorf("the comma in %q cannot group, yet it is %v", text, n.Value)
		}
	}
}

func TestStepIsThatOfTheLastDigit(t *testing.T) {
	for plain, want := range map[string]float64{"1.250": 0.001, "980": 1, "1.2e3": 100, "5E-2": 0.01} {
		if got := Step(plain); got < want*0.999 || got > want*1.001 {
			t.Errorf("Step(%q) is %v", plain, got)
		}
	}
}

func TestCountsAreExactlyWhole(t *testing.T) {
	for text, want := range map[string]bool{"12": true, "12.0": true, "12,000": true, "12.5": false, "12.000": false, "1.2e7": false} {
		if n, _ := ParseNumber(text, '.'); n.IsCount() != want {
			t.Errorf("IsCount of %q is not %v", text, want)
		}
	}
}
