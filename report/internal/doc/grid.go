package doc

import "net/url"

// Grid is one metric of a sweep: a small chart for each combination of
// factors, and a map of the changes that leads to each.
type Grid struct {
	// ID is a fixed ASCII word, unique in the document.
	ID    string
	Title string
	// Alt says in a sentence what the grid shows, for those who cannot see it.
	Alt string
	// X and Y say how the axes start out; the reader can change their scales.
	X, Y Axis
	// Categories name the positions 0, 1, ... if X is not numeric.
	Categories []string
	// Factors are the labels that tell the charts apart. There may be none.
	Factors []Factor
	// Rows and Columns index Factors, or are -1. The other factors get selectors.
	Rows, Columns int
	// Base is the baseline variant, or empty if nothing was compared.
	Base string
	// HigherIsBetter tells which changes are bad.
	HigherIsBetter bool
	// Panels are in the order of the factors' values. Start indexes the one
	// whose values the selectors start with.
	Panels []Panel
	Start  int
	// StartIsAnswer marks that panel as the one which the answer is about.
	StartIsAnswer bool
}

// PanelLink is the fragment that leads to a grid's panel with some values of its factors.
// The page's script reads and writes the same form.
func PanelLink(gridID string, values map[string]string) string {
	query := url.Values{}
	for name, value := range values {
		query.Set("at."+name, value)
	}
	return gridID + "?" + query.Encode()
}

// Factor is a label and its values, in order.
type Factor struct {
	Name   string
	Values []string
}

// Panel is one small chart.
type Panel struct {
	// At has the index of a value for each of the grid's factors.
	At     []int
	Curves []PanelCurve
}

// PanelCurve is one variant in one panel.
type PanelCurve struct {
	Variant string
	// Steps ascend in X.
	Steps []Step
	// Change sums the curve up against the baseline. It is nil for the baseline itself.
	Change *PanelChange
}

// Step is a variant's runs at one X.
type Step struct {
	X float64
	// Y is the centre of the runs, which the line goes through; nil if none counts.
	Y *float64
	// Runs are the raw values, if there are several.
	Runs []float64
	// Missing counts the runs that gave no value, such as timeouts.
	Missing int
	// ChangePct is Y against the baseline's, where both are known.
	ChangePct *float64
}

// PanelChange is one cell of the map of changes.
type PanelChange struct {
	Pct float64
	// Tone is Good or Bad only for a change that counts as a finding.
	Tone Tone
	// Suspect marks a loss that could be chance.
	Suspect bool
	// Text is Pct in words, and Detail the tooltip.
	Text, Detail string
}
