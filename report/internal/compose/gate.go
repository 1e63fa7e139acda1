package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// gate says why a check passed or failed. A page has it first; a brief has it
// last, where the reader of a CI log looks.
func (c *composer) gate(medium doc.Medium) doc.Section {
	section := doc.Section{ID: "gate"}
	if c.Gate == nil {
		return section
	}
	section.Title = map[compare.Outcome]string{
		compare.Passed: "The check passed", compare.Failed: "The check failed", compare.Undecided: "The check could not judge",
	}[c.Gate.Outcome]
	if medium == doc.Brief {
		section.ID = "outcome"
	}
	section.Blocks = []doc.Block{{Only: medium, List: slices.Clone(c.Gate.Reasons)}}
	return section
}

func (c *composer) tone() doc.Tone {
	if c.Gate == nil {
		return toneOf(c.Answer.Verdict)
	}
	return map[compare.Outcome]doc.Tone{compare.Passed: doc.Good, compare.Failed: doc.Bad, compare.Undecided: doc.Unsure}[c.Gate.Outcome]
}
