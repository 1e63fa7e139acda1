package oneliner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

const (
	number = `(\d+(?:[.,]\d+)*)`
	amount = `(\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b|\d+(?:[.,]\d+)*(?:[kKM]\b)?)( ?[\pL/]+)?`
	arrow  = `\s*(?:-+>|=>|→|⟶|⇒)\s*`
)

var (
	sideField  = regexp.MustCompile(`^[\s,;|]*(?:vs\.? +)?([\pL][\w.+/-]*(?: patch)?) ?[=:]\s*` + amount + `(?: ?(?:±|\+/-) ?[\d.,]*\d(?: ?m?s\b|%)?)?`)
	sideStart  = regexp.MustCompile(`(?:(?i:with|` + lex.Without + `) patch|[\pL][\w.+/-]*) ?[=:]\s*\d`)
	arrowLine  = regexp.MustCompile(`^(.*?\S)(?::\s+|\s*=\s*|\s{2,})` + amount + arrow + amount)
	extraField = regexp.MustCompile(`([\pL][\w.-]*) ?[=:]\s*` + amount + arrow + amount)
	relative   = regexp.MustCompile(`([+-]?)` + number + ` ?(%|[x×])`)
	filler     = regexp.MustCompile(`(?i)\b(faster|slower|speedup|slowdown|ratio|change|diff|delta|gain|improvement|regression|better|worse)\b|[\s,;:=()\[\]|.~>→-]`)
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
type line struct {
	name   string
	sides  []side
	extras []extra
	// claims are the stated ratios and percentages.
	claims []figure.Written
	// unread is what followed the figures and was not understood.
	unread string
}

// parseLine reports false for a line that compares nothing.
func parseLine(text string, index int) (line, bool) {
	if !strings.ContainsAny(text, "=:>→⟶⇒") {
		return line{}, false
	}
	text = strings.NewReplacer("**", "", "`", "", "−", "-").Replace(figure.FlattenDurations(text))
	l, rest := parseSides(text, index)
	if l.sides == nil {
		l, rest = parseArrow(text, index)
	}
	l.name = strings.Trim(l.name, " \t:,|*-")
	if l.sides == nil {
		return l, false
	}
	l.readTail(rest, index)
	// A sentence has words around its figures.
	return l, len(strings.Fields(l.name)) <= 6 && len(strings.Fields(l.unread)) <= 3
}

// parseSides reads "name base=1ms patch=2ms". Settings before the first side belong to the name.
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
				if s.Unit = strings.TrimSpace(rest[m[6]:m[7]]); !unit.IsKnown(s.Unit) {
					s.Unit, end = "", m[5]
				}
			}
			// "master=100 101" is two runs, or one figure; the line does not tell.
			if s.Unit == "" && strings.Contains(s.Number, " ") || !l.admits(s, rest[end:]) {
				break
			}
			l.sides, rest = append(l.sides, s), rest[end:]
			// A change may stand after each side.
			if aside := bracketed.FindString(rest); aside != "" && sideField.MatchString(rest[len(aside):]) {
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

var bracketed = regexp.MustCompile(`^\s*\(\s*[+-]?[\d.,]+ ?[%x]\)`)

func startsExtra(text string) bool {
	at := extraField.FindStringIndex(text)
	return at != nil && strings.Trim(text[:at[0]], " \t,;|") == ""
}

// admits tells a further variant from a field such as clients=8 or speedup=1.2x.
func (l *line) admits(s side, after string) bool {
	if after != "" && !strings.ContainsAny(after[:1], " \t,;|().") || filler.FindString(s.variant) == s.variant {
		return false
	}
	if lex.NamesSide(s.variant) {
		return true
	}
	return s.Unit != "" && (len(l.sides) == 0 || figure.KindOfUnit(s.Unit).Unit == figure.KindOfUnit(l.sides[0].Unit).Unit)
}

func (l *line) comparesVariants() bool {
	names, hasBase := map[string]bool{}, false
	for _, s := range l.sides {
		names[s.variant], hasBase = true, hasBase || lex.NamesBaseline(s.variant)
	}
	hasUnit := slices.ContainsFunc(l.sides, func(s side) bool { return s.Unit != "" })
	// Without a unit, "old=1 new=2" is more often a log line than a result.
	plain := slices.ContainsFunc(l.sides, func(s side) bool { return lex.SpeaksOfPatching(s.variant) })
	return len(names) >= 2 && hasBase && (hasUnit || plain || unitInName(l.name) != "")
}

// parseArrow reads "name: 120 ms -> 95 ms".
func parseArrow(text string, index int) (line, string) {
	m := arrowLine.FindStringSubmatch(text)
	if m == nil {
		return line{}, ""
	}
	from, to, rest := written(m[2], m[3], index), written(m[4], m[5], index), text[len(m[0]):]
	// In "90 s -> 2m", the 2 is not of seconds.
	if from.Unit == "" && m[3] != "" || to.Unit == "" && (m[5] != "" && m[5][0] != ' ' || m[5] == " m" || clockRest.MatchString(rest)) {
		return line{}, ""
	}
	if to.Unit == "" {
		rest = m[5] + rest
	}
	// Sizes with an arrow are mostly settings that were changed.
	kind := figure.KindOfUnit(cmp.Or(to.Unit, from.Unit, unitInName(m[1])))
	if kind.Unit == "" || kind.Unit == "bytes" || setting.MatchString(m[1]) || strings.Contains(rest, "->") && !extraField.MatchString(rest) {
		return line{}, ""
	}
	return line{name: m[1], sides: []side{{"before", from}, {"after", to}}}, rest
}

var clockRest = regexp.MustCompile(`^:\d`)

var setting = regexp.MustCompile(`(_timeout|_delay|_naptime|_interval|^\s*Time|^\s*Duration)$`)

func written(number, word string, index int) figure.Written {
	if word = strings.TrimSpace(word); !unit.IsKnown(word) {
		word = ""
	}
	return figure.Written{Number: number, Unit: word, Line: index}
}

// unitInName finds the unit in "io_ms", "tps" or "scan (ms)".
func unitInName(name string) string {
	name = strings.TrimRight(name, ": \t)]")
	if last := name[strings.LastIndexAny(name, " _([")+1:]; len(last) > 1 && last != "min" && unit.IsKnown(last) || last == "s" && name != "s" {
		return last
	}
	return ""
}

// readTail reads the extra fields and the stated changes that follow the sides.
func (l *line) readTail(text string, index int) {
	for _, m := range extraField.FindAllStringSubmatch(text, -1) {
		l.extras = append(l.extras, extra{m[1], written(m[2], m[3], index), written(m[4], m[5], index)})
	}
	text = extraField.ReplaceAllString(text, " ")
	for _, m := range relative.FindAllStringSubmatch(text, -1) {
		l.claims = append(l.claims, figure.Written{Number: m[1] + m[2], Unit: m[3], Line: index})
	}
	if text = relative.ReplaceAllString(text, " "); filler.ReplaceAllString(text, "") != "" {
		l.unread = strings.TrimSpace(l.unread + " " + strings.Trim(text, " \t(),"))
	}
}

// continueWith takes in a line that holds only the wrapped end of this one.
func (l *line) continueWith(text string, index int) bool {
	text = strings.TrimSpace(text)
	var tail line
	tail.readTail(text, index)
	opens := strings.HasPrefix(text, "(") || strings.HasSuffix(text, ")") && !strings.Contains(text, "(") || relative.FindString(text) != "" && strings.HasPrefix(text, relative.FindString(text))
	if !opens || tail.unread != "" || len(tail.extras)+len(tail.claims) == 0 {
		return false
	}
	l.extras, l.claims = append(l.extras, tail.extras...), append(l.claims, tail.claims...)
	return true
}
