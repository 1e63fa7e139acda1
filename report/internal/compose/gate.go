package compose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/unit"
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

// shortGate has so many reasons, some of each kind, and the reservations. It is empty if the headline says all.
func (c *composer) shortGate(most int) doc.Section {
	section := c.gate(doc.Brief)
	if c.Gate == nil || len(c.Gate.Reasons) == 1 && strings.HasSuffix(c.Answer.Text, c.Gate.Reasons[0]) {
		return doc.Section{}
	}
	decisive := min(len(c.Gate.Reasons), max(0, len(c.Gate.Reasons)-c.Gate.Reservations))
	reasons, reservations := c.Gate.Reasons[:decisive], c.Gate.Reasons[decisive:]
	all := len(reasons)
	if c.Gate.Outcome != compare.Passed {
		against := group.Filter(c.Gate.Checks, func(check compare.GateCheck) bool { return check.Outcome != compare.Passed })
		listed := group.Filter(against, func(check compare.GateCheck) bool { return slices.Contains(reasons, check.Message) })
		slices.SortStableFunc(listed, func(x, y compare.GateCheck) int {
			return slices.Index(reasons, x.Message) - slices.Index(reasons, y.Message)
		})
		listed = group.InTurns(listed, func(check compare.GateCheck) string { return string(check.Outcome) + check.Kind })
		all, reasons = len(against), group.Map(listed, func(check compare.GateCheck) string { return check.Message })
	}
	list := slices.Concat(reasons[:min(len(reasons), most)], reservations[:min(len(reservations), (most+1)/2)])
	if more := all + len(reservations) - len(list); more > 0 {
		list = append(list, "And "+unit.Plural(more, "more reason")+".")
	}
	section.Blocks[0].List = list
	return section
}
