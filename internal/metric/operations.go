package metric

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
	switch v {
	case StatIO:
		return Operations()
	case StatWAL:
		return []Operation{{Noun: "wal_write", Count: "wal_write", Time: "wal_write_time"}, {Noun: "wal_sync", Count: "wal_sync", Time: "wal_sync_time"}}
	}
	return nil
}
