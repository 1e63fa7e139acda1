package paths

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
)

// frame is what stands before and after the variant in a name.
type frame struct{ before, after string }

// framed is a name in which the variant is looked for.
type framed struct {
	words  string
	fields []field
}

// stretch is some fields in a row, by their indexes.
type stretch struct{ from, to int }

func (n framed) text(s stretch) string {
	return n.words[n.fields[s.from].start:n.fields[s.to-1].end]
}

func (n framed) around(s stretch, anyNumber bool) frame {
	f := frame{spell(n.fields[:s.from], anyNumber), spell(n.fields[s.to:], anyNumber)}
	if n.fields[s.from].glued {
		f.before += "\x00"
	}
	return f
}

// stretches lists all that the name has, the shortest first and among those the leftmost.
func (n framed) stretches() []stretch {
	all := make([]stretch, 0, len(n.fields)*(len(n.fields)+1)/2)
	for count := 1; count <= len(n.fields); count++ {
		for from := 0; from+count <= len(n.fields); from++ {
			all = append(all, stretch{from, from + count})
		}
	}
	return all
}

// anchor tells where a name has the baseline. It may have it in several places.
type anchor func(framed) []stretch

// anchorOn finds the baseline that the user gave, or else one by its word.
func anchorOn(base string) anchor {
	if base == "" {
		return anchorOnWord
	}
	return anchorOnText(base)
}

// anchorOnText finds the baseline as the user, or a trial, spelt it.
func anchorOnText(text string) anchor {
	return func(n framed) []stretch {
		if !strings.Contains(n.words, text) {
			return nil
		}
		return group.Filter(n.stretches(), func(s stretch) bool { return n.text(s) == text })
	}
}

// anchorOnWord finds the fewest fields that name a baseline.
func anchorOnWord(n framed) []stretch {
	if !lex.MayNameBaseline(n.words) {
		return nil
	}
	for _, s := range n.stretches() {
		if lex.NamesBaseline(n.text(s)) {
			return []stretch{s}
		}
	}
	return nil
}

// cut is a name's variant, and where it stands in the name's words.
type cut struct {
	variant string
	span
}

func (n framed) cutAt(s stretch) cut {
	return cut{n.text(s), span{n.fields[s.from].start, n.fields[s.to-1].end, asVariant}}
}

// cutByFrames learns from the baseline's names how all names are built, and finds
// the variant of each name that is built so. It returns nil if none is.
//
//	bench_15_ro, bench_15_rw  with the baseline 15, the frames bench_*_ro and bench_*_rw
//	bench_18_beta_ro          the variant 18_beta
//
// Where a name has the baseline twice, as 1_1 has 1, nth picks the place.
func cutByFrames(names []framed, find anchor, nth int) map[string]cut {
	bases := map[string]stretch{}
	for _, n := range names {
		if places := find(n); len(places) > 0 {
			bases[n.words] = places[min(nth, len(places)-1)]
		}
	}
	// From a single name it cannot be learnt that a number varies: "baseline_1" beside "index_2" is all name.
	f := framing{names: names, anyNumber: len(bases) > 1, cuts: map[string]cut{}}
	if len(bases) == 0 || !f.fit(bases) {
		return nil
	}
	if len(bases) == 1 {
		f.anyNumber = true
		f.fit(bases)
	}
	f.fitSideWords(bases)
	return f.cuts
}

type framing struct {
	names     []framed
	anyNumber bool
	cuts      map[string]cut
}

// fit cuts each name that fits a frame which is filled in at least two ways, and reports whether there is one.
// So "pg16_tuned" is a variant beside "pg16" and "pg17", but a case beside "pg17_tuned".
func (f framing) fit(bases map[string]stretch) bool {
	// Of two places that fit, the one that more of the baseline's names use is the variant's.
	fillings, uses, margins := map[frame]map[string]bool{}, map[frame]int{}, map[[2]int]bool{}
	for _, n := range f.names {
		if s, isBase := bases[n.words]; isBase {
			around := n.around(s, f.anyNumber)
			if uses[around]++; uses[around] == 1 {
				fillings[around], margins[[2]int{s.from, len(n.fields) - s.to}] = map[string]bool{}, true
			}
		}
	}
	type fitting struct {
		stretch
		frame
	}
	fits := map[string][]fitting{}
	for _, n := range f.names {
		for _, s := range n.stretches() {
			if !margins[[2]int{s.from, len(n.fields) - s.to}] {
				continue
			}
			if around := n.around(s, f.anyNumber); fillings[around] != nil {
				fillings[around][n.text(s)], fits[n.words] = true, append(fits[n.words], fitting{s, around})
			}
		}
	}
	found := false
	for _, n := range f.names {
		filled := group.Filter(fits[n.words], func(at fitting) bool { return len(fillings[at.frame]) > 1 })
		if _, done := f.cuts[n.words]; !done && len(filled) > 0 {
			best := slices.MinFunc(filled, func(a, b fitting) int { return cmp.Or(a.to-a.from-b.to+b.from, uses[b.frame]-uses[a.frame]) })
			f.cuts[n.words], found = n.cutAt(best.stretch), true
		}
	}
	return found
}

// fitSideWords pairs the names that say more about their side than the others do.
//
//	q1_before, q1_after
//	q2_before_heap, q2_after_partitioned  the baseline is before here too, and the case q2
func (f framing) fitSideWords(bases map[string]stretch) {
	left := group.Filter(f.names, func(n framed) bool { return f.cuts[n.words].variant == "" })
	wider, said := map[string]stretch{}, map[string]string{}
	for _, n := range left {
		if s, isBase := bases[n.words]; isBase && s.from > 0 {
			wider[n.words], said[n.words] = stretch{s.from, len(n.fields)}, n.text(s)
		}
	}
	left = group.Filter(left, func(n framed) bool { return said[n.words] != "" || lex.NamesChange(n.words) })
	if (framing{left, false, f.cuts}).fit(wider) {
		for words, variant := range said {
			if c, fits := f.cuts[words]; fits {
				f.cuts[words] = cut{variant, c.span}
			}
		}
	}
}
