package prose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// heading is what the lines above a block say.
type heading struct {
	naming
	// sentence is the last one above the block, without its parentheses.
	sentence string
	// lines are the indexes of those that name the variant.
	lines []int
	// sub is a short heading between the variant's and the block, and title one above the variant's.
	sub, title string
	// setting is the line above the variant's heading, if that may announce another experiment.
	setting string
	// setOff says that the sentence ends in a colon or is decorated.
	setOff bool
	// numbered says that it counts runs, and again that it announces a repeat.
	numbered, again bool
}

const (
	shortWords   = 8
	wrappedWidth = 45
	maxWrapped   = 4
	lookUp       = 5
)

var (
	aside       = regexp.MustCompile(`\(\)|\([^()]*\s[^()]*\)`)
	openEnded   = regexp.MustCompile(`(?i)\b(of|the|with|without|to|and|than|on|a|my|for|in|against)$`)
	sentenceEnd = regexp.MustCompile(`[.!?]+\s+`)
	decorated   = regexp.MustCompile(`^(#|==|--|\*\*|\[|\$ |\+ )|(:|==|--)$`)
	runCount    = regexp.MustCompile(`(?i)\b(` + lex.RunWords + `)[ #_=:-]*\d+( ?(/|of) ?\d+)?\b|` +
		`\b(\d+(st|nd|rd|th)|first|second|third|fourth|fifth) (run|try|round|pass|attempt)\b|#\d+\b`)
	clock = regexp.MustCompile(`\b(\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d:\d\d\S*`)
	// A figure with a remark after it is no heading for the figures below.
	remarked  = regexp.MustCompile(`^\s*\d[\d.,]* ?(?i:ms|tps) +[(*#<\[-].*[^:]$`)
	repeating = regexp.MustCompile(`(?i)\b(again|once more|re-?run|repeated|one more|another run)\b`)
	// Assignments become labels by another way.
	assignment = regexp.MustCompile(`^([\w.-]+=\S+[,;]? *)+$|^([\w.-]+(?: [\w.-]+){0,2}) ?(?:: | = )\S`)
	statement  = regexp.MustCompile(`(?i)^\s*(\w+=[#>] )?(select|insert|update|delete|merge|copy|explain|with|create|vacuum) .*;\s*$`)
	// chatter is what a script says while it works.
	chatter = regexp.MustCompile(`^\pL+ing\b|\.\.\.`)
	// fileBanner is what head and tail print above each of several files.
	fileBanner = regexp.MustCompile(`^==> (?:\./)?(\S+?)(?:\.\pL+)? <==$`)
	emphasis   = regexp.MustCompile(`\*(\pL[\pL ]*)\*`)
)

func undecorated(line string) string {
	return strings.Trim(strings.Join(strings.Fields(line), " "), " #=*-[]:$+~")
}

// IsAssignment reports whether a line is nothing but key=value pairs or a "Key: value".
func IsAssignment(line string) bool {
	if !strings.ContainsAny(line, "=:") {
		return false
	}
	m := assignment.FindStringSubmatch(undecorated(line))
	return m != nil && (m[2] == "" || nameVariant(m[2]).side == neither)
}

func isShort(line string) bool { return len(strings.Fields(line)) <= shortWords }

func headingOf(doc *text.Doc, e *entry) heading {
	above := slices.DeleteFunc(slices.Clone(e.above), func(i int) bool {
		return doc.Lines[i].Claimed || undecorated(doc.Lines[i].Text) == "" || len(doc.Lines[i].Text) > 2000 || remarked.MatchString(doc.Lines[i].Text)
	})
	var h heading
	if e.Heading != "" {
		h.read(e.Heading + ":")
	} else if len(above) > 0 {
		start := sentenceStart(doc, above)
		h.lines, above = above[start:], above[:start]
		h.read(joinLines(doc, h.lines))
	}
	if h.side == neither {
		above = h.lookFurtherUp(doc, above)
	}
	if h.side == neither && h.sub == "" && len(h.lines) > 0 {
		h.readOpening(doc, h.lines[len(h.lines)-1])
	}
	if last := len(above) - 1; h.side != neither && last >= 0 && sentenceStart(doc, above) == last {
		line := strings.TrimSpace(doc.Lines[above[last]].Text)
		if isShort(line) && !strings.ContainsAny(line[len(line)-1:], ".,!?") && !strings.HasSuffix(line, "wrote:") && nameVariant(line).side == neither {
			h.title = caseName(line)
		}
	}
	if last := len(above) - 1; h.side != neither && last >= 0 {
		line := doc.Lines[above[last]].Text
		if h.setting = h.title; statement.MatchString(line) || sentenceLike.MatchString(line) && !lex.MentionsMoment(line) {
			h.setting = runCount.ReplaceAllString(line, "")
		}
	}
	return h
}

// sentenceStart finds the first of the last lines that were one before a mail client wrapped them.
func sentenceStart(doc *text.Doc, lines []int) int {
	start := len(lines) - 1
	for ; start > 0 && len(lines)-start < maxWrapped && lines[start-1] == lines[start]-1; start-- {
		before, so := strings.TrimSpace(doc.Lines[lines[start-1]].Text), joinLines(doc, lines[start:])
		unfinished := len(before) >= wrappedWidth && !strings.ContainsAny(before[len(before)-1:], ".:!?") && !decorated.MatchString(before)
		if !unfinished && !openEnded.MatchString(before) && strings.Count(so, ")") <= strings.Count(so, "(") {
			break
		}
	}
	return start
}

// joinLines keeps a line break as the end of a clause, unless the line plainly goes on.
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

func (h *heading) read(raw string) {
	if m := fileBanner.FindStringSubmatch(raw); m != nil {
		raw = "== " + strings.NewReplacer("/", " ", "_run", " run", "-run", " run").Replace(m[1]) + " =="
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
		if h.naming = nameVariant(h.sentence); h.side != neither || len(strings.Fields(h.sentence)) > 3 {
			break
		}
	}
	h.again = repeating.MatchString(h.sentence)
	if h.side == neither && !timed && (isShort(bare) || strings.HasPrefix(raw, "$ ")) {
		h.sub = caseName(bare)
	}
}

// lookFurtherUp finds a variant's heading above a command line or a case's heading. It returns the lines above that.
func (h *heading) lookFurtherUp(doc *text.Doc, above []int) []int {
	for at := len(above) - 1; at >= max(0, len(above)-lookUp); at-- {
		line := strings.TrimSpace(doc.Lines[above[at]].Text)
		if !isShort(line) || sentenceStart(doc, above[:at+1]) != at || !decorated.MatchString(line) && len(strings.Fields(line)) > 2 {
			continue
		}
		var upper heading
		if upper.read(line); upper.side != neither {
			h.naming, h.lines, h.again = upper.naming, above[at:at+1], upper.again
			h.numbered = h.numbered || upper.numbered
			return above[:at]
		}
	}
	return nil
}

// readOpening takes the variant from a paragraph that opens with it: "First, master. I built it ...".
func (h *heading) readOpening(doc *text.Doc, last int) {
	first := last
	for first > max(0, last-lookUp) && !doc.Lines[first-1].Claimed && strings.TrimSpace(doc.Lines[first-1].Text) != "" {
		first--
	}
	opening := sentenceEnd.Split(doc.Lines[first].Text, 2)[0]
	if named := nameVariant(opening); named.strong && len(strings.Fields(opening)) <= 4 {
		h.naming, h.lines = named, []int{first}
		h.qualifier = ""
	}
}

// caseName is a heading without what changes from run to run.
func caseName(line string) string {
	if lex.MentionsMoment(line) || IsAssignment(line) {
		return ""
	}
	return shortened(strings.Trim(undecorated(runCount.ReplaceAllString(line, "")), " ,.()"), 60)
}

// continues reports whether the heading only announces more of the same runs.
func (h heading) continues(prose bool) bool {
	if h.numbered || h.sentence == "" || !prose && !h.setOff && chatter.MatchString(h.sentence) {
		return true
	}
	return h.again && !condition.MatchString(h.sentence)
}

var condition = regexp.MustCompile(`(?i)\b(with|without|but|using|after|on)\b|=`)

// ownWords names a block whose heading has none of the usual words.
func (h heading) ownWords() string {
	if h.sub != "" {
		return h.sub
	}
	if m := emphasis.FindStringSubmatch(h.sentence); m != nil {
		return m[1]
	}
	return shortened(undecorated(h.sentence), maxName)
}

// shortened cuts text at a word's end.
func shortened(text string, limit int) string {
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
