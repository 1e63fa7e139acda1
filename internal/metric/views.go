package metric

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// View describes one of PostgreSQL's statistics views. That is all it takes to
// read its dumps, subtract them, compare and gate its counters, and report them.
type View struct {
	Name string
	// Keys are the columns that tell its rows apart. A view of one row has none.
	Keys []string
	// Counters are the columns that only grow, of all versions, in the view's order.
	Counters []Metric
}

// The views.
var (
	StatIO = defineView("pg_stat_io", []string{label.BackendType, label.Object, label.Context},
		count("reads"), size("read_bytes"), wait("read_time"), count("writes"), size("write_bytes"), wait("write_time"),
		count("writebacks"), wait("writeback_time"), count("extends"), size("extend_bytes"), wait("extend_time"),
		Metric{Name: "hits", Unit: unit.Count, Quantity: Amount, Traits: Neutral},
		count("evictions"), count("reuses"), count("fsyncs"), wait("fsync_time"))
	// From 14 on. In 18, the last four have moved to pg_stat_io.
	_ = defineView("pg_stat_wal", nil, count("wal_records"), count("wal_fpi"), size("wal_bytes"), count("wal_buffers_full"),
		count("wal_write"), count("wal_sync"), wait("wal_write_time"), wait("wal_sync_time"))
)

// IOTime is the sum of all times of pg_stat_io.
var IOTime = define(Metric{Name: "io_time", Unit: unit.Milliseconds, Quantity: Duration, Traits: Summed, View: StatIO})

// views is filled while the package is initialised, and never changes afterwards.
var views []*View

// Views lists the statistics views.
func Views() []*View { return slices.Clone(views) }

// ViewNamed returns nil for a view that is not known.
func ViewNamed(name string) *View {
	if at := slices.IndexFunc(views, func(v *View) bool { return v.Name == name }); at >= 0 {
		return views[at]
	}
	return nil
}

// Counter looks up one of the view's columns.
func (v *View) Counter(name string) (Metric, bool) {
	if at := slices.IndexFunc(v.Counters, func(m Metric) bool { return m.Name == name }); at >= 0 {
		return v.Counters[at], true
	}
	return Metric{}, false
}

func defineView(name string, keys []string, counters ...Metric) *View {
	v := &View{Name: name, Keys: keys}
	for _, counter := range counters {
		counter.View = v
		v.Counters = append(v.Counters, define(counter))
	}
	views = append(views, v)
	return v
}

func count(name string) Metric { return Metric{Name: name, Unit: unit.Count, Quantity: Amount} }
func size(name string) Metric  { return Metric{Name: name, Unit: unit.Bytes, Quantity: Amount} }
func wait(name string) Metric  { return Metric{Name: name, Unit: unit.Milliseconds, Quantity: Duration} }

// OpBytes is the one column of pg_stat_io that is kept, but is no counter: the
// size of an operation, up to PostgreSQL 17.
const OpBytes = "op_bytes"

// Operation is a kind of I/O, with the counters that pg_stat_io has for it. Bytes may be empty.
type Operation struct{ Noun, Count, Time, Bytes string }

// Operations lists the kinds of I/O that are counted and timed.
func Operations() []Operation {
	return []Operation{
		{"read", "reads", "read_time", "read_bytes"}, {"write", "writes", "write_time", "write_bytes"}, {"writeback", "writebacks", "writeback_time", ""},
		{"extend", "extends", "extend_time", "extend_bytes"}, {"fsync", "fsyncs", "fsync_time", ""},
	}
}

// Timed lists what the view both counts and times, such as wal_sync with wal_sync_time.
func (v *View) Timed() []Operation {
	if v == StatIO {
		return Operations()
	}
	var timed []Operation
	for _, counter := range v.Counters {
		if time, has := v.Counter(counter.Name + "_time"); has {
			timed = append(timed, Operation{Noun: counter.Name, Count: counter.Name, Time: time.Name})
		}
	}
	return timed
}
