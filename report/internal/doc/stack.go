package doc

// Stack shows what happened during one run, in panels above each other that share a time axis.
type Stack struct {
	// X ends with the run. Unit is its unit, which has UnitMS milliseconds.
	X      Axis
	Unit   string
	UnitMS float64
	// Since finishes the phrase "12 s ...", as "into the run" does.
	Since string
	// StartMS is the Unix time of X's zero, in milliseconds, or nil without a clock.
	StartMS *int64
	Tracks  []Track
	Lanes   []Lane
	// Stalls are shaded in all tracks and lanes.
	Stalls []Span
}

// Track is one panel of a stack. Its curves all have a From.
type Track struct {
	Y Axis
	// Piled curves are drawn as areas on top of each other, and have the same Xs.
	Piled  bool
	Curves []Curve
}

// Lane has the events of one kind.
type Lane struct {
	Name  string
	Spans []Span
}

// Span is a stretch of a time axis, or a moment if it has no length. It may reach beyond the axis.
type Span struct {
	From, To float64
	// Label and Source are its tooltip.
	Label, Source string
}

// Bars shows wholes and their parts, with a row for each whole.
type Bars struct {
	Axis  Axis
	Rows  []string
	Parts []Part
}

// Part has a value for each row.
type Part struct {
	Name string
	// Hue picks the colour, as for a Curve.
	Hue    Hue
	Values []float64
}

// Hue names a colour that means the same in every chart and report. The page's style sheet defines them.
type Hue string

// Findings are things that links lead to, each with what is known of it. Only a page draws them.
type Findings struct {
	// With a Summary, they are folded behind it.
	Summary string
	Items   []Finding
}

// Finding is a heading, and the sentences that bear on it.
type Finding struct {
	// ID is a fixed ASCII word, unique in the document.
	ID, Title string
	// Zoom is nil if no chart shows it.
	Zoom     *Zoom
	Evidence []Evidence
}

// Zoom is a stretch of a chart's x axis.
type Zoom struct {
	// Chart is a chart's ID.
	Chart    string
	From, To float64
}

// Evidence is a sentence, with a word for how it bears on a finding.
type Evidence struct {
	Bearing, Text string
	// Strong marks the few that matter most.
	Strong bool
	// Source is "file:line", or empty.
	Source string
}
