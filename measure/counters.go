package measure

// Counters is what one row of a statistics view counted during one run. A Set
// shows the rows of pg_stat_io as IO instead.
type Counters struct {
	// View is the view's name, such as "pg_stat_wal".
	View   string `json:"view"`
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	Origin
	// Values are keyed by the view's own column names. A counter that is NULL
	// or was not selected is absent.
	Values map[string]float64 `json:"values"`
	// SinceReset says that the counters run from the last reset of the
	// statistics, not from an earlier snapshot.
	SinceReset bool `json:"since_reset"`
	// WasReset says that the reset fell between the run's snapshots, so that a part may be missing.
	WasReset bool `json:"was_reset,omitempty"`
	// Start is when the first snapshot was taken, and Elapsed the milliseconds until the last.
	Start   *Instant `json:"start"`
	Elapsed *float64 `json:"elapsed"`
	// Cover is set where the snapshots cover only part of the run.
	Cover *Cover `json:"cover,omitempty"`
	// Excluded is the reason why the run does not count, if there is one.
	Excluded string `json:"excluded,omitempty"`
}

// Cover is the part of a run that lies between its first and its last snapshot.
type Cover struct {
	// Share is its fraction of the run's time.
	Share float64 `json:"share"`
	// Transactions are those that completed in it, or nil if the files do not tell.
	Transactions *float64 `json:"transactions"`
}
