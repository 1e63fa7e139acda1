package hyperfine

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	// timeLine allows for symbols that a wrong encoding has spoilt.
	timeLine = regexp.MustCompile(`^\s*Time \((mean|abs) [^)]{1,16}\): +\d.*\[User: `)
	// otherLine is the rest of what hyperfine prints.
	otherLine = regexp.MustCompile(`^\s*(Benchmark #?\d+: |Range \(min [^)]{1,12} max\): |Warning: |Summary$|Relative speed comparison$|` +
		`\S.* ran$|[\d.]+ (\S+ +[\d.]+ )?times (faster|slower) than |[\d.]+ +\S{1,2} +[\d.]+  \S|1\.00  )`)
)

// csvHeader has no median before 1.6.
var csvHeader = regexp.MustCompile(`^command,mean,stddev,(median,)?user,system,min,max`)

// tableHeader is that of its Markdown and its Org tables.
var tableHeader = regexp.MustCompile(`^\s*\| *Command *\| *Mean \[[^\]]+\] *\| *Min \[[^\]]+\] *\| *Max \[[^\]]+\] *\|`)

// claimTables claims hyperfine's tables, and returns the index of the first, or -1.
func claimTables(doc *text.Doc) int {
	first, within := -1, false
	for i, line := range doc.Lines {
		opens := strings.Contains(line.Text, "Mean [") && tableHeader.MatchString(line.Text)
		if opens && first < 0 {
			first = i
		}
		if within = opens || within && strings.HasPrefix(strings.TrimSpace(line.Text), "|"); within {
			doc.Claim(i, i)
		}
	}
	return first
}

// refuseSummaries claims hyperfine's text, tables and CSV, and reports whether there was any. They have each command's mean
// and deviation, which later readers would take for single runs, in a unit that the CSV does not even name.
func refuseSummaries(doc *text.Doc) bool {
	isTime := func(line text.Line) bool {
		return strings.Contains(line.Text, "[User: ") && timeLine.MatchString(line.Text)
	}
	first := slices.IndexFunc(doc.Lines, isTime)
	firstTable := -1
	if doc.Value == "" {
		firstTable = claimTables(doc)
	}
	switch {
	case first >= 0:
		within := false
		for i, line := range doc.Lines {
			opens := isTime(line) || i+1 < len(doc.Lines) && isTime(doc.Lines[i+1]) && otherLine.MatchString(line.Text)
			if within = opens || within && (text.IsBlank(line.Text) || otherLine.MatchString(line.Text)); within {
				doc.Claim(i, i)
			}
		}
	case len(doc.Lines) > 0 && csvHeader.MatchString(doc.Lines[0].Text) && doc.Value == "":
		first = 0
		doc.Claim(0, len(doc.Lines)-1)
	case firstTable >= 0:
		first = firstTable
	default:
		return false
	}
	doc.Note(first, note.BadLines.Say("This is hyperfine's summary. It lacks the time of each run, which a verdict needs, so it was not used.").
		Advise("Run hyperfine with --export-json FILE, and give that file."))
	return true
}
