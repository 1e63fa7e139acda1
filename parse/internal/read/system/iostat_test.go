package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/metric"
)

func vda(m metric.Metric, factor float64, values ...float64) gauge {
	return gauge{m, "vda", factor, values}
}

func TestIostatRecordings(t *testing.T) {
	const ticks = "2026-12-25 23:23:44-45-46-47"
	busy := vda(metric.DeviceBusy, 1, 6.8, 2.8, 6.4)
	checkRecordings(t, "samples/iostat", DetectIostat, ReadIostat, map[string]outcome{
		"x.log": {ticks: ticks, gauges: []gauge{
			machine(metric.CPUUser, 24.88, 27.27, 28.36), machine(metric.CPUSystem, 38.31, 41.41, 42.79),
			machine(metric.CPUIOWait, 1.99, 0.51, 1), machine(metric.CPUSteal, 0, 0, 0), busy,
			vda(metric.DeviceRead, kib, 2064, 1588, 1080), vda(metric.DeviceWrite, kib, 20396, 13920, 20148),
			vda(metric.DeviceWait, 1, (117*0.08+387*0.11)/504, (113*0.06+286*0.08)/399, (87*0.05+380*0.09)/467),
		}},
		"x-y.log":     {ticks: ticks, gauges: []gauge{vda(metric.DeviceRead, kib, 2084, 1576, 1092), machine(metric.CPUUser, 24.88, 27.27, 28.36), busy}},
		"human.log":   {ticks: ticks, gauges: []gauge{vda(metric.DeviceRead, mib, 2, 1.5, 1.1), vda(metric.DeviceWrite, mib, 19.9, 13.6, 19.7), machine(metric.CPUUser, 24.9, 27.1, 28.5), busy}},
		"plain.log":   {ticks: ticks, gauges: []gauge{vda(metric.DeviceRead, kib, 2059.41, 1580, 1088), vda(metric.DeviceWrite, kib, 20190.1, 13912, 20156), vda(metric.DeviceBusy, 1), vda(metric.DeviceWait, 1)}},
		"short.log":   {ticks: ticks, gauges: []gauge{vda(metric.DeviceWait, 1, 0.13, 0.1, 0.11), vda(metric.DeviceRead, 1), machine(metric.CPUUser), busy}},
		"cpu.log":     {ticks: ticks, gauges: []gauge{machine(metric.CPUIOWait, 1.99, 0.51, 1), vda(metric.DeviceBusy, 1)}},
		"untimed.log": {ticks: "3 reports without times"},
		"iso-m-z.log": {ticks: "2026-12-25 23:23:44-45-46-47", gauges: []gauge{vda(metric.DeviceRead, mib, 1.45, 1.55, 1.05), vda(metric.DeviceWrite, mib, 19.92, 13.59, 19.68), busy}},
	})
}

func TestIostatCutAnywhereGivesNoOtherFigure(t *testing.T) {
	for _, name := range []string{"x.log", "human.log", "short.log", "cpu.log", "plain.log"} {
		t.Run(name, func(t *testing.T) { checkCuts(t, "samples/iostat/"+name, ReadIostat) })
	}
}

const (
	linux        = "Linux 5.14.0 (db1) \t03/25/26 \t_x86_64_\t(4 CPU)\n\n"
	deviceHeader = "Device:   r/s   w/s  rsec/s  wsec/s  await  %util\n"
)

// reportAt has four lines if it has one row.
func reportAt(second int, rows ...string) string {
	return fmt.Sprintf("03/25/26 10:00:%02d\n", second) + deviceHeader + strings.Join(append(rows, "", ""), "\n")
}

func vdaRow(busy int) string {
	return fmt.Sprintf("vda      1.37  2.11   16.13   32.29   4.00  %5.2f", float64(busy))
}

func TestIostatShapes(t *testing.T) {
	boot := linux + reportAt(0, vdaRow(1))
	busy := func(values ...float64) []gauge { return []gauge{vda(metric.DeviceBusy, 1, values...)} }
	for name, c := range map[string]struct {
		input string
		want  outcome
	}{
		"sectors, and one wait for both": {boot + reportAt(1, vdaRow(10)),
			outcome{ticks: "2026-03-25 10:00:00-01", gauges: []gauge{vda(metric.DeviceRead, 512, 16.13), vda(metric.DeviceWrite, 512, 32.29), vda(metric.DeviceWait, 1, 4)}}},
		"-z leaves out an idle device": {boot + reportAt(1, vdaRow(10)) + reportAt(2) + reportAt(3, vdaRow(30)),
			outcome{ticks: "2026-03-25 10:00:00-01-02-03", gauges: append(busy(10, 0, 30), vda(metric.DeviceWait, 1, 4, unknown, 4))}},
		"a long name has its own line": {boot + reportAt(1, "data-volume", vdaRow(10)[3:]),
			outcome{ticks: "2026-03-25 10:00:00-01", gauges: []gauge{{metric.DeviceBusy, "data-volume", 1, []float64{10}}}}},
		"a row lacks columns": {boot + reportAt(1, vdaRow(10)) + reportAt(2, "vda  1.00  2.00") + reportAt(3, vdaRow(30)),
			outcome{ticks: "2026-03-25 10:00:00-01-02-03", notes: "samples-left-out:13", gauges: busy(10, unknown, 30)}},
		"a device's first row lacks columns": {boot + reportAt(1, vdaRow(10), "vdb  1.00  2.00") + reportAt(2, vdaRow(20), "vdb"+vdaRow(50)[3:]),
			outcome{ticks: "2026-03-25 10:00:00-01-02", notes: "samples-left-out:10", gauges: []gauge{{metric.DeviceBusy, "vdb", 1, []float64{unknown, 50}}}}},
		"the shares of CPU time lack a column": {"03/25/26 10:00:00\navg-cpu: %user %system %idle\n 1.00 1.00 98.00\n\n03/25/26 10:00:01\navg-cpu: %user %system %idle\n 5.00 90.00\n\n" +
			"03/25/26 10:00:02\navg-cpu: %user %system %idle\n 7.00 3.00 90.00\n",
			outcome{ticks: "2026-03-25 10:00:00-01-02", notes: "samples-left-out:7", gauges: []gauge{machine(metric.CPUUser, unknown, 7)}}},
		"the clock goes back": {linux + reportAt(5, vdaRow(1)) + reportAt(6, vdaRow(10)) + reportAt(4, vdaRow(20)) + reportAt(6, vdaRow(30)) + reportAt(7, vdaRow(40)),
			outcome{ticks: "2026-03-25 10:00:05-06-07", notes: "samples-left-out:12", gauges: busy(10, 40)}},
		"started again": {boot + reportAt(1, vdaRow(10)) + linux + reportAt(7, vdaRow(1)) + reportAt(8, vdaRow(20)),
			outcome{ticks: "2026-03-25 10:00:00-01 07-08", gauges: busy(10, 20)}},
		"started for each report": {boot + linux + reportAt(1, vdaRow(1)), outcome{ticks: "none", notes: "unusable-samples:4"}},
		"times without a date":    {strings.ReplaceAll(boot+reportAt(1, vdaRow(10)), "03/25/26 10", "Time: 10"), outcome{ticks: "2 reports without times", notes: "unusable-samples:4"}},
		"a result among the reports": {boot + "tps = 812.5 (without initial connection time)\n" + reportAt(1, vdaRow(10)),
			outcome{ticks: "2026-03-25 10:00:00-01", rest: "tps = 812.5 (without initial connection time)", gauges: busy(10)}},
	} {
		t.Run(name, func(t *testing.T) { c.want.check(t, ReadIostat, c.input) })
	}
}

func TestOnlyTheBusiestDevicesAreKept(t *testing.T) {
	rows := []string{"loop0" + vdaRow(99)[3:], "idle  0.00  0.00  0.00  0.00  0.00  0.00"}
	for i := 1; i <= mostDevices+1; i++ {
		rows = append(rows, fmt.Sprint("sd", i, vdaRow(i)[3:]))
	}
	outcome{ticks: "2026-03-25 10:00:00-01", notes: "samples-left-out:2", gauges: []gauge{
		{metric.DeviceBusy, "sd2", 1, []float64{2}}, {metric.DeviceBusy, "sd1", 1, nil}, {metric.DeviceBusy, "loop0", 1, nil}, {metric.DeviceBusy, "idle", 1, nil},
	}}.check(t, ReadIostat, reportAt(0, rows...)+reportAt(1, rows...))
}
