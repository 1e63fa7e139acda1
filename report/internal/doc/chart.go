package doc

// Chart is a picture of some figures. Exactly one of its pointers is set.
// Values are already in the unit that the axis title names.
type Chart struct {
	// ID is set if links lead to it: a fixed ASCII word, unique in the document.
	ID    string
	Title string
	// Alt says in a sentence what the chart shows, for those who cannot see it.
	Alt string
	// Wide asks a page for its whole width.
	Wide bool

	Intervals *Intervals
	Strips    *Strips
	Lines     *Lines
	Histogram *Histogram
	Heat      *Heat
	Stack     *Stack
	Bars      *Bars
}

// Axis describes one axis of a chart.
type Axis struct {
	// Title includes the unit.
	Title string
	Log   bool
	// FromZero keeps zero in view on a linear axis.
	FromZero bool
	// End, unless it is 0, is where the axis stops.
	End float64
}

// Intervals shows changes with their confidence intervals, against a margin
// on both sides of zero. All figures are percentages.
type Intervals struct {
	// Name is "95% interval".
	Name                  string
	Axis                  Axis
	MarginLow, MarginHigh float64
	Rows                  []Interval
}

// Interval is one change. Low and High are nil if it has no interval.
type Interval struct {
	Label string
	// Base and Candidate name the variants, and may be empty.
	Base, Candidate string
	Change          float64
	Low, High       *float64
	Tone            Tone
	// Verdict is shown beside the interval, so that colour is not all there is.
	Verdict string
	// Detail is the tooltip.
	Detail string
	// Link is the fragment of the chart behind it. It may be empty.
	Link string
}

// Strips shows every run as a point, with a row for each variant.
type Strips struct {
	Axis Axis
	Rows []Strip
	// Hollow says what was done to the runs whose marks are hollow, as in "trimmed by the test".
	Hollow []string
}

// Strip is the runs of one variant, in the order in which they were made.
type Strip struct {
	Label   string
	Variant string
	// Centre is marked with a tick.
	Centre *float64
	Runs   []Mark
}

// Mark is one run.
type Mark struct {
	Value float64
	// Hollow marks a run that the statistics left out.
	Hollow bool
	// Detail is the tooltip.
	Detail string
}

// Lines shows curves over a numeric axis, or over categories.
type Lines struct {
	X, Y   Axis
	Curves []Curve
	// Categories name the positions 0, 1, ... if X is not numeric.
	Categories []string
	Events     []Event
}

// Event is a labelled vertical mark.
type Event struct {
	X     float64
	Label string
	Tone  Tone
}

// Curve is one line. Curves with the same Name share a legend entry.
type Curve struct {
	Name string
	// Variant picks the colour; without one, the name does.
	Variant string
	// Hue outweighs both in a stack.
	Hue Hue
	// Dash tells apart the curves of one colour: 0 is solid, 1 dashed, 2 dotted.
	Dash int
	// Guide marks a line of steps that was fitted, not measured.
	Guide bool
	// Detail leads the tooltip.
	Detail string
	// From, if it is set, makes the points intervals: each Y holds from the X before it, and the first from here.
	From   *float64
	Points []XY
}

// XY is one point of a curve. A nil Y is a gap.
type XY struct {
	X float64
	Y *float64
}

// Histogram shows counts in buckets, on a log axis.
type Histogram struct {
	// X and Y are the axis titles.
	X, Y    string
	Buckets []string
	Series  []Counts
}

// Counts is one variant's count for each bucket of a histogram.
type Counts struct {
	Name    string
	Variant string
	Values  []int64
}

// Heat shows counts in a grid, on a log colour scale. Zero is left blank.
type Heat struct {
	X Axis
	// Y is an axis title, and Of says what is counted.
	Y, Of string
	// Start and Step place the columns on X.
	Start, Step float64
	// Rows are listed from the bottom up.
	Rows []string
	// Counts is indexed by column, then row.
	Counts [][]int64
	// Most is the count with the strongest colour, if that is above its own highest.
	Most int64
}
