package lex

import (
	"testing"
	"time"
)

func TestOnlyADateWithAnOffsetIsOnTheOneClock(t *testing.T) {
	for _, c := range []struct {
		text, utc string
		absolute  bool
	}{
		{"2026-03-02T10:00:05+01", "2026-03-02 09:00:05", true},
		{"2026-03-02 10:00:05.25+05:30", "2026-03-02 04:30:05", true},
		{"2026-03-02T10:00:05Z", "2026-03-02 10:00:05", true},
		{"1772445605", "2026-03-02 10:00:05", true},
		{"1772445605000", "2026-03-02 10:00:05", true},
		{"2026-03-02 10:00:05", "2026-03-02 10:00:05", false},
		{"2 Mar 2026", "2026-03-02 00:00:00", false},
		{"20260302", "2026-03-02 00:00:00", false},
	} {
		if at, ok := ParseDate(c.text, UnknownOrder); !ok || at.Format(time.DateTime) != c.utc || at.Absolute != c.absolute {
			t.Errorf("%q is %v, absolute %v, read %v", c.text, at, at.Absolute, ok)
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	if at, ok := ParseDate("3/4/2026", OrderOf([]string{"3/4/2026", "5/4/2026"})); ok {
		t.Errorf("3/4/2026 is read as %v", at)
	}
	for settles, want := range map[string]time.Month{"25/3/2026": time.April, "3/25/2026": time.March} {
		if at, ok := ParseDate("3/4/2026", OrderOf([]string{"3/4/2026", settles})); !ok || at.Month() != want {
			t.Errorf("beside %s, 3/4/2026 is %v", settles, at)
		}
	}
}

func TestADateIsCutOutOfAName(t *testing.T) {
	for name, want := range map[string][2]string{
		"run_20260302-1005": {"2026-03-02T10:05:00", "run_"},
		"rows_20000000":     {"", "rows_20000000"},
	} {
		if iso, rest := CutDate(name); [2]string{iso, rest} != want {
			t.Errorf("%s gives %q and %q", name, iso, rest)
		}
	}
}
