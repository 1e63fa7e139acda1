package layout

import (
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/measure"
)

// name is one component of a path, taken apart.
type name struct {
	// words is what is left when all of the below is taken out.
	words string
	// repeat holds the numbers and dates that tell repeats apart.
	repeat string
	date   string
	labels measure.Labels
	side   Side
}

const (
	separators = "-_. ,+"
	runWords   = `run|rep|repeat|repetition|iter|iteration|try|trial|results?|res|round|pass|attempt|sample|take|r|` +
		`out|output|stdout|stderr|log|pgbench|psql|timings?|snap|snapshot`
)

var (
	extension = regexp.MustCompile(`(?i)(\.(txt|text|log|out|output|stdout|stderr|err|res|results?|dat|csv|tsv|jsonl?|md|` +
		`eml|mbox|sql|conf|gz|tgz|zst|xz|bz2|tar|zip))+$`)
	datePart = regexp.MustCompile(`(^|\D)((?:19|20)\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)` +
		`(?:[-T_ .]?([0-2]\d)[-_:.]?([0-5]\d)(?:[-_:.]?([0-5]\d))?Z?)?($|\D)`)
	runPart     = regexp.MustCompile(`(?i)(^|[-_. ,+])(` + runWords + `)([-_.= #]?)(\d+)($|[-_. ,+])`)
	onlyNumber  = regexp.MustCompile(`^\d+$`)
	sidePart    = regexp.MustCompile(`(?i)(^|[-_. ])(before|pre|start|begin|after|post|end|stop)($|[-_. \d])`)
	ownerPrefix = regexp.MustCompile(`(?i)^(master|main|base|baseline|head|old|new|unpatched|patch|patched)[-_.]`)
	doubled     = regexp.MustCompile(`([-_. ,+])[-_. ,+]+`)
)

func stem(file string) string {
	base := path.Base(file)
	if bare := extension.ReplaceAllString(base, ""); bare != "" {
		return bare
	}
	return base
}

// parseName takes a component apart. Words such as "before" mark a side only
// in a snapshot's name; elsewhere they name a variant.
func parseName(component string, snapshot bool) name {
	n := name{words: stem(component), labels: measure.Labels{}}
	if snapshot {
		n.takeSide()
	}
	n.takeDate()
	n.takeRunNumbers()
	n.takeLabels()
	n.tidy()
	if onlyNumber.MatchString(n.words) {
		n.addRepeat(n.words)
		n.words = ""
	}
	return n
}

func (n *name) addRepeat(number string) {
	if trimmed := strings.TrimLeft(number, "0"); trimmed != "" {
		number = trimmed
	}
	n.repeat += number + " "
}

func (n *name) tidy() {
	n.words = strings.Trim(doubled.ReplaceAllString(n.words, "$1"), separators)
}

func (n *name) takeSide() {
	match := sidePart.FindStringSubmatchIndex(n.words)
	if match == nil {
		return
	}
	n.side = After
	switch strings.ToLower(n.words[match[4]:match[5]]) {
	case "before", "pre", "start", "begin":
		n.side = Before
	}
	n.words = n.words[:match[4]] + n.words[match[5]:]
}

func (n *name) takeDate() {
	m := datePart.FindStringSubmatch(n.words)
	if m == nil {
		return
	}
	date := m[2] + "-" + m[3] + "-" + m[4]
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return
	}
	if m[5] != "" {
		date += "T" + m[5] + ":" + m[6] + ":" + max(m[7], "00")
	}
	n.date = date
	n.addRepeat(date)
	n.words = strings.Replace(n.words, m[0], strings.TrimSuffix(m[1], "=")+m[8], 1)
}

func (n *name) takeRunNumbers() {
	for {
		m := runPart.FindStringSubmatch(n.words)
		if m == nil {
			return
		}
		n.addRepeat(m[4])
		kept := m[1] + m[2] + m[5]
		// "q1-run2" is the case q1, but "run2" must stay apart from "warmup".
		if m[0] != n.words {
			kept = m[1] + m[5]
		}
		n.words = strings.Replace(n.words, m[0], kept, 1)
	}
}

func (n *name) takeLabels() {
	if !strings.Contains(n.words, "=") {
		return
	}
	var rest []string
	for _, piece := range strings.FieldsFunc(n.words, func(r rune) bool { return strings.ContainsRune(" ,;+", r) }) {
		piece = strings.Trim(piece, separators)
		if owner := ownerPrefix.FindString(piece); owner != "" && strings.Contains(piece[len(owner):], "=") {
			rest, piece = append(rest, owner), piece[len(owner):]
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
	pairs[key] = segments[len(segments)-1]
	for key, value := range pairs {
		n.labels[key] = value
	}
	return true
}

// takeOwner removes the variant's name, and the number that follows it.
func (n *name) takeOwner(owner *regexp.Regexp) {
	m := owner.FindStringSubmatch(n.words)
	if m == nil {
		return
	}
	if m[2] != "" {
		n.addRepeat(m[2])
	}
	n.words = strings.Replace(n.words, m[0], m[1]+m[3], 1)
	n.tidy()
}

func ownerPattern(variant string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[-_. ])` + regexp.QuoteMeta(strings.ToValidUTF8(variant, "?")) + `(?:[-_. ]?(\d+))?($|[-_. ])`)
}
