package ledger

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Explain says why a pasted or short text with figures gave no result, unless a reader has said it.
func Explain(doc *text.Doc) {
	const short, linesTried = 40, 500
	if len(doc.Notes) > 0 || !doc.Markdown && !doc.IsProse() && len(doc.Lines) > short {
		return
	}
	a := &audit{doc: doc}
	var unitless []figure.Found
	for _, p := range a.paragraphs() {
		for i := p.first; i <= min(p.last, linesTried); i++ {
			l := a.lineAt(i, p.top)
			if lex.MentionsMoment(l.text) {
				continue // a log
			}
			for _, f := range l.figures {
				if f.Measured() != "" && !figure.NamesSetting(l.text[:f.From]) {
					doc.Note(i, note.UnreadFile.Say("The figure %q %s.", l.text[f.From:f.To], a.whyUnread(p, l, f)).
						Advise(`Give each result a line of its own, as in "master: 12 ms"; docs/inputs.md has the other forms.`))
					return
				}
				if strings.ContainsAny(l.text, text.Bars) && a.isTableOfResults(p) && !f.IsRound() && !l.holdsAlone(f) {
					doc.Note(i, note.UnreadFile.Say("The cell with %q holds more than one figure.", f.Number).Advise("Give each run a row or a column of its own."))
					return
				}
				if f.Unit == "" && f.Key != "" && l.endsWith(f) && !f.IsRound() {
					unitless = append(unitless, f)
				}
			}
		}
	}
	if len(unitless) > 1 && doc.Value == "" {
		doc.Note(unitless[0].Line, note.UnreadFile.Say("Nothing says what %s and the numbers like it are.", unitless[0].Number).
			Advise("If they are results, write their unit beside them, or pass --value time:ms or --value tps."))
	}
}

var rangeStart = regexp.MustCompile(`\d ?\pL* ?([-–]|\.\.|to) ?$`)

func (a *audit) whyUnread(p paragraph, l line, f figure.Found) string {
	switch {
	case a.isInSentence(p, f.Line):
		return "stands in a sentence, and no sentence is read for results"
	case rangeStart.MatchString(l.text[:f.From]):
		return "ends a range, which is no run"
	}
	return "stands in no list or table that can be read"
}

// holdsAlone reports whether no other figure shares the cell of one.
func (l line) holdsAlone(f figure.Found) bool {
	return !slices.ContainsFunc(l.figures, func(other figure.Found) bool {
		return other.From > f.From && !strings.ContainsAny(l.text[f.To:other.From], text.Bars)
	})
}
