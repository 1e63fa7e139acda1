package text

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// stripQuotes moves a mail's quote marks from Text to Quote: "> > tps = 812" becomes "tps = 812" at depth 2.
func (d *Doc) stripQuotes() {
	for i := range d.Lines {
		line := &d.Lines[i]
		depth, rest := cutQuote(line.Text, len(line.Text))
		if depth > 0 && d.isGreaterThan(i, depth, rest) {
			depth, rest = cutQuote(line.Text, depth-1)
		}
		line.Quote, line.Text = int32(depth), rest
	}
}

// cutQuote takes off at most limit marks, and the space after the last.
func cutQuote(line string, limit int) (depth int, rest string) {
	for rest = line; depth < limit; depth++ {
		next := strings.TrimPrefix(strings.TrimPrefix(rest, " "), " ")
		if !strings.HasPrefix(next, ">") || strings.HasPrefix(next, ">=") {
			break
		}
		rest = strings.TrimPrefix(next[1:], " ")
	}
	return depth, rest
}

// isGreaterThan reports whether the last ">" on the line at index i is no quote
// mark: it stands before a number, below a row of figures, and not on the next line.
//
//	100-1000 | 17
//	> 1000   |  3    true
func (d *Doc) isGreaterThan(i, depth int, rest string) bool {
	if i == 0 || !lex.StartsWithDigit(rest) {
		return false
	}
	above := d.Lines[i-1]
	if int(above.Quote) != depth-1 || !strings.ContainsAny(above.Text, "0123456789") || strings.HasSuffix(strings.TrimSpace(above.Text), ":") {
		return false
	}
	if i+1 == len(d.Lines) {
		return true
	}
	below, _ := cutQuote(d.Lines[i+1].Text, depth)
	return below < depth
}
