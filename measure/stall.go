package measure

// Stall is a stretch of a run in which nothing, or almost nothing, completed.
type Stall struct {
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	Origin
	// Time is when it began, or nil if the run has no clock.
	Time *Instant `json:"time"`
	// Start is in milliseconds since the run began, and Duration in milliseconds.
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
	// Resolution is the length of the intervals that it was seen in, by up to which it may have begun earlier and ended later. It is 0 if they are exact.
	Resolution float64 `json:"resolution,omitempty"`
	// Speed is the throughput during it as a fraction of the usual one; 0 if nothing completed.
	Speed float64 `json:"speed"`
	// Cause is "lock", "replication", "wal", "io", "cpu", "memory" or "restart". It is nil if nothing given explains the stall.
	Cause *string `json:"cause"`
	// WaitEvent is what the clients waited on, as in "Lock:relation", and Blocker the process that held that lock.
	WaitEvent *string `json:"wait_event"`
	Blocker   *int    `json:"blocker"`
	// Evidence is what the other files show of that time, the most telling first.
	Evidence []Evidence `json:"evidence"`
}

// Evidence is one thing that was seen, or looked for in vain.
type Evidence struct {
	// Bearing is "cause", "symptom", "ruled-out" or "missing".
	Bearing string `json:"bearing"`
	// Text is a sentence, which may be reworded.
	Text string `json:"text"`
	// Origin is empty for what is missing.
	Origin
}

// Waits is what the sessions were doing during one run, by samples of pg_stat_activity.
type Waits struct {
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	Origin
	// Samples counts the moments at which the server was asked, with those at which no session was at work.
	Samples int `json:"samples"`
	// Sessions is the mean number of client sessions in each wait event, such as
	// "IO:WalSync". Those at work without one are under "CPU".
	Sessions map[string]float64 `json:"sessions"`
	// Partial says that the samples are not known to cover the run, and only the run.
	Partial bool `json:"partial,omitempty"`
	// Excluded is the reason why the run does not count, if there is one.
	Excluded string `json:"excluded,omitempty"`
}
