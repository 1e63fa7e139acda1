package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/metric"
)

func TestVmstatRecordings(t *testing.T) {
	read := func(values ...float64) gauge { return gauge{metric.DeviceRead, "", kib, values} }
	checkRecordings(t, "samples/vmstat", DetectVmstat, ReadVmstat, map[string]outcome{
		"t.log": {ticks: "2026-12-26 00:23:44-45-46-47-48-49-50-51-52-53-54-55-56-57-58-59-00-01-02-03-04-05-06-07", gauges: []gauge{
			machine(metric.RunQueue, 2, 10, 2, 3, 4, 2, 3, 2, 2, 2, 7, 8, 5, 4, 8, 5, 4, 5, 5, 4, 3, 4, 4),
			machine(metric.CPUSteal, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 5, 5, 2, 5, 5, 10, 5, 19, 0, 8, 11),
		}},
		"prefixed.log": {ticks: "2026-12-25 23:23:44-45-46-47", gauges: []gauge{
			machine(metric.RunQueue, 2, 7, 2), machine(metric.Blocked, 0, 0, 0), machine(metric.SwapIn, 0, 0, 0), machine(metric.SwapOut, 0, 0, 0),
			machine(metric.CPUUser, 25, 27, 28), machine(metric.CPUSystem, 38, 42, 43), machine(metric.CPUIOWait, 2, 0, 1),
			read(1420, 1600, 1068), {metric.DeviceWrite, "", kib, []float64{19620, 13932, 20136}},
		}},
		"twice.log": {ticks: "2026-12-25 23:23:44-45-46-47-48", gauges: []gauge{read(1436, 1584, 1068, 420)}},
		"wide.log":  {ticks: "2026-12-25 23:23:44-45-46-47", gauges: []gauge{read(1432, 1600, 1068), machine(metric.CPUUser, 25, 28, 28)}},
	})
}

func TestVmstatCutAnywhereGivesNoOtherFigure(t *testing.T) {
	for _, name := range []string{"prefixed.log", "twice.log", "wide.log"} {
		t.Run(name, func(t *testing.T) { checkCuts(t, "samples/vmstat/"+name, ReadVmstat) })
	}
}

func TestRowsWithoutAHeaderAreRefused(t *testing.T) {
	input := rowAt(0, 11) + rowAt(1, 12) + rowAt(2, 13)
	if !DetectVmstat([]byte(input)) || DetectVmstat([]byte(strings.ReplaceAll(input, " 68 ", " 18 "))) {
		t.Error("the shares of CPU time do not decide what is detected")
	}
	outcome{ticks: "none", notes: "unusable-samples:1", rest: strings.TrimSpace(input)}.check(t, ReadVmstat, input)
}

const vmstatHead = " r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st                 UTC\n"

func rowAt(second, running int) string {
	return fmt.Sprintf("%2d  0      0 812000   4096  20480    0    8   100   200  900 1500 20 10 68  2  0 2026-03-25 10:00:%02d\n", running, second)
}

func TestVmstatShapes(t *testing.T) {
	boot := vmstatHead + rowAt(0, 1)
	running := func(values ...float64) []gauge { return []gauge{machine(metric.RunQueue, values...)} }
	for name, c := range map[string]struct {
		input string
		want  outcome
	}{
		"swapping in KiB": {boot + rowAt(1, 2), outcome{ticks: "2026-03-25 10:00:00-01", gauges: []gauge{{metric.SwapOut, "", kib, []float64{8}}}}},
		"swapping in MiB": {vmstatHead + "1 0 0 793 5 21 0 0 1 2 9 15 20 10 68 2 0 2026-03-25 10:00:00\n2 0 0 791 5 21 0 3 1 2 9 15 20 10 68 2 0 2026-03-25 10:00:01\n",
			outcome{ticks: "2026-03-25 10:00:00-01", notes: "samples-assumed:3", gauges: []gauge{{metric.SwapOut, "", mib, []float64{3}}}}},
		"figures run together": {boot + " 3  0      0 812000   4096  20480    0    8   100   200  900 1500  0  0100  0  0 2026-03-25 10:00:01\n",
			outcome{ticks: "2026-03-25 10:00:00-01", gauges: append(running(3), machine(metric.CPUSystem, 0))}},
		"a row lacks columns": {boot + rowAt(1, 2) + " 3  0  0 812000 4096 20480 0 8 100 200 20 10 68 2 0 2026-03-25 10:00:02\n" + rowAt(3, 4) + rowAt(4, 5),
			outcome{ticks: "2026-03-25 10:00:00-01 03-04", notes: "samples-left-out:4 samples-left-out:4", gauges: running(2, 5)}},
		"a counter of the kernel wraps": {boot + rowAt(1, 2) + strings.Replace(rowAt(2, 3), " 68  2 ", " 68 4000000123 ", 1),
			outcome{ticks: "2026-03-25 10:00:00-01", notes: "samples-left-out:4 samples-left-out:4", gauges: running(2)}},
		"the last line is cut": {boot + rowAt(1, 2) + rowAt(2, 3)[:40], outcome{ticks: "2026-03-25 10:00:00-01", notes: "samples-left-out:4", gauges: running(2)}},
		"the clock goes back": {vmstatHead + rowAt(5, 1) + rowAt(6, 2) + rowAt(4, 3) + rowAt(6, 4) + rowAt(7, 5),
			outcome{ticks: "2026-03-25 10:00:05-06-07", notes: "samples-left-out:4", gauges: running(2, 5)}},
		"a pipe held the rows back": {boot + rowAt(0, 2) + rowAt(0, 3) + rowAt(0, 4) + rowAt(9, 5), outcome{ticks: "none", notes: "unusable-samples:3"}},
		"started for each report":   {boot + vmstatHead + rowAt(1, 1), outcome{ticks: "none", notes: "unusable-samples:2"}},
		"a result among the rows": {boot + "progress: 1.0 s, 812.0 tps, lat 4.911 ms stddev 1.207, 0 failed\n" + rowAt(1, 2),
			outcome{ticks: "2026-03-25 10:00:00-01", rest: "progress: 1.0 s, 812.0 tps, lat 4.911 ms stddev 1.207, 0 failed", gauges: running(2)}},
	} {
		t.Run(name, func(t *testing.T) { c.want.check(t, ReadVmstat, c.input) })
	}
}
