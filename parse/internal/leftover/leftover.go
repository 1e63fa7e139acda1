// Package leftover reports the lines that look like measurements and that no
// reader took, so that nothing is dropped without a word.
package leftover

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	bound = `\d[\d.,]* ?(?:[KMG]|[nµum]?s)?`
	// longest is more than any measurement takes.
	longest = 600
)

var (
	figure = regexp.MustCompile(`(?i:\btps ?[=:] ?|\b(?:execution|planning) time ?: ?|\blatency average ?[=:]? ?)[-+]?\d[\d.,]*|` +
		`\b(?:Time|time|TIME) ?: ?[-+]?\d[\d.,]* ?ms\b|\bprogress: [\d.]+ s, [\d.]+ tps|\b(?:` + lex.BaselineWords + `) ?= *\d.*\bpatch(?:ed)? ?= *\d`)
	// remarked is a figure with a remark after it.
	remarked  = regexp.MustCompile(`^\s*(?:[\w+. -]{1,30}: +)?\d[\d.,]* ?(?i:ms|tps) +(?:[(*#\[]|<-|--)`)
	changed   = regexp.MustCompile(`^[^:]{1,60}: +\d[\d.,]* ?(?i:m?s|min|tps) *-> *\d\S*( \S+)?$`)
	ioRow     = regexp.MustCompile(`\b(?:relation|wal)"?\s*[|│,;\s]\s*"?(?:normal|vacuum|bulkread|bulkwrite|init)"?\s*[|│,;\s][\s|│,;"\\N]*(?:[a-z]+"?\W+)?\d`)
	bucketRow = regexp.MustCompile(`(?:\[` + bound + `, ?(?:` + bound + `|\.\.\.|\pL*)[)\]]"?\s*[|│,;:\s]|^\s*\d+ -> \d+ +:)\s*\d+\s*(?:$|[|│,;])`)
	logRow    = regexp.MustCompile(`(?:^|[\s:])\d+ \d+ \d+ \d+ 1\d{9} \d{1,6}(?: \d+){0,2}$`)
	stated    = regexp.MustCompile(`(?i)\b(?:` + lex.StatisticWords + `)\b[\W_]*$`)
	// sentence matches three words in a row; brackets hold what programs print.
	sentence  = regexp.MustCompile(`(?:^|\s)\pL[\pL']*,? \pL[\pL']*,? \pL[\pL']*(?:[\s,.]|$)`)
	bracketed = regexp.MustCompile(`\([^()]*\)?`)
)

// Note raises one warning about all the unclaimed lines that look like a measurement.
func Note(doc *text.Doc) {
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
		if count++; count == 1 {
			first = i
		}
	}
	if count > 0 {
		doc.Note(first, noteAbout(strings.TrimSpace(doc.Lines[first].Text), count))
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

func noteAbout(first string, count int) note.Draft {
	draft := note.BadLines.Say("The line %.80q looks like a measurement, but was not used.", first)
	if count > 1 {
		draft = note.BadLines.Say("%d lines look like measurements, but were not used; the first is %.80q.", count, first)
	}
	if logRow.MatchString(first) {
		return draft.Advise("Give a pgbench log a file of its own, with nothing in front of its lines.")
	}
	return draft.Advise("Restore such lines as the program printed them, with nothing in front, and a table with its header.")
}

func isMeasurement(line string) bool {
	if strings.Contains(line, `{"backend_type":`) {
		return true
	}
	if len(line) < len("tps=1") || len(line) > longest || !strings.ContainsAny(line, "0123456789") {
		return false
	}
	if containsAny(line, "tps", "TPS", "ime", "IME", "atency av", "patch") {
		if at := figure.FindStringIndex(line); at != nil {
			before, after := line[:at[0]], bracketed.ReplaceAllString(line[at[1]:], "")
			return !stated.MatchString(before) && !sentence.MatchString(before) && !sentence.MatchString(after)
		}
	}
	if containsAny(line, "ms ", "tps ", "TPS ") && remarked.MatchString(line) {
		name, _, _ := strings.Cut(line, ":")
		return !stated.MatchString(name)
	}
	return containsAny(line, "relation", "wal") && ioRow.MatchString(line) && !sentence.MatchString(line) ||
		strings.Contains(line, "->") && changed.MatchString(line) && !strings.Contains(line, "_") ||
		containsAny(line, "[", " -> ") && bucketRow.MatchString(line) ||
		strings.Count(line, " ") >= 5 && strings.Contains(line, " 1") && logRow.MatchString(line)
}

func containsAny(line string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}
