package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// banner is one line that heads the results below it.
type banner struct {
	index int
	level level
	// name is what it says, less run numbers, times and the variant. It may be empty.
	name string
	// prepares says that it announces a warm-up or a load.
	prepares bool
	// isVariant says that it names a side, and isChore that it reads like housekeeping.
	isVariant, isChore bool
	// isTyped says that it stands above figures that a person typed, and so is no chance remark of a script.
	isTyped bool
	// hasLabels says that package headings reads its key=value pairs.
	hasLabels bool
}

// level is equal for banners that replace each other.
type level struct {
	// marks are the decoration, such as "##" or ":".
	marks string
	// rank counts the banners with these marks between this one and its block.
	rank int
}

// The marks of lines that need not be headings.
const (
	plainMarks   = ""
	commandMarks = "$"
	// logMarks are those of "[INFO] ...".
	logMarks = "["
	// sentenceMarks stand for a sentence above a heading.
	sentenceMarks = "."
)

func (l level) isWeak() bool {
	return l.marks == plainMarks || l.marks == commandMarks || l.marks == logMarks || l.marks == sentenceMarks
}

const (
	// maxBanner is longer than any heading, in bytes, and maxCase the widest name of a case.
	maxBanner, maxCase = 200, 100
	snapshotWords      = lex.BeforeWords + `|` + lex.AfterWords + `|pg_stat\w*|stats?|statistics|snapshots?|counters|histograms?|i/?o|wal`
	// caseWords name a case by its number or its load: "query 7", "q7", "8 clients", "scale 100".
	caseWords = `(?:q|query|test|case) ?#?\d+[a-z]?|\d+[km]? (?:` + lex.FactorWords + `|rows)|(?:` + lex.FactorWords + `|scale factor)[ =]\d+[kmgb]*`
)

var (
	leadingMarks = regexp.MustCompile(`^(#+|={2,}|-{2,}|\*{2,}|//+|/\*|~{2,}|\[)`)
	logLevel     = regexp.MustCompile(`^\[(?:[A-Z]+ *|[*+>!-]|[\d:. TZ-]{8,})\] +(\S)`)
	underline    = regexp.MustCompile(`^(={3,}|-{3,}|\*{3,}|#{3,}|~{3,})$`)
	namesCase    = regexp.MustCompile(`(?i)^(?:(?:running|testing|starting|with|for) )*(?:(?:` + caseWords + `)[ ,.]*)+$`)
	// housekeeping is what a script says between runs, however it decorates that.
	housekeeping = regexp.MustCompile(`(?i)^(sleep(ing)?|waiting|restarting|stopping|cooling|cleaning|flushing|dropping (os |the )?caches?|` +
		`(starting|started) (the )?(server|postgres\w*)|server (started|stopped)|end of|(end|next)$)\b|` +
		`(^|\.\.\. ?)(done|ok)\b|\b(done|finished|completed?)(\W*$| (in|at|after) )|\b(took|elapsed) \d`)
	// complaint is a program's message, which may end in a colon as a heading does.
	complaint = regexp.MustCompile(`(?i)\b(failed|error|fatal|warning)( with| to \w+)?:$`)
	// commandTag is psql's answer to a statement that was not timed.
	commandTag = regexp.MustCompile(`^(SET|RESET|CHECKPOINT|VACUUM|ANALYZE|BEGIN|COMMIT|DO|(ALTER|CREATE|DROP|TRUNCATE|DISCARD)( [A-Z]+)+|(INSERT 0|SELECT|COPY) \d+)$`)
	// caption says only that a snapshot follows.
	caption = regexp.MustCompile(`(?i)^(` + snapshotWords + `)\b([\W_]+(` + snapshotWords + `|the|of|run|test|benchmark|\d+)\b)*\W*$`)
	// counter matches what changes from run to run besides its number: "[3/12]", "seed 42".
	counter   = regexp.MustCompile(`(?i)[\[(]\d+ ?(/|of) ?\d+[\])]|\btest \d+ ?(/|of) ?\d+\b|\b(seed|pid)[ =:]+\d+`)
	digitRuns = regexp.MustCompile(`\d+`)
)

// marksOf returns the decoration of the line at index i.
func marksOf(doc *text.Doc, i int) string {
	line := strings.TrimSpace(doc.Lines[i].Text)
	if marks := leadingMarks.FindString(line); marks != "" {
		switch {
		case marks[0] == '#':
			return marks
		case marks == logMarks && !logLevel.MatchString(line):
			return "[]"
		}
		return marks[:min(len(marks), 3)] // a longer rule is often padded to a width
	}
	if i+1 < len(doc.Lines) && underline.MatchString(strings.TrimSpace(doc.Lines[i+1].Text)) {
		return "under " + strings.TrimSpace(doc.Lines[i+1].Text)[:1]
	}
	switch {
	case strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "+ "):
		return commandMarks
	case decorated.MatchString(line):
		return line[len(line)-1:]
	}
	return plainMarks
}

// IsSetOff reports whether a line begins with the marks of a heading or a comment.
func IsSetOff(line string) bool {
	return leadingMarks.MatchString(strings.TrimSpace(line)) && isShort(withoutDecoration(line))
}

// withoutTables drops the lines of psql's tables that no reader wanted.
//
//	== q1 ==      kept
//	 version
//	---------
//	 18.1
//	(1 row)
func withoutTables(doc *text.Doc, lines []int) []int {
	var kept []int
	top := -1
	for _, i := range lines {
		line := doc.Lines[i].Text
		_, isFooter := text.RowCount(line)
		switch {
		case isFooter && top >= 0:
			kept, top = kept[:top], -1
			continue
		case text.IsRule(line) && len(kept) > 0 && kept[len(kept)-1] == i-1 && !text.IsBlank(doc.Lines[i-1].Text):
			top = len(kept) - 1
		}
		kept = append(kept, i)
	}
	return kept
}

// readBanner reads the line at index i. It reports false for one that heads nothing.
func readBanner(doc *text.Doc, i int) (banner, bool) {
	line := strings.TrimSpace(doc.Lines[i].Text)
	if len(line) > maxBanner {
		return banner{}, false
	}
	b := knownBanner(marksOf(doc, i) + "\n" + line)
	b.index = i
	return b.banner, b.heads
}

type mayBeBanner struct {
	banner
	heads bool
}

// knownBanner takes a line behind its marks. A script prints the same ones for each run.
var knownBanner = group.Memo(func(marked string) (b mayBeBanner) {
	marks, line, _ := strings.Cut(marked, "\n")
	b.banner, b.heads = bannerOf(marks, line)
	return b
})

func bannerOf(marks, line string) (banner, bool) {
	b := banner{level: level{marks: marks}}
	if b.level.marks == logMarks {
		line = logLevel.ReplaceAllString(line, "$1")
	}
	words := withoutDecoration(line)
	if words == "" || b.level.marks == plainMarks && !isShort(words) || commandTag.MatchString(line) || remarked.MatchString(line) || complaint.MatchString(line) {
		return banner{}, false
	}
	if b.isChore = housekeeping.MatchString(words); b.isChore && b.level.isWeak() {
		return banner{}, false
	}
	if m := fileBanner.FindStringSubmatch(line); m != nil {
		line = "== " + pathWords.Replace(m[1]) + " =="
	}
	line = counter.ReplaceAllString(clock.ReplaceAllString(line, ""), "")
	if !lex.MentionsMoment(line) && !IsAssignment(line) {
		b.name = wordsOfCase(line)
	}
	b.prepares = !b.isChore && b.level.marks != commandMarks && isShort(b.name) && lex.NamesPreparation(b.name)
	if repeating.MatchString(b.name) && !condition.MatchString(b.name) || runCount.MatchString(line) && !lex.HasSureWord(b.name) && qualifierOf([]string{b.name}) == "" {
		b.name = ""
	}
	if b.level.marks == plainMarks && strings.Count(b.name, " ") > 1 && !lex.HasSureWord(b.name) {
		return b, true // this spares a long log the search
	}
	if variant := findVariant(b.name); variant.side != neither {
		b.name, b.isVariant = variant.qualifier, true
	}
	return b, true
}

// bannersOfScript reads the lines that a script printed before a result. Above a summary it
// may print anything, so a plain line counts only if it numbers a run, names a case,
// announces a warm-up, or stands right above several figures.
//
//	== seq scan ==      a banner
//	host is ready       none
//	query 7 run 2       a banner
func bannersOfScript(doc *text.Doc, lines []int, e *entry) (banners []banner, lastPlain *banner) {
	for n, i := range lines {
		b, heads := readBanner(doc, i)
		if !heads {
			continue
		}
		b.hasLabels = true
		last := isLast(doc, lines, n)
		plain := b.level.isWeak() && b.level.marks != commandMarks
		switch {
		case !b.level.isWeak(), b.prepares, b.isVariant && plain, last && (b.level.marks != plainMarks || e.hasRuns(2)):
			banners = append(banners, b)
		case plain && (runCount.MatchString(doc.Lines[i].Text) || namesCase.MatchString(b.name)):
			banners = append(banners, b)
		case last:
			lastPlain = &b
		}
	}
	return banners, lastPlain
}

// isLast reports whether only blank lines, rules and command tags follow the nth line.
func isLast(doc *text.Doc, lines []int, n int) bool {
	return !slices.ContainsFunc(lines[n+1:], func(i int) bool {
		return withoutDecoration(doc.Lines[i].Text) != "" && !commandTag.MatchString(doc.Lines[i].Text)
	})
}

// bannersOfPerson reads what a person wrote before a result: decorated lines, and the
// last sentence, which is known by its line if it is too long for a name.
func bannersOfPerson(doc *text.Doc, lines []int, e *entry) []banner {
	h := headingOf(doc, e)
	var banners []banner
	for n, i := range lines {
		isOwn := h.subheading != "" && isLast(doc, lines, n)
		b, heads := readBanner(doc, i)
		b.hasLabels, b.isTyped = IsSetOff(doc.Lines[i].Text), e.Typed
		switch {
		case !heads || !isShort(withoutDecoration(doc.Lines[i].Text)):
		case b.level.marks == ":" && !isOwn && !b.prepares && len(strings.Fields(doc.Lines[i].Text)) > 2 && !runCount.MatchString(doc.Lines[i].Text):
		case !b.level.isWeak(), b.prepares, isOwn && (h.setOff || e.hasRuns(2)), runCount.MatchString(doc.Lines[i].Text):
			banners = append(banners, b)
		}
	}
	if len(h.lines) == 0 {
		return banners
	}
	if h.side != neither {
		// The variant's heading ends the cases of the one before, though it be a sentence.
		at, found := slices.BinarySearchFunc(banners, h.lines[0], func(b banner, i int) int { return b.index - i })
		if !found {
			banners = slices.Insert(banners, at, banner{index: h.lines[0], isVariant: true})
		}
		return banners
	}
	if h.sentence == "" || h.again || h.numbered {
		return banners
	}
	if last := h.lines[len(h.lines)-1]; len(banners) == 0 || banners[len(banners)-1].index < last {
		banners = append(banners, banner{index: last, name: cmp.Or(h.subheading, fmt.Sprintf("line %d", e.FirstLine)), isTyped: e.Typed})
	}
	// A heading such as "Results" may recur below sentences that announce different things.
	for _, i := range slices.Backward(lines) {
		if line := doc.Lines[i].Text; h.subheading != "" && i < banners[0].index && len(strings.Fields(line)) > 3 && !lex.MentionsMoment(line) {
			return slices.Insert(banners, 0, banner{index: i, name: wordsOfCase(line), level: level{marks: sentenceMarks}})
		}
	}
	return banners
}
