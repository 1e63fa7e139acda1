// Package note is the closed set of notes. A kind's entry in kinds.go has its
// code, severity, usual advice and consequences; only the sentence about the
// case at hand is written where the note is raised.
package note

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
)

// Kind is an entry of the catalogue. Kinds that differ in severity may share a code.
type Kind struct {
	code            string
	traits          trait
	meaning, advice string
}

type trait int

const (
	info    trait = 0
	warning trait = 1 << iota
	// stopsGate means that not all was measured, or not all was read.
	stopsGate
	// doubtsReading stands above the answer, which may rest on a misreading.
	doubtsReading
	// ofWholeText holds for every block of its file, wherever it stands.
	ofWholeText
	// ofPairing is about a block's place among the others of its file.
	ofPairing
	// notable is no warning, but tells of a guess, an omission or a cause that even a short report should word.
	notable
)

func (k *Kind) severity() measure.Severity {
	if k.traits&warning != 0 {
		return measure.Warning
	}
	return measure.Info
}

// Is reports whether a note has the kind's code.
func (k *Kind) Is(n measure.Note) bool { return n.Code == k.code }

// Count tells how many of the notes are of any of the kinds.
func Count(notes []measure.Note, kinds ...*Kind) int {
	count := 0
	for _, n := range notes {
		if slices.ContainsFunc(kinds, func(k *Kind) bool { return k.Is(n) }) {
			count++
		}
	}
	return count
}

// has is false for a note of a later release, which the catalogue lacks.
func has(n measure.Note, wanted trait) bool {
	return slices.ContainsFunc(catalogue, func(k *Kind) bool { return k.Is(n) && k.severity() == n.Severity && k.traits&wanted != 0 })
}

// StopsGate reports whether check must withhold a pass because of the note.
func StopsGate(n measure.Note) bool { return has(n, stopsGate) }

// IsDoubt reports whether the note must be read before the answer.
func IsDoubt(n measure.Note) bool { return has(n, doubtsReading) }

// IsNotable reports a note that is worth words in a short report, though it is no warning.
func IsNotable(n measure.Note) bool { return has(n, notable) }

// HoldsFor reports whether a file's note applies to some of its lines, taken by themselves.
func HoldsFor(n measure.Note, first, last int) bool {
	return !has(n, ofPairing) && (has(n, ofWholeText) || n.Line == 0 || first <= n.Line && n.Line <= last)
}

// Draft is a note that still lacks its place.
type Draft struct{ note measure.Note }

// Say begins a note with what was seen and why it matters.
func (k *Kind) Say(format string, args ...any) Draft {
	return Draft{measure.Note{Code: k.code, Severity: k.severity(), Message: fmt.Sprintf(format, args...), Advice: k.advice}}
}

// Advise replaces the kind's advice by one for the case at hand.
func (d Draft) Advise(advice string) Draft {
	d.note.Advice = advice
	return d
}

// About names the series or the case that the note is about.
func (d Draft) About(metric string, labels measure.Labels) Draft {
	d.note.Metric, d.note.Labels = metric, labels
	return d
}

// At finishes the note. The origin is empty for one about no file.
func (d Draft) At(origin measure.Origin) measure.Note {
	d.note.Origin = origin
	return d.note
}

// In finishes a note about a whole file.
func (d Draft) In(source string) measure.Note { return d.At(measure.Origin{Source: source}) }
