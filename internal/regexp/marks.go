package regexp

import (
	"math/bits"
	"strings"
)

// Marks finds any of some substrings in one pass, by the shift-and method (Baeza-Yates and Gonnet, 1992).
// Each has a bit for each of its first few bytes, and is compared in full where those are found.
type Marks struct {
	// allowed has the bits that each byte may set; firsts and lasts are those at which the substrings begin and end.
	allowed       [256]uint64
	firsts, lasts uint64
	// ending has the substring whose bits end at each place.
	ending  [64]string
	most    int
	anyCase bool
}

// AnyOf takes up to 64 substrings, none of them empty.
func AnyOf(substrings ...string) *Marks { return newMarks(substrings, false) }

// AnyOfInAnyCase is AnyOf for lower-case ASCII that may stand in capitals too.
func AnyOfInAnyCase(substrings ...string) *Marks { return newMarks(substrings, true) }

func newMarks(substrings []string, anyCase bool) *Marks {
	m, place := &Marks{most: 64 / len(substrings), anyCase: anyCase}, 0
	for _, substring := range substrings {
		m.firsts |= 1 << place
		for _, c := range []byte(substring[:min(len(substring), m.most)]) {
			m.allowed[c] |= 1 << place
			if anyCase && c-'a' < 26 {
				m.allowed[c-'a'+'A'] |= 1 << place
			}
			place++
		}
		m.lasts, m.ending[place-1] = m.lasts|1<<(place-1), substring
	}
	return m
}

// MatchString reports whether the text holds any of the substrings.
func (m *Marks) MatchString(text string) bool {
	var begun uint64
	for i := range len(text) {
		begun = (begun<<1 | m.firsts) & m.allowed[text[i]]
		for found := begun & m.lasts; found != 0; found &= found - 1 {
			substring := m.ending[bits.TrailingZeros64(found)]
			rest := text[i+1-min(len(substring), m.most):]
			if rest = rest[:min(len(rest), len(substring))]; rest == substring || m.anyCase && strings.EqualFold(rest, substring) {
				return true
			}
		}
	}
	return false
}
