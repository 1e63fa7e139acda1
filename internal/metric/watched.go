package metric

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/unit"
)

// The metrics of a server's log. The first two are under the label "query"; the others are timelines.
var (
	StatementDuration = distribution("statement_duration", "Logged statements", Latency)
	StatementMean     = duration("statement_duration_mean", "The mean duration", 0)
	LoggedStatements  = Metric{Name: "logged_statements", Unit: "/s", Title: "Logged statements"}
	SlowestStatement  = Metric{Name: "slowest_statement", Unit: unit.Milliseconds, Title: "Slowest logged statement"}
)

// Sessions is the timeline of client sessions at work, under the label "wait_event_type".
var Sessions = Metric{Name: "sessions", Unit: "sessions", Title: "Sessions"}

// The timelines of a machine. The shares of CPU time are of all cores, and leave the idle time to make up 100.
var (
	CPUUser   = Metric{Name: "cpu_user", Unit: unit.Percent, Title: "user"}
	CPUSystem = Metric{Name: "cpu_system", Unit: unit.Percent, Title: "system"}
	CPUIOWait = Metric{Name: "cpu_iowait", Unit: unit.Percent, Title: "iowait"}
	CPUSteal  = Metric{Name: "cpu_steal", Unit: unit.Percent, Title: "steal"}
	RunQueue  = Metric{Name: "run_queue", Unit: "processes", Title: "runnable"}
	Blocked   = Metric{Name: "blocked_processes", Unit: "processes", Title: "blocked on I/O"}
	SwapIn    = Metric{Name: "swap_in", Unit: unit.Bytes + "/s", Title: "swapped in"}
	SwapOut   = Metric{Name: "swap_out", Unit: unit.Bytes + "/s", Title: "swapped out"}
)

// The timelines of a disk, under the label "device"; without it, of all disks together.
var (
	DeviceRead  = Metric{Name: "device_read", Unit: unit.Bytes + "/s", Title: "read"}
	DeviceWrite = Metric{Name: "device_write", Unit: unit.Bytes + "/s", Title: "written"}
	// DeviceWait is the mean time of a read or a write, with its time in the queue.
	DeviceWait = Metric{Name: "device_wait", Unit: unit.Milliseconds, Title: "wait"}
	DeviceBusy = Metric{Name: "device_busy", Unit: unit.Percent, Title: "busy"}
)

// IsLogged reports the durations of a logged statement, or one of their figures.
func IsLogged(name string) bool {
	whole, _ := SplitFigure(name)
	return name == StatementDuration.Name || whole == StatementDuration.Name
}

// IsOfMachine reports a timeline of the machine or of a disk.
func IsOfMachine(name string) bool {
	all := []Metric{CPUUser, CPUSystem, CPUIOWait, CPUSteal, RunQueue, Blocked, SwapIn, SwapOut, DeviceRead, DeviceWrite, DeviceWait, DeviceBusy}
	return slices.ContainsFunc(all, func(m Metric) bool { return m.Name == name })
}
