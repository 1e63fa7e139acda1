package block

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Headings holds the key=value lines of a file, and the commands that act
// like them, as the values in force from some line on.
//
//	1  clients=8
//	2  tps = 5120.4
//	3  clients=16    a State from line 1, and another from line 3
type Headings struct {
	States []State
	// Dates has the dates that stand on lines of their own, in ISO 8601 form.
	Dates []Assignment
	// Labelling lists the keys that tell cases apart. The others are settings.
	Labelling []string
}

// State is the values in force from a line on.
type State struct {
	Line   int
	Values measure.Labels
}

// Assignment gives a key a value from a line on; an empty value takes it away.
type Assignment struct {
	Line       int
	Key, Value string
}

// At returns the values in force at a line.
func (h Headings) At(line int) measure.Labels {
	if state := h.StateAt(line); state > 0 {
		return h.States[state-1].Values
	}
	return nil
}

// StateAt counts the states that begin at a line or above it.
func (h Headings) StateAt(line int) int {
	next, _ := slices.BinarySearchFunc(h.States, line+1, func(s State, line int) int { return s.Line - line })
	return next
}

// DateAt returns the last date written above a line.
func (h Headings) DateAt(line int) string {
	next, _ := slices.BinarySearchFunc(h.Dates, line, func(a Assignment, line int) int { return a.Line - line })
	if next == 0 {
		return ""
	}
	return h.Dates[next-1].Value
}

// InForce returns the values of the headings under which the file measured
// something, in the order of the lines, and once for each change.
func (f *File) InForce() []measure.Labels {
	var all []measure.Labels
	add := func(line int) {
		if values := f.Headings.At(line); len(all) == 0 || !label.AreOne(all[len(all)-1], values) && !maps.Equal(all[len(all)-1], values) {
			all = append(all, values)
		}
	}
	for _, b := range f.Blocks {
		for sample := range b.Samples.All {
			if sample.Counts() {
				add(sample.Line)
			}
		}
	}
	if all == nil {
		for _, b := range f.Blocks {
			add(b.FirstLine)
		}
	}
	return all
}
