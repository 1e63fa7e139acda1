package paths

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// reading is one way to take a field of the paths for the variant.
type reading struct {
	depth int
	// cuts has the variant of each title at that depth.
	cuts map[string]cut
	// sides has the files of each variant.
	sides [][]*entry
	// named says that the baseline's name is among the variants, at its nth place in a name.
	named bool
	base  string
	nth   int
	// strays says that some names fit no frame, and stand for themselves or for nothing.
	strays bool
	// files counts those that it was tried on.
	files int
	// paired is the share of the files whose case another variant has too.
	paired                                   float64
	sharesLoad, sharesScript, followsSetting bool
}

// weigh finds what the sides have in common.
func (r *reading) weigh() {
	files := slices.Concat(r.sides...)
	for _, same := range group.ByKeys(files, byWords(files, r.caseOf)) {
		if varies(same, r.variantOf) {
			r.paired += float64(len(same)) / float64(r.files)
		}
	}
	r.sharesLoad, r.sharesScript = share(r.sides, (*content).loads), share(r.sides, (*content).scripts)
}

func (r *reading) variantOf(f *entry) string {
	if len(f.names) <= r.depth {
		return ""
	}
	return r.cuts[f.names[r.depth].title()].variant
}

// caseOf is roughly what the reading leaves of a path. Which numbers are repeats is not known yet, so all are alike.
func (r *reading) caseOf(f *entry) string {
	c := r.cuts[f.names[r.depth].title()]
	var rest []string
	for depth := range f.names {
		words := f.names[depth].words
		if depth == r.depth {
			words = words[:c.start] + " " + words[c.end:]
		} else if at, found := findWord(words, c.variant); found {
			words = words[:at.start] + " " + words[at.end:]
		}
		rest = append(rest, letters.FindAllString(commitHash.ReplaceAllString(words, " "), -1)...)
	}
	return strings.Join(rest, " ")
}

func (r *reading) variants() []string {
	return group.Map(r.sides, func(side []*entry) string { return r.variantOf(side[0]) })
}

// place is where the variant begins in the first name.
func (r *reading) place() int { return r.cuts[r.sides[0][0].names[r.depth].title()].start }

// follows reports whether the other reading sorts the files in the same way, or cuts across none of its sides.
func (r *reading) follows(other *reading) bool {
	return !slices.ContainsFunc(r.sides, func(side []*entry) bool { return varies(side, other.variantOf) })
}

// liesWithin reports a baseline that only one side of the other reading has, as in old/master/ beside master/.
func (r *reading) liesWithin(other *reading) bool {
	return r.named && r.depth > other.depth && slices.ContainsFunc(r.sides, func(side []*entry) bool {
		return lex.IsBaseline(r.variantOf(side[0]), r.base) && countDistinct(side, other.variantOf) == 1
	})
}

func all(texts []string, test func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !test(text) })
}

func (r *reading) isNumeric() bool { return all(cores(r.variants()), numeric.MatchString) }

// countsUp reports variants that are more likely the numbers of runs.
func (r *reading) countsUp() bool {
	return all(cores(r.variants()), onlyNumber.MatchString) && countsUp(wholeNumbers(cores(r.variants())))
}

// isSure reports a baseline's word that is no everyday one: "master", unlike "old".
func (r *reading) isSure() bool { return slices.ContainsFunc(r.variants(), lex.HasSureWord) }

var (
	caseWords   = regexp.MustCompile(`(?i)(^|[-_. ])((` + loadWords + `)[-_.= ]?\d|\d+[-_ ]?(` + lex.FactorWords + `)($|[-_. ]))`)
	changeWords = regexp.MustCompile(`(?i)(^|[-_. ])(on|off|no|with|without|default|tuned|untuned|optimi[sz]ed|(no|un)?index(ed)?|(no)?idx|(pg|postgres(ql)?)[-_]?\d+)($|[-_. ])`)
)

// namesCases reports variants that are all named like q1 or clients-8.
func (r *reading) namesCases() bool {
	return all(r.variants(), caseWords.MatchString)
}

// namesChanges reports variants that are named as the sides of an experiment often are.
func (r *reading) namesChanges() bool {
	return len(r.sides) <= len(slices.Concat(r.sides...))/2 &&
		slices.ContainsFunc(r.variants(), func(variant string) bool { return changeWords.MatchString(variant) || lex.NamesChange(variant) })
}
