package compose

import (
	"fmt"
	"slices"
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
	anyAside  = regexp.MustCompile(` \((?:[^()]|\([^()]*\))*\)`)
	clauseEnd = regexp.MustCompile(`[,:;] `)
	// wordEnd keeps a number with its unit.
	wordEnd = regexp.MustCompile(`\pL `)
)

// noteInBrief gives a kind's note in two lines: as many of its sentences as fit, its place, and how many more there are.
func (c *composer) noteInBrief(n measure.Note) string {
	opening, text, whole := n.Code+": ", n.Message, 5 // such a note is optional, and is better left out than cut
	if n.Severity == measure.Warning {
		opening, text, whole = "warning, "+opening, text+" "+n.Advice, 0
	}
	if c.folder != "" && c.folder != "." {
		text = strings.ReplaceAll(text, " "+c.folder+"/", " ")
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
	text = cutToFit(text, fits)
	for i := 1; i < len(sentences) && strings.HasSuffix(text, sentences[i-1]) && fits(text+" "+sentences[i]); i++ {
		text += " " + sentences[i]
	}
	return written(text)
}

// cutToFit shortens a sentence by what stands in brackets, then by its last clauses, and only then by words.
func cutToFit(sentence string, fits func(string) bool) string {
	sentence = doc.ClipTo(sentence, 400)
	const shortAside = 24
	bare := anyAside.ReplaceAllString(sentence, " (...)")
	tries := []string{sentence, longAside.ReplaceAllString(sentence, "($1, ...)"), anyAside.ReplaceAllStringFunc(sentence, func(aside string) string {
		return doc.ClipTo(strings.TrimSuffix(aside, ")"), shortAside) + ")"
	}), bare}
	for _, ends := range []*regexp.Regexp{clauseEnd, wordEnd} {
		for _, at := range slices.Backward(ends.FindAllStringIndex(bare, -1)) {
			if head := bare[:at[0]+1]; len(head) > 30 || ends == wordEnd {
				tries = append(tries, strings.TrimRight(head, ",:;")+"...")
			}
		}
	}
	if at := slices.IndexFunc(tries, fits); at >= 0 {
		return tries[at]
	}
	return tries[len(tries)-1]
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
