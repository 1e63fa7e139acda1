// Package measure is the model that every input becomes and every report
// reads. Durations are in milliseconds and sizes in bytes. A nil pointer
// means that a figure is unknown, which is not the same as zero.
package measure

// Set holds everything that was read from a group of files.
type Set struct {
	Variants      []Variant      `json:"variants"`
	Series        []Series       `json:"series"`
	Distributions []Distribution `json:"distributions"`
	IO            []IO           `json:"io"`
	Counters      []Counters     `json:"counters"`
	Plans         []Plan         `json:"plans"`
	Events        []Event        `json:"events"`
	Stalls        []Stall        `json:"stalls"`
	Waits         []Waits        `json:"waits"`
	Timelines     []Timeline     `json:"timelines"`
	Runs          []Run          `json:"runs"`
	Settings      []Settings     `json:"settings"`
	Files         []File         `json:"files"`
	Notes         []Note         `json:"notes"`
	// Pattern states how the paths were read, as a value for --pattern. It is
	// empty if a pattern was given, or if no short one reads them so.
	Pattern string `json:"pattern,omitempty"`
}

// Labels say what a measurement is of: its variant, benchmark, number of
// clients and so on. Values keep the spelling of the input.
type Labels map[string]string

// Origin is the place where something was read.
type Origin struct {
	Source string `json:"source"`
	// Line counts from 1.
	Line int `json:"line"`
}

// Variant is one side of an experiment. Measurements name theirs in the
// label "variant".
type Variant struct {
	Name string `json:"name"`
	// Baseline is set where the input itself says that this is the baseline.
	Baseline bool `json:"baseline"`
	// Section is set where the input has several baselines, as a post can. The
	// variant is then compared only within it; measurements name theirs in the
	// label "section".
	Section string `json:"section,omitempty"`
	// Control marks the baseline measured again, which shows the noise.
	Control bool `json:"control,omitempty"`
	// Unpaired marks a variant that was run under other settings than its baseline.
	Unpaired bool `json:"unpaired,omitempty"`
	// History marks a baseline whose runs are the points of a history, one for each night or build.
	History bool `json:"history,omitempty"`
	// Interleaved marks variants that were declared to have taken turns, so that run i of each belongs together.
	Interleaved bool `json:"interleaved,omitempty"`
}

// Run is one invocation of a program, with the files that were joined to it.
// Measurements refer to it by ID.
type Run struct {
	ID     string `json:"id"`
	Labels Labels `json:"labels"`
	Origin
	// Date is in ISO 8601 form, as precise as the input gave it.
	Date *string `json:"date"`
	// Start is set where the input tells the very moment, as a log does.
	Start *Instant `json:"start"`
	// Duration is the run's length in milliseconds.
	Duration *float64 `json:"duration"`
	// Transactions counts those that succeeded.
	Transactions *int64 `json:"transactions"`
	Failed       *int64 `json:"failed"`
	Skipped      *int64 `json:"skipped"`
	Retried      *int64 `json:"retried"`
	// Late counts the transactions above the latency limit.
	Late *int64 `json:"late"`
	// RateLimited says that the load generator pinned the throughput.
	RateLimited bool `json:"rate_limited"`
	// RateBounds holds the rate that it was pinned to, in transactions a second, where that is
	// not printed but follows from the counts. It has no upper end if the run fell far behind.
	RateBounds *Bounds `json:"rate_bounds,omitempty"`
	// Looks is how often the runs may have been judged while they were collected, to stop at the first verdict.
	// It is 0 if their number was fixed in advance.
	Looks int `json:"looks,omitempty"`
	// MarginPct is the margin under which it was collected, which holds where a call gives none. It is 0 if none was given.
	MarginPct float64 `json:"margin_pct,omitempty"`
	// ServerLog is the file of the server's log that covers it, if any does.
	ServerLog string `json:"server_log,omitempty"`
	// Excluded is the reason why the run does not count, if there is one.
	Excluded string `json:"excluded,omitempty"`
}

// Settings is the configuration that was saved beside some runs.
type Settings struct {
	Labels Labels `json:"labels"`
	Origin
	Values map[string]string `json:"values"`
}

// File tells how one file was read.
type File struct {
	Source string `json:"source"`
	// Labels are those that the file's place among the inputs gave it.
	Labels Labels  `json:"labels"`
	Blocks []Block `json:"blocks"`
	// Skipped is the reason why the file was not used, if there is one.
	Skipped string `json:"skipped,omitempty"`
	// Name is what is left of the path to name a case, without variant and run number.
	Name string `json:"case_name,omitempty"`
	// Given says that the file was an input by itself, not part of a folder or an archive.
	Given bool `json:"given,omitempty"`
	// Point is the date or the build that the path gives, if a history was read.
	Point string `json:"point,omitempty"`
	// Stored is the stored result through which the file was read, if there is one.
	Stored string `json:"stored,omitempty"`
}

// Block is a stretch of a file that is in one format.
type Block struct {
	// Number counts from 1 within the file.
	Number    int    `json:"number"`
	Format    string `json:"format"`
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
	// Content says in a few words what the block holds.
	Content string `json:"content"`
	Labels  Labels `json:"labels"`
	Run     string `json:"run,omitempty"`
}
