package measure

import "encoding/json"

// Event is something that happened on the server, such as a checkpoint.
type Event struct {
	Kind   string `json:"kind"`
	Labels Labels `json:"labels"`
	// Run is the ID of the run into which it fell, if that is known.
	Run string `json:"run,omitempty"`
	Origin
	// Time is when it began. It is 0, and null in JSON, if the log has no times or their
	// offset from UTC is not known. LocalTime then has it by the log's own clock, if that has one.
	Time      Instant `json:"time"`
	LocalTime string  `json:"local_time,omitempty"`
	// Duration is in milliseconds.
	Duration *float64 `json:"duration"`
	// Subject is what it is about, as docs/server-logs.md lists by kind: a table, a setting, a lock.
	Subject string `json:"subject,omitempty"`
	// Text says in a line what happened.
	Text string `json:"text,omitempty"`
	// Query is the statement concerned, with its constants folded.
	Query string `json:"query,omitempty"`
	// PID is the process that logged it, and Holders are those that held the lock it waited for.
	PID     int   `json:"pid,omitempty"`
	Holders []int `json:"holders,omitempty"`
	// Values are the figures that the log gave with it.
	Values map[string]float64 `json:"values,omitempty"`
	// Folded, unless it is 0, is the number of alike events that this one stands for. It has the first one's time.
	Folded int64 `json:"folded,omitempty"`
}

// MarshalJSON writes null for an unknown time.
func (e Event) MarshalJSON() ([]byte, error) {
	type plainEvent Event
	out := struct {
		plainEvent
		Time *Instant `json:"time"`
	}{plainEvent: plainEvent(e)}
	if e.Time != 0 {
		out.Time = &e.Time
	}
	return json.Marshal(out)
}
