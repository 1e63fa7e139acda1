package diagnose

import (
	"fmt"
	"math"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// Turns notes, once for each two variants, what the order of their runs means for the verdicts.
func Turns(files []measure.File, all []*judge.Comparison) []measure.Note {
	var notes []measure.Note
	storedIn := storedResults(files)
	primary := group.Filter(all, func(c *judge.Comparison) bool { return c.Primary })
	for _, pair := range group.By(primary, func(c *judge.Comparison) [2]string { return [2]string{c.Base, c.Candidate} }) {
		base, candidate := pair[0].Base, pair[0].Candidate
		say := func(kind *note.Kind, some []*judge.Comparison, format string) {
			where := ""
			if len(some) < len(pair) {
				where = fmt.Sprintf(" in %d of %d comparisons", len(some), len(pair))
			}
			notes = append(notes, kind.Say(format, base, candidate, where).At(some[0].Origin))
		}
		apart := group.Filter(pair, func(c *judge.Comparison) bool { return c.Order.IsApart() })
		if len(apart) > 0 && storedIn.apart(base, candidate) == "" { // a stored baseline has a warning of its own
			order := "%s ran wholly before or after %s"
			if same := group.By(apart, func(c *judge.Comparison) turns.Order { return c.Order }); len(same) == 1 {
				order = map[turns.Order]string{turns.BaseFirst: "%s ran wholly before %s", turns.CandidateFirst: "%s ran wholly after %s"}[apart[0].Order]
			}
			say(note.NotInterleaved, apart, "By the clock, "+order+"%s. The intervals do not allow for a drift of the machine in between.")
		}
		if drifting := group.Filter(pair, func(c *judge.Comparison) bool { return math.Abs(c.Drift) > c.Margin()/10 }); len(drifting) > 0 {
			say(note.FixedOrder, drifting, "%s and %s took turns in one order while the machine drifted%s. Half of the drift from round to round "+
				"is then in every ratio, and the interval was widened to allow for it.")
		}
		if unpairable := group.Filter(pair, func(c *judge.Comparison) bool { return c.Unpairable }); len(unpairable) > 0 {
			say(note.RoundsUnknown, unpairable, "%s and %s have different numbers of runs%s, so their rounds are not known, and they are compared unpaired.")
		}
		// Among many open comparisons, pairing settles a few by chance.
		open := group.Filter(pair, func(c *judge.Comparison) bool { return c.RunsNeeded != nil })
		if settled := group.Filter(open, func(c *judge.Comparison) bool { return c.PairingWouldSettle }); len(settled) > 0 && 2*len(settled) >= len(open) {
			say(note.MaybeInterleaved, settled, "The runs of %s and %s rise and fall together%s, and nothing shows their order. If they took turns, --interleaved settles the result.")
		}
	}
	return notes
}
