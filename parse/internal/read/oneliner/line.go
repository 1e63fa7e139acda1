package oneliner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

const (
	number = `(\d+(?:[.,]\d+)*)`
	amount = `(\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b|\d+(?:[.,]\d+)*(?:[kKM]\b)?)( ?[\pL/]+)?`
	arrow  = `\s*(?:-+>|=>|→|⟶|⇒)\s*`
)

var (
	sideField    = regexp.MustCompile(`^[\s,;|]*(?:vs\.? +)?([\pL][\w.+/-]*(?: patch)?) ?[=:]\s*` + amount + `(?: ?(?:±|\+/-) ?[\d.,]*\d(?: ?m?s\b|%)?)?`)
	sideStart    = regexp.MustCompile(`(?:(?i:with|` + lex.Without + `) patch|[\pL][\w.+/-]*) ?[=:]\s*\d`)
	arrowLine    = regexp.MustCompile(`^(.*?\S)(?::\s+|\s*=\s*|\s{2,})` + amount + arrow + amount)
	extraField   = regexp.MustCompile(`([\pL][\w.-]*) ?[=:]\s*` + amount + arrow + amount)
	statedChange = regexp.MustCompile(`([+-]?)` + number + ` ?(%|[x×])`)
	filler       = regexp.MustCompile(`(?i)\b(faster|slower|speedup|slowdown|ratio|change|diff|delta|gain|improvement|regression|better|worse)\b|[\s,;:=()\[\]|.~>→-]`)
)

// side is one variant's figure.
type side struct {
	variant string
	figure.Written
}

// extra is a field such as reads=27460->1757.
type extra struct {
	name     string
	from, to figure.Written
}

// line is a one-liner, taken apart.
//
//	scan  base=120ms patch=95ms  1.26x   (reads=310->42)
//	name  sides                  claims  extras
type line struct {
	name   string
	sides  []side
	extras []extra
	// claims are the stated ratios and percentages.
	claims []figure.Written
	// unread is what followed the figures and was not understood.
	unread string
}

var markup = strings.NewReplacer("**", "", "`", "", "−", "-")

// parseLine reports false for a line that compares nothing, and for a sentence
// such as "We saw base=9ms patch=7ms but only on one machine".
func parseLine(text string, index int) (line, bool) {
	if !strings.ContainsAny(text, "=:>→⟶⇒") {
		return line{}, false
	}
	text = markup.Replace(figure.FlattenDurations(text))
	l, rest := parseSides(text, index)
	if l.sides == nil {
		l, rest = parseArrow(text, index)
	}
	l.name = strings.Trim(l.name, " \t:,|*-")
	if l.sides == nil {
		return l, false
	}
	l.readTail(rest, index)
	return l, len(strings.Fields(l.name)) <= 6 && len(strings.Fields(l.unread)) <= 3
}

// parseSides reads the variants of a line, and returns the rest of it. Settings
// before the first side belong to the name.
//
//	scan clients=8 base=9ms patch=7ms 1.3x    the name "scan clients=8", two sides, and " 1.3x"
func parseSides(text string, index int) (line, string) {
	for _, at := range sideStart.FindAllStringIndex(text, 8) {
		l, rest := line{name: text[:at[0]]}, text[at[0]:]
		for {
			m := sideField.FindStringSubmatchIndex(rest)
			if m == nil || len(l.sides) >= 2 && startsExtra(rest) {
				break
			}
			s, end := side{rest[m[2]:m[3]], figure.Written{Number: rest[m[4]:m[5]], Line: index}}, m[1]
			if m[6] >= 0 {
				s.Unit = strings.TrimSpace(rest[m[6]:m[7]])
				if !unit.IsKnown(s.Unit) {
					s.Unit, end = "", m[5]
				}
			}
			// "master=100 101" is two runs, or one figure; the line does not tell.
			if s.Unit == "" && strings.Contains(s.Number, " ") || !l.acceptsSide(s, rest[end:]) {
				break
			}
			l.sides, rest = append(l.sides, s), rest[end:]
			// A change may stand after each side.
			if aside := bracketedChange.FindString(rest); aside != "" && sideField.MatchString(rest[len(aside):]) {
				l.readTail(aside, index)
				rest = rest[len(aside):]
			}
		}
		if l.comparesVariants() {
			return l, rest
		}
	}
	return line{}, ""
}

var bracketedChange = regexp.MustCompile(`^\s*\(\s*[+-]?[\d.,]+ ?[%x]\)`)

func startsExtra(text string) bool {
	at := extraField.FindStringIndex(text)
	return at != nil && strings.Trim(text[:at[0]], " \t,;|") == ""
}

// acceptsSide tells a further variant from another field. It needs a side's name,
// or a unit like the first side's. After "master=9ms":
//
//	patched=7      true
//	io_uring=8ms   true
//	clients=8      false, as is speedup=1.2x
func (l *line) acceptsSide(s side, after string) bool {
	if after != "" && !strings.ContainsAny(after[:1], " \t,;|().") || filler.FindString(s.variant) == s.variant {
		return false
	}
	if lex.NamesSide(s.variant) {
		return true
	}
	return s.Unit != "" && (len(l.sides) == 0 || figure.KindOfUnit(s.Unit).Unit == figure.KindOfUnit(l.sides[0].Unit).Unit)
}

// comparesVariants reports whether the sides are a baseline and something else.
// Without a unit "master=1 patched=2" is, but "old=1 new=2" is more often a line of a log.
func (l *line) comparesVariants() bool {
	names, hasBase := map[string]bool{}, false
	for _, s := range l.sides {
		names[s.variant], hasBase = true, hasBase || lex.NamesBaseline(s.variant)
	}
	hasUnit := slices.ContainsFunc(l.sides, func(s side) bool { return s.Unit != "" })
	plain := slices.ContainsFunc(l.sides, func(s side) bool { return lex.SpeaksOfPatching(s.variant) })
	return len(names) >= 2 && hasBase && (hasUnit || plain || unitInName(l.name) != "")
}

// parseArrow reads "sort: 120 ms -> 95 ms" as the sides "before" and "after", and
// returns the rest of the line. "work_mem: 4 MB -> 64 MB" and
// "lock_timeout: 1 s -> 5 s" are changes of settings, and give no sides.
func parseArrow(text string, index int) (line, string) {
	m := arrowLine.FindStringSubmatch(text)
	if m == nil {
		return line{}, ""
	}
	from, to, rest := writtenFigure(m[2], m[3], index), writtenFigure(m[4], m[5], index), text[len(m[0]):]
	// In "90 s -> 2m", the 2 is not of seconds.
	if from.Unit == "" && m[3] != "" || to.Unit == "" && (m[5] != "" && m[5][0] != ' ' || m[5] == " m" || clockRest.MatchString(rest)) {
		return line{}, ""
	}
	if to.Unit == "" {
		rest = m[5] + rest
	}
	// Sizes with an arrow are mostly settings that were changed.
	kind := figure.KindOfUnit(cmp.Or(to.Unit, from.Unit, unitInName(m[1])))
	isSetting := kind.Unit == unit.Bytes || settingName.MatchString(m[1])
	if kind.Unit == "" || isSetting || strings.Contains(rest, "->") && !extraField.MatchString(rest) {
		return line{}, ""
	}
	return line{name: m[1], sides: []side{{"before", from}, {"after", to}}}, rest
}

// clockRest matches what is left of a time such as 1:05 after its first number.
var clockRest = regexp.MustCompile(`^:\d`)

var settingName = regexp.MustCompile(`(_timeout|_delay|_naptime|_interval|^\s*Time|^\s*Duration)$`)

func writtenFigure(number, word string, index int) figure.Written {
	word = strings.TrimSpace(word)
	if !unit.IsKnown(word) {
		word = ""
	}
	return figure.Written{Number: number, Unit: word, Line: index}
}

// unitInName finds the unit in "io_ms", "tps" or "scan (ms)".
func unitInName(name string) string {
	name = strings.TrimRight(name, ": \t)]")
	last := name[strings.LastIndexAny(name, " _([")+1:]
	if len(last) > 1 && last != "min" && unit.IsKnown(last) || last == "s" && name != "s" {
		return last
	}
	return ""
}

// readTail reads what follows the sides: "1.26x faster (reads=310->42) cold" has
// a claim, an extra field, and words that stay unread.
func (l *line) readTail(text string, index int) {
	for _, m := range extraField.FindAllStringSubmatch(text, -1) {
		l.extras = append(l.extras, extra{m[1], writtenFigure(m[2], m[3], index), writtenFigure(m[4], m[5], index)})
	}
	text = extraField.ReplaceAllString(text, " ")
	for _, m := range statedChange.FindAllStringSubmatch(text, -1) {
		l.claims = append(l.claims, figure.Written{Number: m[1] + m[2], Unit: m[3], Line: index})
	}
	text = statedChange.ReplaceAllString(text, " ")
	if filler.ReplaceAllString(text, "") != "" {
		l.unread = strings.TrimSpace(l.unread + " " + strings.Trim(text, " \t(),"))
	}
}

// takeWrappedTail adds the next line to this one if it holds only claims and
// extra fields, and reports whether it did.
//
//	scan base=120ms patch=95ms
//	1.26x (reads=310->42)         true
func (l *line) takeWrappedTail(text string, index int) bool {
	text = strings.TrimSpace(text)
	var tail line
	tail.readTail(text, index)
	change := statedChange.FindString(text)
	closesBracket := strings.HasSuffix(text, ")") && !strings.Contains(text, "(")
	continues := strings.HasPrefix(text, "(") || closesBracket || change != "" && strings.HasPrefix(text, change)
	if !continues || tail.unread != "" || len(tail.extras)+len(tail.claims) == 0 {
		return false
	}
	l.extras, l.claims = append(l.extras, tail.extras...), append(l.claims, tail.claims...)
	return true
}
