package paths

import (
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// name is one component of a path, taken apart. "q1-run02,clients=8.txt" has
// the words "q1", the repeat "2 " and the label clients=8.
type name struct {
	// whole is the component without its extension.
	whole string
	// words is what is left when all of the below is taken out.
	words string
	// repeat holds the numbers that tell repeats apart.
	repeat string
	// hasRunWord says that a word such as "run" marks one of the numbers.
	hasRunWord bool
	date       string
	// lastKey is the label that the name ends with, if it does.
	lastKey string
	labels  measure.Labels
	side    block.Side
}

const (
	separators = "-_. ,+"
	runWords   = lex.RunWords + `|results?|res|sample|take|out|output|stdout|stderr|log|pgbench|psql|timings?|snap|snapshot`
)

var (
	extension = regexp.MustCompile(`(?i)(\.(txt|text|log|out|output|stdout|stderr|err|res|results?|dat|csv|tsv|jsonl?|md|` +
		`eml|mbox|sql|conf|gz|tgz|zst|xz|bz2|tar|zip))+$`)
	runPart = regexp.MustCompile(`(?i)(^|[-_. ,+])((?:` + runWords + `)[-_.= #]?|r)(\d+)($|[-_. ,+])`)
	// In "pgbench_16_2" the run is the last number, not the first.
	twoNumbers       = regexp.MustCompile(`(?i)(pgbench|psql|results?|res|out|output|log)[-_.]?\d+([-_]\d+)$`)
	camelSide        = regexp.MustCompile(`(\p{Ll}|\d)(Before|After|Pre|Post|Start|End)`)
	onlyNumber       = regexp.MustCompile(`^\d+$`)
	sideWord         = regexp.MustCompile(`(?i)^(?:(` + lex.BeforeWords + `)|` + lex.AfterWords + `)$`)
	letters          = regexp.MustCompile(`\pL+`)
	variantPrefix    = regexp.MustCompile(`(?i)^(` + lex.SideWords + `)[-_.]`)
	doubledSeparator = regexp.MustCompile(`([-_. ,+])[-_. ,+]+`)
)

// Stem is a file's name without its folder and its usual extensions.
func Stem(file string) string {
	base := path.Base(file)
	if bare := extension.ReplaceAllString(base, ""); bare != "" {
		return bare
	}
	return base
}

// parseName takes a component apart. Words such as "before" mark a side only
// in a snapshot's name; elsewhere they name a variant.
func parseName(component string, snapshot bool) name {
	n := name{whole: Stem(component), words: Stem(component), labels: measure.Labels{}}
	if snapshot {
		n.takeSide()
	}
	n.date, n.words = lex.CutDate(n.words)
	n.takeRunNumbers()
	n.takeLabels()
	n.tidy()
	return n
}

func (n *name) addRepeat(number string) {
	if trimmed := strings.TrimLeft(number, "0"); trimmed != "" {
		number = trimmed
	}
	n.repeat += number + " "
}

// tidy removes the separators that are left over where something was taken out.
func (n *name) tidy() {
	n.words = strings.Trim(doubledSeparator.ReplaceAllString(n.words, "$1"), separators)
}

// takeSide takes out the word that says which snapshot of a pair this is: the
// last "before" or "after", or else the last word of their kind.
//
//	io.pre             before, leaving "io"
//	ioEnd              after, leaving "io"
//	after_cold_start   after, leaving "cold_start"
func (n *name) takeSide() {
	words := camelSide.ReplaceAllString(n.words, "$1-$2")
	var chosen []int
	plain := false
	for _, at := range letters.FindAllStringIndex(words, -1) {
		word := strings.ToLower(words[at[0]:at[1]])
		isPlain := word == "before" || word == "after"
		if m := sideWord.FindStringSubmatch(word); m != nil && (isPlain || !plain) {
			chosen, plain, n.side = at, isPlain, block.After
			if m[1] != "" {
				n.side = block.Before
			}
		}
	}
	if chosen != nil {
		n.words = words[:chosen[0]] + words[chosen[1]:]
	}
}

// takeRunNumbers takes out the numbers that a word marks as those of repeats.
//
//	q1-run2       repeat 2, leaving "q1"
//	r3_select     repeat 3, leaving "select"
//	pgbench_16_2  repeat 2, leaving "pgbench_16"
func (n *name) takeRunNumbers() {
	if m := twoNumbers.FindStringSubmatch(n.words); m != nil {
		n.addRepeat(m[2][1:])
		n.words, n.hasRunWord = strings.TrimSuffix(n.words, m[2]), true
		return
	}
	for m := runPart.FindStringSubmatch(n.words); m != nil; m = runPart.FindStringSubmatch(n.words) {
		n.addRepeat(m[3])
		n.hasRunWord = true
		kept := m[1] + m[4]
		// "q1-run2" is the case q1, but "run2" must stay apart from "warmup".
		if m[0] == n.words {
			kept = strings.Trim(m[2], "=#")
		}
		n.words = strings.Replace(n.words, m[0], kept, 1)
	}
}

// takeLabels takes out the key=value pairs.
//
//	select,clients=8   clients=8, leaving "select"
//	master-jit=off     jit=off, leaving "master"
func (n *name) takeLabels() {
	if !strings.Contains(n.words, "=") {
		return
	}
	var rest []string
	for _, piece := range strings.FieldsFunc(n.words, func(r rune) bool { return strings.ContainsRune(" ,;+", r) }) {
		piece = strings.Trim(piece, separators)
		if prefix := variantPrefix.FindString(piece); prefix != "" && strings.Contains(piece[len(prefix):], "=") {
			rest, piece = append(rest, prefix), piece[len(prefix):]
		}
		if !n.takePairs(strings.Split(piece, "=")) {
			rest = append(rest, piece)
		}
	}
	n.words = strings.Join(rest, " ")
}

// takePairs reads "a=1_b=2", given as {"a", "1_b", "2"}.
func (n *name) takePairs(segments []string) bool {
	if len(segments) < 2 || segments[0] == "" {
		return false
	}
	pairs, key := measure.Labels{}, segments[0]
	for _, between := range segments[1 : len(segments)-1] {
		cut := strings.Index(between, "-")
		if cut <= 0 {
			cut = strings.Index(between, "_")
		}
		if cut <= 0 {
			return false
		}
		pairs[key], key = between[:cut], strings.Trim(between[cut:], separators)
	}
	pairs[key], n.lastKey = segments[len(segments)-1], key
	maps.Copy(n.labels, pairs)
	return true
}

// takeVariantName takes out a match of variantPattern. For the variant master,
// "master2-q1" becomes "q1", with the repeat 2.
func (n *name) takeVariantName(pattern *regexp.Regexp) {
	m := pattern.FindStringSubmatch(n.words)
	if m == nil {
		return
	}
	if m[2] != "" {
		n.addRepeat(m[2])
	}
	n.words = strings.Replace(n.words, m[0], m[1]+m[3], 1)
	n.tidy()
}

// variantPattern matches a variant's name as a word, and any number that follows it.
func variantPattern(variant string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[-_. ])` + regexp.QuoteMeta(strings.ToValidUTF8(variant, "?")) + `(?:[-_. ]?(\d+))?($|[-_. ])`)
}
