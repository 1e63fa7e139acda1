package measure

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// IO is what one row of pg_stat_io counted during one run: that view's Counters,
// in a shape of their own.
type IO struct {
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	Origin
	// Counters are keyed by the names that IOCounters lists. A counter that
	// is NULL or was not selected is absent. In JSON they are fields of the
	// row itself.
	Counters map[string]float64 `json:"-"`
	// SinceReset says that the counters run from the last reset of the
	// statistics, not from an earlier snapshot.
	SinceReset bool `json:"since_reset"`
	// WasReset says that the reset fell between the run's snapshots, so that a part may be missing.
	WasReset bool `json:"was_reset,omitempty"`
	// Start is when the first snapshot was taken, if that is known.
	Start *Instant `json:"start"`
	// Elapsed is the time that the counters cover, in milliseconds.
	Elapsed *float64 `json:"elapsed"`
	// Cover is set where the snapshots cover only part of the run.
	Cover *Cover `json:"cover,omitempty"`
	// OpBytes is the size of one operation where operations are blocks, as
	// up to PostgreSQL 17.
	OpBytes *float64 `json:"op_bytes"`
	// Excluded is the reason why the run does not count, if there is one.
	Excluded string `json:"excluded,omitempty"`
}

// IOCounters lists the counters of pg_stat_io, in the view's order.
func IOCounters() []string {
	return []string{
		"reads", "read_bytes", "read_time", "writes", "write_bytes", "write_time",
		"writebacks", "writeback_time", "extends", "extend_bytes", "extend_time",
		"hits", "evictions", "reuses", "fsyncs", "fsync_time",
	}
}

type plainIO IO

// MarshalJSON writes each counter as a field, null if it is absent.
func (r IO) MarshalJSON() ([]byte, error) {
	head, err := json.Marshal(plainIO(r))
	if err != nil {
		return nil, err
	}
	out := bytes.TrimSuffix(head, []byte("}"))
	for _, name := range IOCounters() {
		value := []byte("null")
		if counter, known := r.Counters[name]; known {
			if value, err = json.Marshal(counter); err != nil {
				return nil, err
			}
		}
		out = fmt.Appendf(out, ",%q:%s", name, value)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (r *IO) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*plainIO)(r)); err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	r.Counters = map[string]float64{}
	for _, name := range IOCounters() {
		var counter *float64
		if raw, present := fields[name]; present {
			if err := json.Unmarshal(raw, &counter); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if counter != nil {
			r.Counters[name] = *counter
		}
	}
	return nil
}
