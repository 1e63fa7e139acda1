package lex

import "testing"

func FuzzTheQuickWayReadsATimeAsTheGeneralOneDoes(f *testing.F) {
	for _, gap := range []string{" ", "T"} {
		for _, end := range []string{"", ".25", "Z", "+01", ".123456-07", "+05:30", "-00:00"} {
			text := "2026-03-02" + gap + "10:00:05" + end
			if _, ok := parseISO(text); !ok {
				f.Errorf("%s takes the slow way", text)
			}
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if quick, ok := parseISO(text); ok {
			if general, known := parseAnyTime(text, UnknownOrder); !known || quick != general {
				t.Errorf("%q is %v, but else %v (%v)", text, quick, general, known)
			}
		}
	})
}
