package pgbench

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	scriptHeading     = regexp.MustCompile(`^SQL script (\d+)(?:, weight \d+)?: (.+)$`)
	statementsHeading = regexp.MustCompile(`^(?:- )?statement latencies in milliseconds(?:, file (\d+))?( and failures|, failures and retries)?:$`)
	scriptLine        = regexp.MustCompile(`^- (weight|\d+ transactions|number of|total number of|latency (average|stddev))`)
	scriptTPS         = regexp.MustCompile(`tps = ` + lex.Decimal + `\)$`)
	statementRow      = regexp.MustCompile(`^` + lex.Decimal + ` (.+)$`)
)

// script is one script's share of a run. The only script of a run has no name.
type script struct {
	name, number string
	figures      figures
	// columns counts the numbers in a row of statements; it is 0 before their heading.
	columns    int
	statements []statement
}

type statement struct {
	text    string
	latency lex.Figure
}

// readScriptLine reads a line of the reports on each script and each statement.
//
//	SQL script 1: read.sql
//	 - latency average = 0.412 ms
//	 - statement latencies in milliseconds and failures:
//	         0.398           0  SELECT 1;
func (r *reader) readScriptLine(i int, line string) bool {
	if m := scriptHeading.FindStringSubmatch(line); m != nil {
		r.addScript(i, workloadName(m[2]), m[1])
		return true
	}
	current := r.currentScript()
	switch m := statementsHeading.FindStringSubmatch(line); {
	case line == "script statistics:":
		r.addScript(i, "", "")
	case m != nil:
		if m[1] != "" {
			current = r.addScript(i, "file "+m[1], m[1])
		} else if current == nil || current.columns > 0 {
			current = r.addScript(i, "", "")
		}
		current.columns = 1 + strings.Count(m[2], "failures") + strings.Count(m[2], "retries")
	case current == nil:
		return false
	case scriptLine.MatchString(line):
		if !current.readFigure(i, line) {
			r.noteUnreadable(i)
		}
	case !current.readStatement(i, line) && !r.joinWrappedStatement(current, i, line):
		return false
	}
	r.open.last = i
	return true
}

func (r *reader) currentScript() *script {
	if r.open == nil || len(r.open.scripts) == 0 {
		return nil
	}
	return r.open.scripts[len(r.open.scripts)-1]
}

func (r *reader) addScript(i int, name, number string) *script {
	if r.open == nil || (len(r.open.scripts) > 0 && (name == "" || number == "1")) {
		r.startRun(i)
	}
	added := &script{name: name, number: number}
	r.open.scripts, r.open.last = append(r.open.scripts, added), i
	return added
}

// readFigure reports false if the line has a tps or a latency that cannot be read.
func (s *script) readFigure(i int, line string) bool {
	if strings.Contains(line, "tps =") {
		m := scriptTPS.FindStringSubmatch(line)
		if m != nil {
			s.figures.set(fieldTPS, lex.NewFigure(i, m[1]))
		}
		return m != nil
	}
	w, value := findWording(strings.TrimPrefix(line, "- "))
	if w == nil || w.field != fieldLatency {
		return true
	}
	m := milliseconds.FindStringSubmatch(value)
	if m != nil {
		s.figures.set(fieldLatency, lex.NewFigure(i, m[1]))
	}
	// A script that was never chosen has no latency, and says so with "nan".
	return m != nil || strings.Contains(value, "nan")
}

// readStatement reads "0.398 0 SELECT 1;": a latency, the counts that the heading named, and the text.
func (s *script) readStatement(i int, line string) bool {
	m := statementRow.FindStringSubmatch(line)
	if s.columns == 0 || m == nil || !strings.Contains(m[1], ".") {
		return false
	}
	parts := strings.SplitN(m[2], " ", s.columns)
	if len(parts) < s.columns {
		return false
	}
	for _, counter := range parts[:s.columns-1] {
		if !integer.MatchString(counter) {
			return false
		}
	}
	s.statements = append(s.statements, statement{text: parts[s.columns-1], latency: lex.NewFigure(i, m[1])})
	return true
}

// joinWrappedStatement takes a line for the rest of a statement that a mailer wrapped.
//
//	0.398  0  UPDATE pgbench_tellers SET tbalance = tbalance + :delta WHERE
//	tid = :tid;
//
// The line above must be full, and a semicolon or more of the report must follow.
func (r *reader) joinWrappedStatement(s *script, i int, line string) bool {
	const mailWidth = 70
	if len(s.statements) == 0 || r.open.last != i-1 {
		return false
	}
	last := &s.statements[len(s.statements)-1]
	word, _, _ := strings.Cut(line, " ")
	if strings.HasSuffix(last.text, ";") || len(last.text) > 10*mailWidth || len(r.doc.Lines[i-1].Text)+len(word) < mailWidth {
		return false
	}
	next := ""
	if i+1 < len(r.doc.Lines) {
		next = strings.TrimSpace(r.doc.Lines[i+1].Text)
	}
	if !strings.HasSuffix(line, ";") && !strings.HasSuffix(next, ";") && !statementRow.MatchString(next) && !scriptHeading.MatchString(next) {
		return false
	}
	last.text += " " + line
	return true
}
