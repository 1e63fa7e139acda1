package prose

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// heading is what the lines above a block say.
//
//	Parallel scan     title
//	== master ==      the mention of a variant
//	cold cache:       subheading
//	Time: 41.0 ms
type heading struct {
	mention
	// sentence is the last one above the block, without its parentheses.
	sentence string
	// lines are the indexes of those that name the variant.
	lines []int
	// subheading is a short line below the variant's heading, and title one above it.
	subheading, title string
	// lineAbove is the line above the variant's heading, if that may announce another experiment.
	lineAbove string
	// setOff says that the sentence ends in a colon or is decorated.
	setOff bool
	// numbered says that it counts runs, and again that it announces a repeat.
	numbered, again bool
}

const (
	// shortWords is the most words that a heading has, unless it is a sentence.
	shortWords = 8
	// wrappedWidth is the length from which a line may have been wrapped.
	wrappedWidth = 45
	// maxWrapped is the most lines of a wrapped sentence.
	maxWrapped = 4
	// lookUp is how many lines further up a variant's name is looked for.
	lookUp = 5
)

var (
	aside       = regexp.MustCompile(`\(\)|\([^()]*\s[^()]*\)`)
	openEnded   = regexp.MustCompile(`(?i)\b(of|the|with|without|to|and|than|on|a|my|for|in|against)$`)
	sentenceEnd = regexp.MustCompile(`[.!?]+\s+`)
	decorated   = regexp.MustCompile(`^(#|==|--|//|/\*|\*\*|\[|\$ |\+ )|(:|==|--)$`)
	runCount    = regexp.MustCompile(`(?i)\b(` + lex.RunWords + `)[ #_=:-]*\d+( ?(/|of) ?\d+)?\b|` +
		`\b(\d+(st|nd|rd|th)|first|second|third|fourth|fifth) (run|try|round|pass|attempt)\b|#\d+\b`)
	clock = regexp.MustCompile(`\b(\d{4}-\d\d-\d\d[T ])?` + lex.TimeOfDay + `\S*`)
	// remarked matches "41.0 ms (cold)", which is no heading for the figures below it.
	remarked  = regexp.MustCompile(`^\s*\d[\d.,]* ?(?i:ms|tps) +[(*#<\[-].*[^:]$`)
	repeating = regexp.MustCompile(`(?i)\b(again|once more|re-?run|repeated|one more|another run)\b`)
	// assignment matches "scale=50 clients=8" and "Scale: 50". Package headings makes labels of those.
	assignment = regexp.MustCompile(`^([\w.-]+=\S+[,;]? *)+$|^([\w.-]+(?: [\w.-]+){0,2}) ?(?:: | = )\S`)
	statement  = regexp.MustCompile(`(?i)^\s*(\w+=[#>] )?(select|insert|update|delete|merge|copy|explain|with|create|vacuum) .*;\s*$`)
	// chatter is what a script says while it works.
	chatter = regexp.MustCompile(`^\pL+ing\b|\.\.\.`)
	// fileBanner is what head and tail print above each of several files.
	fileBanner = regexp.MustCompile(`^==> (?:\./)?(\S+?)(?:\.\pL+)? <==$`)
	pathWords  = strings.NewReplacer("/", " ", "_run", " run", "-run", " run")
	emphasis   = regexp.MustCompile(`\*(\pL[\pL ]*)\*`)
)

func withoutDecoration(line string) string {
	line = strings.Join(strings.Fields(line), " ")
	if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") {
		line = strings.Trim(line, "/")
	}
	return strings.Trim(line, " #=*-[]:$+~")
}

// IsAssignment reports whether a line is nothing but key=value pairs or a "Key: value".
// "master: 41 ms" is not, since its key names a variant.
func IsAssignment(line string) bool {
	if !strings.ContainsAny(line, "=:") {
		return false
	}
	m := assignment.FindStringSubmatch(withoutDecoration(line))
	return m != nil && (m[2] == "" || findVariant(m[2]).side == neither)
}

func isShort(line string) bool { return len(strings.Fields(line)) <= shortWords }

// headingOf reads the text above a block. It looks for a variant's name in the
// last sentence, then in the short lines above that, then at the paragraph's start.
func headingOf(doc *text.Doc, e *entry) heading {
	above := group.Filter(e.above, func(i int) bool {
		line := doc.Lines[i]
		return !line.Claimed && withoutDecoration(line.Text) != "" && len(line.Text) <= 2000 && !remarked.MatchString(line.Text)
	})
	var h heading
	if e.Heading != "" {
		// The reader has found the name of a variant, or one beside a baseline's.
		if h.parse(e.Heading + ":"); h.side == neither && !namesEitherSide(e.Heading) {
			h.side, h.name, h.subheading = candidate, fitToWidth(e.Heading, maxName), ""
		}
	} else if len(above) > 0 {
		start := sentenceStart(doc, above)
		h.lines, above = above[start:], above[:start]
		h.parse(joinLines(doc, h.lines))
	}
	if h.side == neither && e.Heading == "" {
		above = h.lookFurtherUp(doc, above)
	}
	if h.side == neither && h.subheading == "" && len(h.lines) > 0 {
		h.readOpening(doc, h.lines[len(h.lines)-1])
	}
	if h.side != neither && len(above) > 0 {
		h.readLineAbove(doc, above)
	}
	return h
}

// readLineAbove reads the line above a variant's heading. A short one, such as
// "Parallel scan", is a title. That, a statement or a sentence may announce another experiment.
func (h *heading) readLineAbove(doc *text.Doc, above []int) {
	last := len(above) - 1
	line := doc.Lines[above[last]].Text
	if sentenceStart(doc, above) == last && isTitle(strings.TrimSpace(line)) {
		h.title = caseName(strings.TrimSpace(line))
	}
	h.lineAbove = h.title
	if statement.MatchString(line) || text.IsSentence(line) && !lex.MentionsMoment(line) {
		h.lineAbove = runCount.ReplaceAllString(line, "")
	}
}

func isTitle(line string) bool {
	return isShort(line) && !strings.ContainsAny(line[len(line)-1:], ".,!?") &&
		!strings.HasSuffix(line, "wrote:") && findVariant(line).side == neither
}

// sentenceStart returns where, among the lines, the last one began before a mail client
// wrapped it. A line goes on if it is long and unfinished, ends in a word such as
// "the", or leaves a bracket open.
//
//	I also changed the script.
//	These are the times with the    the start
//	patch applied:
func sentenceStart(doc *text.Doc, lines []int) int {
	start := len(lines) - 1
	for ; start > 0 && len(lines)-start < maxWrapped && lines[start-1] == lines[start]-1; start-- {
		before := strings.TrimSpace(doc.Lines[lines[start-1]].Text)
		rest := joinLines(doc, lines[start:])
		unfinished := len(before) >= wrappedWidth && !strings.ContainsAny(before[len(before)-1:], ".:!?") && !decorated.MatchString(before)
		if !unfinished && !openEnded.MatchString(before) && strings.Count(rest, ")") <= strings.Count(rest, "(") {
			break
		}
	}
	return start
}

// joinLines writes a line break as " ; ", the end of a clause, unless the line ends in a word such as "the".
func joinLines(doc *text.Doc, lines []int) string {
	var out strings.Builder
	for n, i := range lines {
		line := strings.TrimSpace(doc.Lines[i].Text)
		out.WriteString(line)
		if n < len(lines)-1 && !openEnded.MatchString(line) {
			out.WriteString(" ;")
		}
		out.WriteString(" ")
	}
	return strings.TrimSpace(out.String())
}

// parse fills in the heading from its text. A short text without a variant is a subheading.
//
//	It built cleanly. On master, run 2:    the variant master, numbered
//	==> patched/run1.txt <==               the variant patched, numbered
//	cold cache:                            the subheading "cold cache"
func (h *heading) parse(raw string) {
	if m := fileBanner.FindStringSubmatch(raw); m != nil {
		raw = "== " + pathWords.Replace(m[1]) + " =="
	}
	h.setOff, h.numbered = decorated.MatchString(raw), runCount.MatchString(raw)
	if IsAssignment(raw) && !strings.Contains(raw, " ; ") {
		return
	}
	bare := runCount.ReplaceAllString(raw, "")
	timed := lex.MentionsMoment(bare)
	bare = clock.ReplaceAllString(bare, "")
	if !isShort(bare) {
		bare = aside.ReplaceAllString(aside.ReplaceAllString(bare, ""), "")
	}
	sentences := sentenceEnd.Split(bare, -1)
	for last := len(sentences) - 1; last >= 0; last-- {
		h.sentence = strings.TrimSpace(sentences[last] + " " + h.sentence)
		// "I ran it on master. Results:" still names master.
		h.mention = findVariant(h.sentence)
		if h.side != neither || len(strings.Fields(h.sentence)) > 3 {
			break
		}
	}
	h.again = repeating.MatchString(h.sentence)
	if h.side == neither && !timed && (isShort(bare) || strings.HasPrefix(raw, "$ ")) {
		h.subheading = caseName(bare)
	}
}

// lookFurtherUp finds a variant's heading above a command line or a case's heading.
// It returns the lines above that, or nil if there is none.
//
//	== master ==          found
//	$ psql -f scan.sql
//	Time: 41.0 ms
func (h *heading) lookFurtherUp(doc *text.Doc, above []int) []int {
	for at := len(above) - 1; at >= max(0, len(above)-lookUp); at-- {
		line := strings.TrimSpace(doc.Lines[above[at]].Text)
		if !isShort(line) || sentenceStart(doc, above[:at+1]) != at || !decorated.MatchString(line) && len(strings.Fields(line)) > 2 {
			continue
		}
		var upper heading
		upper.parse(line)
		if upper.side != neither {
			h.mention, h.lines, h.again = upper.mention, above[at:at+1], upper.again
			h.numbered = h.numbered || upper.numbered
			return above[:at]
		}
	}
	return nil
}

// readOpening takes the variant from a paragraph whose first sentence is little but its name.
//
//	First, master. I built it without assertions    the variant master
//	and I also restarted the server before each of the queries.
//	Time: 41.0 ms
func (h *heading) readOpening(doc *text.Doc, last int) {
	first := last
	for first > max(0, last-lookUp) && !doc.Lines[first-1].Claimed && !text.IsBlank(doc.Lines[first-1].Text) {
		first--
	}
	opening := sentenceEnd.Split(doc.Lines[first].Text, 2)[0]
	if named := findVariant(opening); named.certain && len(strings.Fields(opening)) <= 4 {
		h.mention, h.lines = named, []int{first}
		h.qualifier = ""
	}
}

// caseName drops from a heading what changes from run to run: "== seq scan, run 2 ==" gives "seq scan".
func caseName(line string) string {
	if lex.MentionsMoment(line) || IsAssignment(line) {
		return ""
	}
	return fitToWidth(wordsOfCase(line), 60)
}

func wordsOfCase(line string) string {
	return strings.Trim(withoutDecoration(strings.ReplaceAll(runCount.ReplaceAllString(line, ""), "()", "")), " ,.()")
}

// announcesRepeat reports whether the heading only announces more of the same runs.
//
//	Run 2:                        true
//	Once more:                    true
//	Once more, with jit off:      false
//	restarting the server...      true, in a script's log
func (h heading) announcesRepeat(byPerson bool) bool {
	if h.numbered || h.sentence == "" || !byPerson && !h.setOff && chatter.MatchString(h.sentence) {
		return true
	}
	return h.again && !condition.MatchString(h.sentence)
}

var condition = regexp.MustCompile(`(?i)\b(with|without|but|using|after|on)\b|=`)

// fallbackName names a variant whose heading has none of the usual words: by the
// subheading, else by the words in *emphasis*, else by the start of the sentence.
func (h heading) fallbackName() string {
	if h.subheading != "" {
		return h.subheading
	}
	if m := emphasis.FindStringSubmatch(h.sentence); m != nil {
		return m[1]
	}
	return fitToWidth(withoutDecoration(h.sentence), maxName)
}

// fitToWidth cuts text to at most limit characters, at a word's end if it can, and marks the cut with "...".
func fitToWidth(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	cut := string(runes[:limit-3])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)/3 {
		cut = cut[:space]
	}
	return strings.TrimRight(cut, " ,;+") + "..."
}
