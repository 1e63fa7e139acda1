package paths

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// name is one component of a path, taken apart. "q1-run02,clients=8.txt" has
// the words "q1", the repeat "2 " and the label clients=8.
type name struct {
	// whole is the component without its extension.
	whole, extension string
	// taken are the stretches of whole that have a role.
	taken []span
	// words is what is left.
	words string
	// repeat holds the numbers that tell repeats apart.
	repeat string
	// runWord is the word, such as "run", that marks one of them.
	runWord string
	date    string
	// lastKey is the label that the name ends with, if it does.
	lastKey string
	// labels may be nil, or shared.
	labels measure.Labels
	side   block.Side
	// dotsSeparate says that a dot between digits is no decimal point here.
	dotsSeparate bool
	// leading counts the folders below this one that were passed over.
	leading int
}

// role is what a stretch of a name stands for, by its name in a --pattern. Any label's name is one too.
type role string

const (
	asVariant role = label.Variant
	asCase    role = label.Case
	asRun     role = "run"
	asDate    role = "date"
	// incidental says nothing of a measurement, and filler only introduces a field, as the "run" of "run2".
	incidental role = "*"
	filler     role = ""
)

// span is a stretch of a text, in bytes.
type span struct {
	start, end int
	role       role
}

const (
	separators = "-_. ,+"
	// usualName is the most bytes that need no memory but the stack.
	usualName = 64
	// outputWords may stand before the number of a run, as in "result_4", or before any other.
	outputWords = `results?|res|sample|take|out|output|stdout|stderr|log|pgbench|psql|timings?|snap|snapshot`
	runWords    = lex.RunWords + `|` + outputWords
)

var (
	extensions = strings.Fields(".txt .text .log .out .output .stdout .stderr .err .res .result .results .dat .csv .tsv .json .jsonl .md " +
		".eml .mbox .sql .conf .gz .tgz .zst .xz .bz2 .tar .zip")
	runPart = regexp.MustCompile(`(?i)(?:^|[-_. ,+])((?:` + runWords + `)[-_.= #]?|r)(\d+)(?:$|[-_. ,+])`)
	// In "pgbench_16_2" the run is the last number, not the first.
	twoNumbers    = regexp.MustCompile(`(?i)(pgbench|psql|results?|res|out|output|log)[-_.]?\d+[-_](\d+)$`)
	camelSide     = regexp.MustCompile(`(\p{Ll}|\d)(Before|After|Pre|Post|Start|End)`)
	onlyNumber    = regexp.MustCompile(`^\d+$`)
	sideWord      = regexp.MustCompile(`(?i)^(?:(` + lex.BeforeWords + `)|` + lex.AfterWords + `)$`)
	letters       = regexp.MustCompile(`\pL+`)
	variantPrefix = regexp.MustCompile(`(?i)^(` + lex.SideWords + `)[-_.]`)
	labelPiece    = regexp.MustCompile(`[^ ,;+]+`)
)

// Stem is a file's name without its folder and its usual extensions.
func Stem(file string) string {
	base := path.Base(file)
	bare := base
	for slices.Contains(extensions, strings.ToLower(path.Ext(bare))) {
		bare = strings.TrimSuffix(bare, path.Ext(bare))
	}
	return cmp.Or(bare, base)
}

// plainName is a name of which nothing has been understood yet.
func plainName(whole string) name {
	n := name{whole: whole}
	n.gather()
	return n
}

// parseName takes a component apart. Words such as "before" mark a side only
// in a snapshot's name; elsewhere they name a variant.
func parseName(component string, snapshot bool) name {
	n := plainName(Stem(component))
	n.extension = strings.TrimPrefix(component, n.whole)
	if snapshot {
		n.takeSide()
	}
	if date, rest := lex.CutDate(n.words); date != "" {
		n.date = date
		n.reduceTo(rest, asDate)
	}
	n.takeRunNumbers()
	n.takeLabels()
	return n
}

// places appends the place in whole of each byte of the words. They have one separator between each two.
func (n *name) places(at []int) []int {
	gone := append(make([]bool, 0, usualName), make([]bool, len(n.whole))...)
	for _, s := range n.taken {
		for i := s.start; i < s.end; i++ {
			gone[i] = true
		}
	}
	separator := -1
	for i := range len(n.whole) {
		switch {
		case gone[i]:
		case !isSeparator(n.whole[i]):
			if separator >= 0 {
				at, separator = append(at, separator), -1
			}
			at = append(at, i)
		case separator < 0 && len(at) > 0:
			separator = i
		}
	}
	return at
}

// gather makes the words of what is not taken.
func (n *name) gather() {
	words := make([]byte, 0, usualName)
	for _, at := range n.places(make([]int, 0, usualName)) {
		words = append(words, n.whole[at])
	}
	if n.words = n.whole[:len(words)]; n.words != string(words) {
		n.words = string(words)
	}
	if n.dotsSeparate {
		n.words = strings.ReplaceAll(n.words, ".", "_")
	}
}

var separating = func() (is [256]bool) {
	for _, c := range []byte(separators) {
		is[c] = true
	}
	return is
}()

func isSeparator(b byte) bool { return separating[b] }

// take gives stretches of the words their roles, which takes them out of the words.
func (n *name) take(stretches ...span) {
	at := n.places(make([]int, 0, usualName))
	n.taken = slices.Grow(n.taken, len(stretches))
	for _, s := range stretches {
		for s.start < s.end { // what was taken earlier may lie in between
			last := s.start
			for last+1 < s.end && at[last+1] == at[last]+1 {
				last++
			}
			n.taken, s.start = append(n.taken, span{at[s.start], at[last] + 1, s.role}), last+1
		}
	}
	n.gather()
}

// dropWords takes all that is left for incidental.
func (n *name) dropWords() { n.take(span{0, len(n.words), incidental}) }

// reduceTo takes the one stretch that the words have more than rest.
func (n *name) reduceTo(rest string, r role) {
	start := 0
	for start < len(rest) && rest[start] == n.words[start] {
		start++
	}
	n.take(span{start, start + len(n.words) - len(rest), r})
}

// giveBack returns the stretches that have a role to the words.
func (n *name) giveBack(roles ...role) {
	n.taken = slices.DeleteFunc(n.taken, func(s span) bool { return slices.Contains(roles, s.role) })
	n.gather()
}

func (n *name) addRepeat(number string) {
	if trimmed := strings.TrimLeft(number, "0"); trimmed != "" {
		number = trimmed
	}
	n.repeat += number + " "
}

// title is a name without its run number, date and side: "q1,clients=8".
func (n *name) title() string {
	if len(n.labels) == 0 {
		return n.words
	}
	parts := []string{n.words}
	for _, key := range slices.Sorted(maps.Keys(n.labels)) {
		parts = append(parts, key+"="+n.labels[key])
	}
	return strings.TrimPrefix(strings.Join(parts, ","), ",")
}

// inWhole moves a stretch of the words to its place in the whole name.
func (n *name) inWhole(s span) span {
	if s.start == s.end {
		return span{role: s.role}
	}
	at := n.places(make([]int, 0, usualName))
	return span{at[s.start], at[s.end-1] + 1, s.role}
}

// folderName is parseName for a component that many paths have.
func folderName(component string) name {
	n := parsedFolder(component)
	n.taken = slices.Clone(n.taken)
	return n
}

var parsedFolder = group.Memo(func(component string) name { return parseName(component, false) })
