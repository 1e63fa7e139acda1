package ledger

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// auditBlock returns the figures of a block that are neither runs, nor labels, nor derived.
func (a *audit) auditBlock(b *block.Block) (unread []figure.Found) {
	samples, derived := map[int][]int{}, map[int][]string{}
	for i := range b.Samples.Len() {
		number := b.Samples.At(i).Line
		samples[number] = append(samples[number], i)
	}
	for _, d := range b.Derived {
		derived[d.Line] = append(derived[d.Line], d.Text)
	}
	ofBlock := sync.OnceValue(func() []string { return labelNumbers(b, b.Samples.List()) })
	top := a.indexOf(b.FirstLine)
	for i := top; i < len(a.doc.Lines) && a.doc.Lines[i].Number <= b.LastLine; i++ {
		l, number := a.lineAt(i, top), a.doc.Lines[i].Number
		own := group.Map(samples[number], b.Samples.At)
		for _, s := range own {
			f, found := l.crossOut(s.Text, s)
			if m := failure.FindStringSubmatch(l.text[f.To:]); found && m != nil && b.Typed && !a.noted[number] {
				a.noted[number] = true
				a.doc.Note(i, note.UnreadFigures.Say("Line %d of %s says %q beside a figure that was counted as a result.", number, a.doc.Source, m[1]).
					Advise("Remove the figure if its run failed, and else the remark."))
			}
			if found && !agrees(f, s) {
				a.doc.Note(i, note.UnreadFigures.Say("Line %d of %s says %q, but that was read as %s.", number, a.doc.Source,
					strings.TrimSpace(f.Key+" "+l.text[f.From:f.To]), unit.Format(s.Value, s.Unit, 6)).
					Advise("Write the unit beside each figure, or in its column's heading."))
			}
		}
		for _, spelled := range derived[number] {
			l.crossOut(spelled, block.Sample{})
		}
		if len(l.figures) == 0 {
			continue
		}
		labels := ofBlock
		if len(own) > 0 {
			labels = sync.OnceValue(func() []string { return labelNumbers(b, own) })
		}
		for _, f := range l.figures {
			if isLabel := len(own) > 0 && isValueOf(own[0].Labels, f.Number) || slices.Contains(labels(), digitsOf(f.Number)); a.isLeft(b, l, f, isLabel) {
				unread = append(unread, f)
			}
		}
	}
	return unread
}

// isValueOf spares the search of labelNumbers where a plain number is a label's whole value.
func isValueOf(labels measure.Labels, number string) bool {
	for _, value := range labels {
		if value == number {
			return digitsOf(number) == number
		}
	}
	return false
}

// failure matches a word for one in the rest of a cell or of an item.
var failure = regexp.MustCompile(`(?i)^(?:[^|\t;]*?[^0o|\t;] |[ ,(]+|[^|\t;]*\()(crash\w*|fail(?:ed|ures?)|cancell?ed|abort\w*|killed|timed out|timeout|oom|errors?|did not finish|incomplete)\b(?:[^=:_]|$)`)

// isLeft judges a figure that no reader entered. A time or a throughput is a label only if it
// is round. Any other number counts if it fills a cell, or could be a run of the block.
func (a *audit) isLeft(b *block.Block, l line, f figure.Found, isLabel bool) bool {
	switch {
	case f.Measured() != "":
		return (!isLabel && !figure.NamesSetting(f.Key) || !f.IsRound()) && (l.fillsCell(f) || !a.read().restate(f))
	case isLabel || !b.Typed || l.numbersRun(f):
		return false
	}
	return l.fillsCell(f) || l.looksLikeRun(f, b) && !a.read().restate(f)
}

// crossOut takes the number of a sample off the line. Spaces may group its digits. Of equal numbers it
// takes the last that agrees with the sample, since labels stand in front.
func (l *line) crossOut(number string, s block.Sample) (figure.Found, bool) {
	wanted, from, to := digitsOf(number), -1, -1
	for i := range l.figures {
		digits, end := digitsOf(l.figures[i].Number), i
		for ; digits != wanted && strings.HasPrefix(wanted, digits) && end+1 < len(l.figures) && l.figures[end+1].From == l.figures[end].To+1; end++ {
			digits += digitsOf(l.figures[end+1].Number)
		}
		if digits == wanted && (from < 0 || agrees(l.figures[end], s) && (l.figures[end].Unit != "" || l.figures[to].Unit == "") || !agrees(l.figures[to], s)) {
			from, to = i, end
		}
	}
	if from < 0 {
		return figure.Found{}, false
	}
	f := l.figures[to]
	l.figures = slices.Delete(l.figures, from, to+1)
	return f, true
}

// agrees reports whether a sample is a time where its figure says so, and a throughput where it says that.
func agrees(f figure.Found, s block.Sample) bool {
	word := f.Measured()
	return word == "" || s.Unit == "" || unit.IsTime(word) == (s.Unit == unit.Milliseconds)
}

func digitsOf(number string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
}

var numberInName = regexp.MustCompile(`\d+(?:[.,']\d+)*`)

// labelNumbers returns the digits of each number in the names that a block gives to some of its samples.
func labelNumbers(b *block.Block, samples []block.Sample) []string {
	names := slices.AppendSeq([]string{b.Heading}, maps.Values(b.Labels))
	for _, s := range samples {
		names = append(slices.AppendSeq(names, maps.Values(s.Labels)), s.Metric)
	}
	return group.Unique(group.Map(numberInName.FindAllString(figure.Plain(strings.Join(group.Unique(names), "\n")), -1), digitsOf))
}

const cellBorders = text.Bars + "\t,;"

// fillsCell reports whether nothing else stands between the borders or the gaps around the figure.
func (l line) fillsCell(f figure.Found) bool {
	before, after := strings.TrimRight(l.text[:f.From], "+-~"), l.text[f.To:]
	left, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	right, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	return (strings.ContainsRune(cellBorders, left) || strings.HasSuffix(before, "  ")) &&
		(strings.ContainsRune(cellBorders, right) || strings.HasPrefix(after, "  ") || text.IsBlank(after))
}

// numbersRun reports a small whole number that begins its line, as that of a run or of an item does.
func (l line) numbersRun(f figure.Found) bool {
	return len(f.Number) < 4 && digitsOf(f.Number) == f.Number && f.Unit == "" && strings.Trim(l.text[:f.From], " \t"+text.Bars) == ""
}

// couldBeRun reports whether a bare number is near those of a block, as they were written.
func couldBeRun(f figure.Found, b *block.Block) bool {
	return slices.ContainsFunc(b.Samples.First(block.MostPastedRows), func(s block.Sample) bool {
		return figure.AreNear(f.Readings(), figure.Written{Number: s.Text}.Readings())
	})
}

var noun = regexp.MustCompile(`^ \pL{3,}s\b`)

// looksLikeRun reports a bare number that could be a run of the block, and that nobody chose or counted, as "5130 rows" are.
func (l line) looksLikeRun(f figure.Found, b *block.Block) bool {
	return f.Unit == "" && !f.IsRound() && f.Key != "n" && !strings.HasSuffix(f.Key, "(n") && (!noun.MatchString(l.text[f.To:]) || strings.Contains(f.Number, ".")) && couldBeRun(f, b)
}
