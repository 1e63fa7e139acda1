package measure

import "encoding/json"

// Direction tells which way a metric improves.
type Direction string

// The directions.
const (
	Higher  Direction = "higher"
	Lower   Direction = "lower"
	Neither Direction = "neither"
)

// Role tells how much weight a series carries in a judgement.
type Role string

// The roles.
const (
	// Primary series are what the answer rests on.
	Primary Role = "primary"
	// Detail series are compared, to explain the answer, but do not move it.
	Detail Role = "detail"
	// Setup series, such as the timings of SET, are kept but never compared.
	Setup Role = "setup"
)

// Series is one metric under one set of labels: a number for each run.
type Series struct {
	Metric string    `json:"metric"`
	Unit   string    `json:"unit"`
	Better Direction `json:"better"`
	Role   Role      `json:"role"`
	Labels Labels    `json:"labels"`
	// Runs are in the order in which they were made, as far as the input tells.
	Runs []Sample `json:"runs"`
	// Unechoed marks timings of statements whose text is not known.
	Unechoed bool `json:"unechoed,omitempty"`
	// Derived marks a series that the analysis computed, not one that was
	// read. It is computed anew when a stored result is analysed again.
	Derived bool `json:"derived,omitempty"`
	// Along names a label that Labels lack, since each run has its own value of it, in When. See parse.Options.FoldDates.
	Along string `json:"-"`
	// Variant stands in for the label "variant", which Labels then lack. It is empty but under compare.Options.TakeSet.
	Variant string `json:"-"`
}

// Sample is one run's value of a metric.
type Sample struct {
	// Value is only a lower limit when Bounds has no upper end; JSON then has null.
	Value float64 `json:"value"`
	Origin
	// Run is the ID of the invocation that the value came from, if one is known.
	Run string `json:"run,omitempty"`
	// When is the date in the value's row of a table, as it was written there.
	When string `json:"when,omitempty"`
	// Commit is the revision that the value's row of a table names, as it was written
	// there, or else the hash in its file's path, if a history was read.
	Commit string `json:"commit,omitempty"`
	// Resolution is the step of the last printed digit, or 0 if the value was not rounded.
	Resolution float64 `json:"resolution,omitempty"`
	// Bounds is set when the value is an estimate.
	Bounds *Bounds `json:"bounds,omitempty"`
	// Excluded is the reason why the value is left out of statistics, if there is one.
	Excluded string `json:"excluded,omitempty"`
	// Build has labels that the series lacks, such as the commit. Runs share it. It is nil but under parse.Options.FoldDates.
	Build *Labels `json:"-"`
}

// Bounds is a range that certainly holds a value.
type Bounds struct {
	Low float64 `json:"low"`
	// High is nil when there is no upper limit.
	High *float64 `json:"high"`
}

type plainSample Sample

// MarshalJSON writes null for a value of which only a lower limit is known.
func (s Sample) MarshalJSON() ([]byte, error) {
	value := &s.Value
	if s.Bounds != nil && s.Bounds.High == nil {
		value = nil
	}
	return json.Marshal(struct {
		Value *float64 `json:"value"`
		plainSample
	}{value, plainSample(s)})
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (s *Sample) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*plainSample)(s))
	if s.Bounds != nil && s.Bounds.High == nil {
		s.Value = s.Bounds.Low
	}
	return err
}

// Timeline is one metric over the course of one run.
type Timeline struct {
	Metric string `json:"metric"`
	Unit   string `json:"unit"`
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	Origin
	// Start is the moment from which the points count, if it is known.
	Start *Instant `json:"start"`
	// Bands are the latency ranges that the points' Counts refer to, if they have any.
	Bands  []Bounds `json:"bands,omitempty"`
	Points []Point  `json:"points"`
}

// Point is one interval of a timeline.
type Point struct {
	// Start and End are in milliseconds since the start of the run.
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// Value is nil when nothing was measured in the interval.
	Value *float64 `json:"value"`
	// Counts has the events in each of the timeline's Bands.
	Counts []int64 `json:"counts,omitempty"`
	// Line is where the interval was read, if it has a line to itself.
	Line int `json:"line,omitempty"`
}
