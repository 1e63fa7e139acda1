package text

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// maxRejoined is longer than any line that is rejoined, and keeps the work linear.
const maxRejoined = 1000

// wrapped pairs the end of a measurement's first piece with the start of the next.
var wrapped = [...]struct{ first, next *regexp.Regexp }{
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

// rejoinLines undoes a mail client's wrapping where the pieces make a measurement.
func (d *Doc) rejoinLines() {
	kept := d.Lines[:0]
	for _, line := range d.Lines {
		if n := len(kept) - 1; n >= 0 && mayContinue(kept[n], line) && isWrapped(kept[n].Text, line.Text) {
			kept[n].Text = joined(kept[n].Text, line.Text)
			continue
		}
		kept = append(kept, line)
	}
	d.Lines = kept
}

// mayContinue allows for the quote marks that a wrapped piece often lacks.
func mayContinue(first, next Line) bool {
	return next.Quote <= first.Quote && len(first.Text)+len(next.Text) < maxRejoined && !IsBlank(next.Text)
}

func isWrapped(first, next string) bool {
	first, next = strings.TrimSpace(first), strings.TrimSpace(next)
	if !strings.Contains(first, "=") && !mayBePrinted(first) || strings.HasPrefix(next, "tps") || strings.HasPrefix(next, "Time") {
		return false
	}
	for _, w := range wrapped {
		if w.next.MatchString(next) && w.first.MatchString(first) {
			return true
		}
	}
	return false
}

func joined(first, next string) string {
	return strings.TrimRight(first, " ") + " " + strings.TrimLeft(next, " ")
}

// narrowestMail is the least width at which a mail client wraps.
const narrowestMail = 60

var (
	wideRule = regexp.MustCompile(`^\s*[+|]?[-=:]{2,}([+|][-=:]{2,})+[+|]?\s*$`)
	afterRow = regexp.MustCompile(`^\s*(\(\d+ \pL+\)|Time: |[-+|=:]{4,}\s*$)`)
)

// rejoinTables mends the rows of tables too wide for a mail. A rule has no
// space to be wrapped at, so it tells how many borders a whole row has.
func (d *Doc) rejoinTables() {
	kept := d.Lines[:0]
	for i := 0; i < len(d.Lines); i++ {
		rule := d.Lines[i]
		if len(rule.Text) < narrowestMail || !strings.Contains(rule.Text, "--") || !wideRule.MatchString(rule.Text) {
			kept = append(kept, rule)
			continue
		}
		borders := strings.Count(rule.Text, "+") + strings.Count(rule.Text, "|")
		start := wrappedHeader(kept, borders)
		if start < 0 {
			kept = append(kept, rule)
			continue
		}
		for _, piece := range kept[start+1:] {
			kept[start].Text = joined(kept[start].Text, piece.Text)
		}
		kept = append(kept[:start+1], rule)
		for {
			row, pieces := wrappedRow(d.Lines[i+1:], borders)
			if pieces == 0 {
				break
			}
			kept, i = append(kept, row), i+pieces
		}
	}
	d.Lines = kept
}

// wrappedHeader returns where the header that ends above a rule starts, or -1 unless it is in pieces.
func wrappedHeader(above []Line, borders int) int {
	seen, size := 0, 0
	for i := len(above) - 1; i >= 0 && seen < borders && size < maxRejoined; i-- {
		piece := above[i].Text
		count := strings.Count(piece, "|")
		if IsBlank(piece) || afterRow.MatchString(piece) || count == 0 && i < len(above)-1 {
			break
		}
		if seen, size = seen+count, size+len(piece); seen == borders && i < len(above)-1 {
			return i
		}
	}
	return -1
}

// wrappedRow joins the first lines into a row. It uses no pieces if they make none.
func wrappedRow(lines []Line, borders int) (row Line, pieces int) {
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
		row.Text, seen = joined(row.Text, next), seen+count
	}
	if seen != borders {
		return row, 0
	}
	return row, pieces
}

// endsLastCell tells the rest of a row from a sentence below the table.
func endsLastCell(piece, next string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	return lex.StartsWithDigit(word) && !strings.Contains(next, "|") && len(piece)+len(next) >= narrowestMail-20
}
