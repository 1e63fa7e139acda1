package parse_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// timedRun completes 100 transactions in each of ten seconds, from 2026-03-25 10:00:00 UTC.
func timedRun() string {
	var run strings.Builder
	for second := 1; second <= 10; second++ {
		fmt.Fprintf(&run, "progress: %d.000 s, 100.0 tps, lat 10.000 ms stddev 1.000, 0 failed\n", 1774432800+second)
	}
	return run.String() + "transaction type: <builtin: TPC-B (sort of)>\nnumber of clients: 1\nduration: 10 s\n" +
		"number of transactions actually processed: 1000\ntps = 100.000000 (without initial connection time)\n"
}

func TestAViewPolledUnderDateIsOnTheRunsClock(t *testing.T) {
	polled := ""
	for second := 6; second <= 11; second++ {
		polled += fmt.Sprintf("Wed Mar 25 10:00:%02d UTC 2026\nwal_records,wal_bytes\n%d,%d\n", second, 700*second, 9000*second)
	}
	result := tree{"in/run.txt": timedRun(), "in/wal.txt": polled}.described(t, "in")
	if len(result.Counters) != 1 || result.Counters[0].Cover == nil || !hasNote(result, "partial-cover") {
		t.Fatalf("%+v with the notes %q", result.Counters, noteCodes(result))
	}
	// Times that are cut to the second count as its middle, so the series begins 6.5 s into the run.
	if row := result.Counters[0]; row.Values["wal_records"] != 3500 || *row.Cover.Transactions != 350 {
		t.Errorf("%v in %v transactions", row.Values, *row.Cover.Transactions)
	}
}

func TestOneListingAmongResultsIsNoMeasureOfWaits(t *testing.T) {
	listing := func(second, count int) string {
		return fmt.Sprintf("\nnow,wait_event_type,wait_event,count\n2026-03-25 10:00:%02d.5+00,Lock,tuple,%d\n", second, count)
	}
	if result := (tree{"run.txt": timedRun() + listing(1, 2)}).described(t, "run.txt"); len(result.Waits) != 0 {
		t.Errorf("one listing gives %+v", result.Waits)
	}
	result := tree{"run.txt": timedRun() + listing(1, 2) + listing(2, 4)}.described(t, "run.txt")
	if len(result.Waits) != 1 || !maps.Equal(result.Waits[0].Sessions, map[string]float64{"Lock:tuple": 3}) {
		t.Errorf("two listings give %+v", result.Waits)
	}
}
