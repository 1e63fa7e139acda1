package ledger

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	bound = `\d[\d.,]* ?(?:[KMG]|[nµum]?s)?`
	// maxLine is more than any measurement takes.
	maxLine = 600
)

var (
	// printedFigure matches a program's figure anywhere in a line: "tps = 812", "Time: 41.0 ms", "base=9 patch=7".
	printedFigure = regexp.MustCompile(`(?i:\btps ?[=:] ?|\b(?:execution|planning) time ?: ?|\blatency average ?[=:]? ?)[-+]?\d[\d.,]*|` +
		`\b(?:Time|time|TIME) ?: ?[-+]?\d[\d.,]* ?ms\b|\bprogress: [\d.]+ s, [\d.]+ tps|\b(?:` + lex.BaselineWords + `) ?= *\d.*\bpatch(?:ed)? ?= *\d`)
	// figureWithRemark matches "41.0 ms (cold cache)".
	figureWithRemark = regexp.MustCompile(`^\s*(?:[\w+. -]{1,30}: +)?\d[\d.,]* ?(?i:ms|tps) +(?:[(*#\[]|<-|--)`)
	// arrowLine matches "sort: 90 s -> 2m".
	arrowLine = regexp.MustCompile(`^[^:]{1,60}: +\d[\d.,]* ?(?i:m?s|min|tps) *-> *\d\S*( \S+)?$`)
	// ioRow matches a row of pg_stat_io: "checkpointer | relation | normal | 310".
	ioRow = regexp.MustCompile(`\b(?:relation|wal)"?\s*[|│,;\s]\s*"?(?:normal|vacuum|bulkread|bulkwrite|init)"?\s*[|│,;\s][\s|│,;"\\N]*(?:[a-z]+"?\W+)?\d`)
	// bucketRow matches a histogram's bucket: "[8,16) | 70" or "4 -> 7 : 3".
	bucketRow = regexp.MustCompile(`(?:\[` + bound + `, ?(?:` + bound + `|\.\.\.|\pL*)[)\]]"?\s*[|│,;:\s]|^\s*\d+ -> \d+ +:)\s*\d+\s*(?:$|[|│,;])`)
	// logRow matches a line of a pgbench log: "0 1 1042 0 1772446500 123456".
	logRow = regexp.MustCompile(`(?:^|[\s:])\d+ \d+ \d+ \d+ 1\d{9} \d{1,6}(?: \d+){0,2}$`)
	// endsInStatistic matches the words before a figure that the author worked out, such as "average: ".
	endsInStatistic = regexp.MustCompile(`(?i)\b(?:` + lex.StatisticWords() + `)\b[\W_]*$`)
	// sentence matches three words in a row; brackets hold what programs print.
	sentence  = regexp.MustCompile(`(?:^|\s)\pL[\pL']*,? \pL[\pL']*,? \pL[\pL']*(?:[\s,.]|$)`)
	bracketed = regexp.MustCompile(`\([^()]*\)?`)
)

// notePrinted raises one warning about all the unclaimed lines that look like a
// measurement. The quotation of a line that was used does not count.
//
//	tps = 812      claimed by a reader
//	> tps = 812    passed over
//	# tps = 840    "The line ... looks like a measurement, but was not used."
func notePrinted(doc *text.Doc) {
	var used map[string]bool
	first, count := 0, 0
	for i, line := range doc.Lines {
		if line.Claimed || !isMeasurement(line.Text) {
			continue
		}
		if line.Quote > 0 && used == nil {
			used = claimedLines(doc)
		}
		if line.Quote > 0 && used[strings.TrimSpace(line.Text)] {
			continue
		}
		if count == 0 {
			first = i
		}
		count++
	}
	if count > 0 {
		doc.Note(first, warningFor(strings.TrimSpace(doc.Lines[first].Text), count))
	}
}

func claimedLines(doc *text.Doc) map[string]bool {
	lines := map[string]bool{}
	for _, line := range doc.Lines {
		if line.Claimed {
			lines[strings.TrimSpace(line.Text)] = true
		}
	}
	return lines
}

func warningFor(first string, count int) note.Draft {
	draft := note.BadLines.Say("The line %.80q looks like a measurement, but was not used.", first)
	if count > 1 {
		draft = note.BadLines.Say("%d lines look like measurements, but were not used; the first is %.80q.", count, first)
	}
	if logRow.MatchString(first) {
		return draft.Advise("Give a pgbench log a file of its own, with nothing in front of its lines.")
	}
	return draft.Advise("Restore such lines as the program printed them, with nothing in front, and a table with its header.")
}

// isMeasurement tells a line of results from a sentence or an average that mentions one.
//
//	run 3 tps = 812                   true
//	average tps = 812                 false
//	I never got past tps = 812 here   false
func isMeasurement(line string) bool {
	if strings.Contains(line, `{"backend_type":`) {
		return true
	}
	if len(line) < len("tps=1") || len(line) > maxLine || !strings.ContainsAny(line, "0123456789") {
		return false
	}
	if text.ContainsAny(line, "tps", "TPS", "ime", "IME", "atency av", "patch") {
		if at := printedFigure.FindStringIndex(line); at != nil {
			before, after := line[:at[0]], bracketed.ReplaceAllString(line[at[1]:], "")
			return !endsInStatistic.MatchString(before) && !sentence.MatchString(before) && !sentence.MatchString(after)
		}
	}
	if text.ContainsAny(line, "ms ", "tps ", "TPS ") && figureWithRemark.MatchString(line) {
		name, _, _ := strings.Cut(line, ":")
		return !endsInStatistic.MatchString(name)
	}
	return text.ContainsAny(line, "relation", "wal") && ioRow.MatchString(line) && !sentence.MatchString(line) ||
		strings.Contains(line, "->") && arrowLine.MatchString(line) && !strings.Contains(line, "_") ||
		text.ContainsAny(line, "[", " -> ") && bucketRow.MatchString(line) ||
		strings.Count(line, " ") >= 5 && strings.Contains(line, " 1") && logRow.MatchString(line)
}
