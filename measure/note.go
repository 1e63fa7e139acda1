package measure

import "encoding/json"

// Severity tells how much a note should worry the reader.
type Severity string

// The severities.
const (
	// Info says how the input was read, or what else it shows.
	Info Severity = "info"
	// Warning says that a figure may not mean what it seems to.
	Warning Severity = "warning"
)

// Note is something that the reader of a result should know.
type Note struct {
	// Code is stable, for programs; the message may be reworded.
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	// Message says what was seen and why it matters.
	Message string `json:"message"`
	// Advice says what to do, where that is known.
	Advice string `json:"advice,omitempty"`
	// Origin may lack its line, or be empty; JSON then has null.
	Origin
	// Metric and Labels name the series that the note is about, if there is one.
	Metric string `json:"metric,omitempty"`
	Labels Labels `json:"labels,omitempty"`
	// Derived marks a note that the analysis raised, not the reading. It is
	// raised anew when a stored result is analysed again.
	Derived bool `json:"derived,omitempty"`
}

// MarshalJSON writes null for an unknown source or line.
func (n Note) MarshalJSON() ([]byte, error) {
	type plainNote Note
	out := struct {
		plainNote
		Source *string `json:"source"`
		Line   *int    `json:"line"`
	}{plainNote: plainNote(n)}
	if n.Source != "" {
		out.Source = &n.Source
	}
	if n.Line != 0 {
		out.Line = &n.Line
	}
	return json.Marshal(out)
}
