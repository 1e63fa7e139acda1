package unit

import "testing"

func TestQuantitiesAreWrittenInTheUnitThatReadsBest(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(0.0125), "12.5 us"}, {Duration(4631.6), "4.63 s"}, {Duration(61000), "61 s"}, {Duration(0.0005), "500 ns"},
		{Duration(0), "0 ms"}, {Duration(-0.25), "-250 us"}, {Range(0.008, 0.016), "8-16 us"},
		{Size(1023), "1023 B"}, {Size(8192), "8 KiB"}, {Size(3 << 29), "1.5 GiB"}, {Format(2<<20, "bytes/s", 3), "2 MiB/s"},
		{Format(1200, Count, 3), "1200"}, {Short(100, 2), "100"}, {Short(0.1204, 3), "0.12"},
		{Grouped(4140581), "4,140,581"}, {Grouped(-100000), "-100,000"}, {Grouped(999), "999"},
		{Change(2.9624), "+2.96%"}, {Change(-36.99), "-37.0%"}, {Change(3592.2), "+3592%"}, {Change(-0.001), "0.00%"},
		{Plural(1, "run"), "1 run"}, {Plural(1200, "run"), "1,200 runs"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAShareNeverRoundsToAllOrNothing(t *testing.T) {
	for fraction, want := range map[float64]string{0: "0%", 5e-7: "0.00005%", 0.0038: "0.38%", 0.362: "36%", 0.99616: "99.6%", 0.99997: "99.997%", 1: "100%"} {
		if got := Share(fraction); got != want {
			t.Errorf("Share(%v) = %q, want %q", fraction, got, want)
		}
	}
}

func TestDurationsConvertExactly(t *testing.T) {
	for name, want := range map[string]float64{"ns": 8e-6, "us": 0.008, "µs": 0.008, "MSEC": 8, "seconds": 8000, "min": 480e3, "h": 288e5} {
		if got, known := ToMilliseconds(8, name); !known || got != want {
			t.Errorf("8 %s = %v ms, want %v", name, got, want)
		}
	}
	if _, known := ToMilliseconds(8, "tps"); known {
		t.Error("tps passed for a unit of time")
	}
}
