package paths

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// doubt is evidence against the reading that was chosen.
type doubt struct {
	message, source string
	// otherwise says in words what the other reading is. It gives some stretches
	// other roles, and makes a case of all that has the role instead now.
	otherwise string
	roles     map[*name][]span
	instead   role
	// flag is what it needs besides its pattern.
	flag string
}

// noteOf gives a flag for each of the two readings that a pattern can state.
func (a *arrangement) noteOf(d doubt) measure.Note {
	var advice []string
	if other := a.describe(d); other != "" && d.roles != nil {
		advice = append(advice, fmt.Sprintf("If %s pass --pattern %s%s.", d.otherwise, label.ShellWord(other), d.flag))
	}
	if own := a.describe(doubt{}); own != "" {
		advice = append(advice, fmt.Sprintf("If the reading is right, pass --pattern %s.", label.ShellWord(own)))
	}
	return note.GroupingDoubt.Say("%s", d.message).Advise(cmp.Or(strings.Join(advice, " "), "Say how the files are named with --pattern.")).In(d.source)
}

// doubtVariants looks for another field that has as good a claim as the chosen one.
func (a *arrangement) doubtVariants(chosen *reading, others []*reading) {
	for _, other := range others {
		if !isSound(other) || other.countsUp() || other.follows(chosen) || other.liesWithin(chosen) {
			continue
		}
		switch listed := phrase.Listed(other.variants(), 4); {
		case !chosen.sharesLoad && a.Base == "" && !other.namesCases():
			a.doubtInFavourOf(other, fmt.Sprintf("%s were taken for the variants, but ran under different loads; %s ran under the same.",
				phrase.Listed(chosen.variants(), 4), listed))
			return
		case other.named && other.depth != chosen.depth && other.isSure() == chosen.isSure() || other.named && other.nth != chosen.nth:
			a.doubtInFavourOf(other, fmt.Sprintf("%s were taken for the variants, but the baseline's name is also among %s.",
				phrase.Listed(chosen.variants(), 4), listed))
			return
		}
	}
}

func (a *arrangement) doubtInFavourOf(other *reading, message string) {
	d := doubt{message: message, source: other.sides[0][0].Source, otherwise: "those are the variants,", instead: asVariant, roles: map[*name][]span{}}
	if !other.named {
		d.flag = " --base " + label.ShellWord(other.variants()[0])
	}
	for _, file := range slices.Concat(other.sides...) {
		n := &file.names[other.depth]
		d.roles[n] = []span{n.inWhole(other.cuts[n.title()].span)}
	}
	a.doubts = append(a.doubts, d)
}

func (a *arrangement) doubtNumbers(c *column, chosen role, against string) {
	other, words := asCase, map[role]string{asRun: "repeats", asCase: "cases"}
	if chosen == asCase {
		other = asRun
	}
	side := group.Filter(c.numbers, func(n *number) bool { return n.variant() == c.numbers[0].variant() })
	names := phrase.Listed(group.Unique(group.Map(side, func(n *number) string { return n.name.whole })), 3)
	d := doubt{message: fmt.Sprintf("%s were taken for %s, but %s.", names, words[chosen], against), source: c.numbers[0].file.Source, otherwise: "they are " + words[other] + ","}
	if len(a.stored) > 0 {
		d.otherwise += " store the result anew and"
	}
	if other == asRun || c.isShared() {
		d.roles = map[*name][]span{}
		for _, n := range c.numbers {
			d.roles[n.name] = []span{{n.at.start, n.at.end, other}}
		}
	}
	a.doubts = append(a.doubts, d)
}
