package ledger

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// mostWords is the most that a row or an item has beside its figures and brackets. A sentence has more.
const mostWords = 8

var (
	word = regexp.MustCompile(`\pL[\pL\d_'.-]*`)
	// sumsUp matches the name of a statistic of runs, which may rest on more of them than are shown.
	sumsUp = regexp.MustCompile(`(?i)^\W*((` + lex.StatisticWords() + `|std|dev|standard|deviation|of|\d+|runs?|time|tps|latency|ms)\b\W*)+$`)
	// namesMeasure matches the header of a table of results.
	namesMeasure = regexp.MustCompile(`(?i)(^|[^\pL_])(tps|qps|ms|secs?|seconds|throughput|latency)($|[^\pL_])|\(s\)`)
)

// auditRest returns the figures outside the blocks that look like results. What a script says
// around a program's output is left alone, unless it is said only once, amid that output or among named variants.
func (a *audit) auditRest() (unread []figure.Found) {
	paragraphs := a.paragraphs()
	names := sync.OnceValue(func() map[string]int { return a.countNames(paragraphs) })
	hasSides := sync.OnceValue(a.namesBaseline)
	for _, p := range paragraphs {
		if !a.pasted && p.beside == nil && (len(a.doc.Lines) > longestLog || !a.interrupts(p) && !hasSides()) {
			continue
		}
		var speeds []figure.Found
		isTable := a.pasted && a.isTableOfResults(p)
		for i := p.first; i <= p.last; i++ {
			l := a.lineAt(i, p.top)
			if len(l.figures) == 0 || a.isInSentence(p, i) || isMeasurement(l.text) {
				continue
			}
			for _, f := range l.figures {
				switch {
				case f.Measured() == "":
					if a.isStrayNumber(p, l, f, isTable) {
						unread = append(unread, f)
					}
				case (a.pasted || p.beside != nil) && l.beginsWithSide():
					if !a.read().explain(l, f) {
						unread = append(unread, f)
					}
				case l.mayBeResult(f) && !a.read().explain(l, f) && (a.pasted || p.beside != nil || names()[l.name()] == 1):
					speeds = append(speeds, f)
				}
			}
		}
		// Several make a list or a table of their own. One by itself, or a round one, must be like a result that was read.
		unread = append(unread, group.Filter(speeds, func(f figure.Found) bool {
			isAlike := len(a.read().inUnitOf(f)) > 0 || strings.ContainsAny(a.doc.Lines[f.Line].Text, text.Bars)
			isListed := p.beside != nil || a.pasted && len(speeds) > 1 && isAlike
			return isListed && !f.IsRound() && !isBandwidth(f) || a.read().resemble(f)
		})...)
	}
	slices.SortStableFunc(unread, func(x, y figure.Found) int { return cmp.Or(x.Line-y.Line, x.From-y.From) })
	return unread
}

// isStrayNumber judges a number without a unit. It counts if it fills a cell of a table of results, or
// if it could be a run, and stands beside a block or behind the name of a variant.
func (a *audit) isStrayNumber(p paragraph, l line, f figure.Found, isTable bool) bool {
	like := p.beside
	if name := strings.Trim(l.text[:f.From], " \t|:=-*"); like == nil && a.pasted && lex.IsSideWord(name) {
		like = a.blocks[0]
	}
	switch {
	case sumsUp.MatchString(l.name()):
		return false
	case l.fillsCell(f) && p.beside != nil && a.continues(p.beside, f.Line) && couldBeRun(f, p.beside):
		return true
	}
	return (isTable && !f.IsRound() && l.fillsCell(f) || like != nil && l.looksLikeRun(f, like)) && !a.read().explain(l, f)
}

// isBandwidth reports a rate of bytes, which mostly describes the machine.
func isBandwidth(f figure.Found) bool {
	amount, _, _ := strings.Cut(f.Unit, "/")
	return unit.Parse(amount).Dimension == unit.Volume
}

// longestLog is the most lines of a script's output in which a line that stands out is looked for.
const longestLog = 2000

// namesBaseline reports a line that is the heading of one, and nothing else.
func (a *audit) namesBaseline() bool {
	return slices.ContainsFunc(a.doc.Lines, func(l text.Line) bool {
		name := strings.Trim(l.Text, " \t#=-*:[]")
		return !l.Claimed && len(name) < 20 && lex.IsSideWord(name) && lex.NamesBaseline(name)
	})
}

// countNames tells how often each name stands before a figure.
func (a *audit) countNames(paragraphs []paragraph) map[string]int {
	names := map[string]int{}
	for _, p := range paragraphs {
		for i := p.first; i <= p.last; i++ {
			if l := a.lineAt(i, p.top); len(l.figures) > 0 {
				names[l.name()]++
			}
		}
	}
	return names
}

// beginsWithSide reports an item or a row whose name begins with the word for one, as "After (no index):" does.
func (l line) beginsWithSide() bool {
	content := strings.TrimLeft(l.text, " \t|*-")
	name := lex.Words(content[:max(0, strings.IndexAny(content, ":|\t"))])
	return len(name) > 0 && lex.IsSideWord(name[0]) && (len(name) == 1 || strings.Contains(content, " ("))
}

// name is the text before the line's last figure, without numbers.
func (l line) name() string {
	return numberInName.ReplaceAllString(l.text[:l.figures[len(l.figures)-1].From], "")
}

// endsWith reports whether a figure is all that follows the line's name.
func (l line) endsWith(f figure.Found) bool {
	return (f.Key != "" || text.IsBlank(l.text[:f.From])) && text.IsBlank(bracketed.ReplaceAllString(l.text[f.To:], ""))
}

// mayBeResult rules out the times of settings and of preparations, and the author's own statistics.
func (l line) mayBeResult(f figure.Found) bool {
	name := l.text[:f.From]
	if f.IsRound() && (figure.NamesSetting(name) || f.Key == "" && !l.fillsCell(f) || strings.HasSuffix(name, "=")) {
		return false
	}
	return !lex.NamesPreparation(f.Key) && !(sumsUp.MatchString(name) && slices.ContainsFunc(lex.Words(name), func(w string) bool { return lex.StatisticOf(w) != "" }))
}
