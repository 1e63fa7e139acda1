package compose

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

var (
	// sentenceEnd does not take the point of "e.g. this" for one.
	sentenceEnd = regexp.MustCompile(`[.?] ([A-Z]|pgverdict|--)`)
	// longAside matches the brackets around a case's many labels, and captures the first of those.
	longAside = regexp.MustCompile(`\(([^(),]{1,30}),(?:[^()]|\([^()]*\)){20,}\)`)
)

// noteInBrief gives a kind's first note in two lines: as many of its sentences as fit, its place, and how many more there are.
func (c *composer) noteInBrief(n measure.Note) string {
	opening, text, whole := n.Code+": ", n.Message, 5 // such a note is optional, and is better left out than cut
	if n.Severity == measure.Warning {
		opening, text, whole = "warning, "+opening, text+" "+n.Advice, 0
	}
	sentences := sentencesOf(strings.TrimSpace(text))
	place, more := c.shortPlace(n.Origin), ""
	if len(c.Files) == 1 {
		place = strings.TrimSuffix(fmt.Sprint("line ", n.Line), "line 0")
	}
	if others := len(c.alike(n)) - 1; others > 0 {
		more = "and " + unit.Grouped(int64(others)) + " more"
	}
	written := func(text string) string {
		return strings.TrimSuffix(opening+text+" ("+joined(" ", place, more)+")", " ()")
	}
	fits := func(text string) bool { return c.linesOfItem(written(text)) <= 2 }
	if text = sentences[0]; !fits(text) && c.linesOfItem(written(text)) <= whole {
		return written(text)
	}
	if !fits(text) && n.Derived { // it names its runs in words
		place = ""
	}
	if !fits(text) {
		text = longAside.ReplaceAllString(text, "($1, ...)")
	}
	for words := strings.Fields(clipped(text, 200)); !fits(text) && len(words) > 4; {
		words = words[:len(words)-1]
		text = strings.TrimRight(strings.Join(words, " "), ",:;") + "..."
	}
	for i := 1; i < len(sentences) && strings.HasSuffix(text, sentences[i-1]) && fits(text+" "+sentences[i]); i++ {
		text += " " + sentences[i]
	}
	return written(text)
}

func sentencesOf(text string) (sentences []string) {
	for at := sentenceEnd.FindStringIndex(text); at != nil; at = sentenceEnd.FindStringIndex(text) {
		sentences, text = append(sentences, text[:at[0]+1]), text[at[0]+2:]
	}
	return append(sentences, text)
}

// linesOfItem measures an item of a list.
func (c *composer) linesOfItem(item string) int {
	list := func(items ...string) int {
		return c.lines(&doc.Document{Sections: []doc.Section{{Untitled: true, Blocks: []doc.Block{{List: items}}}}})
	}
	return list("", item) - list("")
}
