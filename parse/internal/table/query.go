package table

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The bounds on an echoed query, in lines and in bytes a line.
const (
	maxQueryLines = 100
	maxQueryLine  = 4096
)

var (
	watchHeading = regexp.MustCompile(`^(.*\d:\d\d.*) \(\D*[\d.,]+ ?\pL{1,8}\.?\)\s*$`)
	prompt       = regexp.MustCompile(`^\s*(?:[\w@.:/\[\]-]+ ){0,2}?[\w@.:/\[\]-]*([-=('"])[*!]?[#>](?: |$)`)
	queryStart   = regexp.MustCompile(`(?i)^\s*(select\b|with\s+(recursive\s+)?\w+\s+as\b|table\s+[a-z_][\w.]*\s*(;|\\|$)|\\?copy\s+(\(|[\w.]+\s+to\b))`)
	queryEnd     = regexp.MustCompile(`(;|\\(g|gx|watch)\b.*)\s*(--.*)?$`)
	runAgain     = regexp.MustCompile(`^\s*\\(g|gx|watch)\b`)
)

// readQueryAbove extends t over the \watch heading and the echoed query above
// it. A repeat without its query gets that of the previous, like table.
//
//	=# select * from pg_stat_io \watch 5       t.Query
//	Mon 02 Mar 2026 10:05:00 UTC (every 5s)    t.At
func (s *scanner) readQueryAbove(t, previous *Table) {
	i, repeated := s.skipBlank(t.First-1, -1), false
	line, _ := s.line(i)
	if at, isHeading := WatchHeading(line); isHeading {
		t.At, t.First, t.OneResult = at, i, true
		repeated = true
		i = s.skipBlank(i-1, -1)
	}
	line, _ = s.queryLine(i)
	if runAgain.MatchString(line) {
		t.First, repeated = i, true
		i--
	}
	if query, first := s.queryEndingAt(i, i == t.First-1); query != "" {
		t.Query, t.First = query, first
	} else if repeated && previous != nil && slices.Equal(previous.Columns, t.Columns) {
		t.Query = previous.Query
	}
}

// queryLine returns the line without its prompt, and whether that prompt opens a
// statement, as "db=#" does and "db-#" does not.
func (s *scanner) queryLine(i int) (line string, opens bool) {
	line, _ = s.line(i)
	if len(line) > maxQueryLine {
		return "", false
	}
	if match := prompt.FindStringSubmatch(line); match != nil {
		return line[len(match[0]):], match[1] == "="
	}
	return line, false
}

// queryEndingAt returns the query that ends on the line at last, and its first
// line. The query must end in ";" or a command such as \g, unless it touches its
// table and names a source, as under psql -e -c.
//
//	db=# select reads
//	db-# from pg_stat_io;    gives both lines, without their prompts
func (s *scanner) queryEndingAt(last int, touches bool) (query string, first int) {
	var lines []string
	length := 0
	for i := last; i > last-maxQueryLines; i-- {
		line, opens := s.queryLine(i)
		if text.IsBlank(line) || i < last && queryEnd.MatchString(line) {
			break
		}
		lines = append(lines, line)
		if queryStart.MatchString(line) {
			length = len(lines)
		}
		if opens {
			break
		}
	}
	if length == 0 {
		return "", 0
	}
	ended := queryEnd.MatchString(lines[0])
	lines = lines[:length]
	slices.Reverse(lines)
	query = strings.TrimSpace(strings.Join(lines, "\n"))
	if !ended && (!touches || !namesSource.MatchString(query)) {
		return "", 0
	}
	return query, last - length + 1
}

var namesSource = regexp.MustCompile(`(?i)\b(from|table|copy)\b`)

// WatchHeading reads the line that \watch puts above each result. The time is zero if its form is not known.
func WatchHeading(line string) (at lex.Moment, found bool) {
	if line = strings.TrimSpace(line); !strings.HasSuffix(line, ")") {
		return at, false
	}
	match := watchHeading.FindStringSubmatch(line)
	if match == nil {
		return at, false
	}
	return watchTime(match[1]), true
}

// TimeAlone reads a line of date(1), perhaps with a rule on either side, or a heading of \watch. It is zero for any other.
func TimeAlone(line string) lex.Moment {
	if at, isHeading := WatchHeading(line); isHeading {
		return at
	}
	line = strings.Trim(line, "=-#*[] \t")
	if lex.IsEpoch(line) {
		at, _ := lex.ParseEpoch(line)
		return at
	}
	if at, ok := lex.ParseTimestamp(line); ok && !lex.IsNumber(line) {
		at.Zone = strings.Clone(at.Zone) // it would keep a whole piece of a stream in memory
		return at
	}
	return lex.Moment{}
}

// watchTime finds the time at the end of a \watch heading, after any title.
func watchTime(heading string) lex.Moment {
	words := strings.Fields(heading)
	for i := max(0, len(words)-7); i < len(words); i++ {
		if at, ok := lex.ParseTimestamp(strings.Join(words[i:], " ")); ok {
			return at
		}
	}
	return lex.Moment{}
}
