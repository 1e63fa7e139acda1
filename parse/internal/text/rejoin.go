package text

import (
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// maxRejoined is longer than any line that is rejoined, and keeps the work linear.
const maxRejoined = 1000

// wrapPoints lists where a mail client may break a measurement: each has a
// pattern for the piece before the break and one for the piece after it.
var wrapPoints = [...]struct{ first, next *regexp.Regexp }{
	{regexp.MustCompile(`^tps ?= ?[\d.]+$`), regexp.MustCompile(`^\((without|including|excluding)($| initial| (re)?connection)`)},
	{regexp.MustCompile(`^(tps|latency average) ?=.*\([a-z ]*$`), regexp.MustCompile(`^((initial|(re)?connections?|times?|establishing|failures) ?)+\)?$`)},
	{regexp.MustCompile(`(^|\s)tps ?=$`), regexp.MustCompile(`^\d+\.\d+ ?(\((without|including|excluding)|\))`)},
	{regexp.MustCompile(`(Time:|latency \w+ =|connection time =) [\d.,]+$`), regexp.MustCompile(`^ms\b`)},
	{regexp.MustCompile(`Time: [\d.,]+ ms$`), regexp.MustCompile(`^\((\d+ d )?\d\d:[\d:.,]+\)$`)},
	{regexp.MustCompile(`^number of .*:$`), regexp.MustCompile(`^\d+(/\d+)?( \([\d.]+ ?%\))?$`)},
	{regexp.MustCompile(`^number of .*: [\d/]+$`), regexp.MustCompile(`^\([\d.]+ ?%\)$`)},
	{regexp.MustCompile(`^progress: .{45,}$`), regexp.MustCompile(`^([\d.]+,? )*(lat|ms|stddev|lag|failed|skipped|retried|retries)\b[\w., ]*$`)},
	// One-liners: name base= 2.0ms patch= 1.0ms 2.00x (50.0%) (reads=9->3, io_time=1.2->0.3ms)
	{regexp.MustCompile(`= *[\d.]+ ?\pL+ .*=$`), regexp.MustCompile(`^[\d.]+ ?\pL+\b`)},
	{regexp.MustCompile(`^\S+ +(` + lex.BaselineWords + `)= *[\d.]+ ?\pL*$`), regexp.MustCompile(`^(` + lex.ChangeWords + `)= *\d`)},
	{regexp.MustCompile(`= *\d.*= *[\d.]+ ?(\pL+|.*[\d.]x|.*%\))$`), regexp.MustCompile(`^([\d.]+x( +\(|$)|\( *[-+]?[\d.]+ ?%\)|\(\w+= *[\d.]+ ?\pL* ?(->|→)|\($)`)},
	{regexp.MustCompile(`= *\d.*= *\d.*\([^)]*$`), regexp.MustCompile(`^([-+]?[\d.]+ ?%\)|\w+= *[\d.]+ ?\pL* ?(->|→))`)},
}

// mayFollowWrap matches the piece after any of them.
var mayFollowWrap = sync.OnceValue(func() *regexp.Regexp {
	var all []string
	for _, w := range wrapPoints {
		all = append(all, strings.TrimPrefix(w.next.String(), "^"))
	}
	return regexp.MustCompile("^(" + strings.Join(all, "|") + ")")
})

// rejoinLines undoes a mail client's wrapping where the pieces make a
// measurement. These become one line, with the number of the first:
//
//	tps = 812.4 (without initial
//	connection time)
func (d *Doc) rejoinLines() {
	kept := d.Lines[:0]
	for _, line := range d.Lines {
		if n := len(kept) - 1; n >= 0 && mayContinue(kept[n], line) && isWrapped(kept[n].Text, line.Text) {
			kept[n].Text = joinWithSpace(kept[n].Text, line.Text)
			continue
		}
		kept = append(kept, line)
	}
	d.Lines = kept
}

// mayContinue reports whether next could be the rest of first. It may be quoted
// less, since a wrapped piece often lacks its quote marks.
func mayContinue(first, next Line) bool {
	return next.Quote <= first.Quote && len(first.Text)+len(next.Text) < maxRejoined && !IsBlank(next.Text)
}

func isWrapped(first, next string) bool {
	first, next = strings.TrimSpace(first), strings.TrimSpace(next)
	if !mayFollowWrap().MatchString(next) || !strings.Contains(first, "=") && !mayBeProgramLine(first) || strings.HasPrefix(next, "tps") || strings.HasPrefix(next, "Time") {
		return false
	}
	for _, w := range wrapPoints {
		if w.next.MatchString(next) && w.first.MatchString(first) {
			return true
		}
	}
	return false
}

func joinWithSpace(first, next string) string {
	return strings.TrimRight(first, " ") + " " + strings.TrimLeft(next, " ")
}

// narrowestMail is the least width at which a mail client wraps.
const narrowestMail = 60

var (
	wideRule = regexp.MustCompile(`^\s*[+|]?[-=:]{2,}([+|][-=:]{2,})+[+|]?\s*$`)
	afterRow = regexp.MustCompile(`^\s*(\(\d+ \pL+\)|Time: |[-+|=:]{4,}\s*$)`)
)

// rejoinTables mends a table that was too wide for a mail. The rule has no space
// to be wrapped at, so it tells how many borders a whole row has. Were this one
// narrowestMail wide, the five lines would become three:
//
//	 object   | reads
//	| writes
//	----------+-------+--------
//	 relation |   310
//	|     42
func (d *Doc) rejoinTables() {
	kept := d.Lines[:0]
	for i := 0; i < len(d.Lines); i++ {
		rule := d.Lines[i]
		if len(rule.Text) < narrowestMail || !strings.Contains(rule.Text, "--") || !wideRule.MatchString(rule.Text) {
			kept = append(kept, rule)
			continue
		}
		borders := strings.Count(rule.Text, "+") + strings.Count(rule.Text, "|")
		start := findWrappedHeader(kept, borders)
		if start < 0 {
			kept = append(kept, rule)
			continue
		}
		for _, piece := range kept[start+1:] {
			kept[start].Text = joinWithSpace(kept[start].Text, piece.Text)
		}
		kept = append(kept[:start+1], rule)
		for {
			row, pieces := joinWrappedRow(d.Lines[i+1:], borders)
			if pieces == 0 {
				break
			}
			kept, i = append(kept, row), i+pieces
		}
	}
	d.Lines = kept
}

// findWrappedHeader returns the index of the first piece of the header that ends
// the lines above a rule. It returns -1 if the header is whole, or there is none.
func findWrappedHeader(above []Line, borders int) int {
	seen, size := 0, 0
	for i := len(above) - 1; i >= 0 && seen < borders && size < maxRejoined; i-- {
		piece := above[i].Text
		count := strings.Count(piece, "|")
		if IsBlank(piece) || afterRow.MatchString(piece) || count == 0 && i < len(above)-1 {
			break
		}
		seen += count
		size += len(piece)
		if seen == borders && i < len(above)-1 {
			return i
		}
	}
	return -1
}

// joinWrappedRow joins the first lines into a row with so many borders, and
// tells how many lines that took: 0 if they make no such row.
func joinWrappedRow(lines []Line, borders int) (row Line, pieces int) {
	if len(lines) == 0 || !strings.Contains(lines[0].Text, "|") {
		return row, 0
	}
	row, pieces = lines[0], 1
	seen := strings.Count(row.Text, "|")
	for ; pieces < len(lines) && mayContinue(row, lines[pieces]) && !afterRow.MatchString(lines[pieces].Text); pieces++ {
		next := lines[pieces].Text
		count := strings.Count(next, "|")
		if seen == borders && !endsLastCell(lines[pieces-1].Text, next) || seen+count > borders {
			break
		}
		row.Text, seen = joinWithSpace(row.Text, next), seen+count
	}
	if seen != borders {
		return row, 0
	}
	return row, pieces
}

// endsLastCell reports whether next is the last cell of a row that has all its
// borders: "42" after a long piece is, and "So writes went down." is not.
func endsLastCell(piece, next string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return lex.StartsWithDigit(word) && !strings.Contains(next, "|") && len(piece)+len(next) >= narrowestMail-20
}
