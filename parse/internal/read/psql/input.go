package psql

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql/plan"
)

var (
	prompt       = regexp.MustCompile(`^(?:(?:[\w@.:\[\]()/-]+ ){0,3}[\pL\w@.:\[\]()/-]+=[*!?]?[#>]|=[*!]?#)(?: |$)`)
	continuation = regexp.MustCompile(`^(?:(?:[\w@.:\[\]()/-]+ ){0,3}?[\pL\w@.:\[\]()/-]+[-('"$*][*!?]?[#>]|[-('"$]#)(?: |$)`)
	metaCommand  = regexp.MustCompile(`^\\[a-z!?]`)
	// runsUnseen matches the commands that send statements which are not shown.
	runsUnseen = regexp.MustCompile(`^\\(i|ir|include\w*|e|gexec)\b`)
	// statementStart asks for more than the first word, which prose may share.
	statementStart = regexp.MustCompile(`(?i)^(?:/\*.*?\*/ ?)?\(*(?:` +
		`(?:select|explain|vacuum|analy[sz]e|truncate|execute|call|copy|reindex|cluster|grant|revoke|fetch|declare|prepare|lock|table)(?:$|[ (;*])|` +
		`with(?:$| recursive\b| \S+ ?(?:\(.*\) )?as\b)|insert(?:$| into )|delete(?:$| from )|merge into |values ?\(|` +
		`update(?:$| (?:only )?\S+(?:$|(?: as)?(?: \w+)? set\b))|do (?:\$|'|language)|refresh materialized |comment on \w+ .* is |` +
		`(?:create|alter|drop) (?:or replace|unique|temp\w*|unlogged|table\w*|index|view|materialized|function|procedure|extension|` +
		`schema|sequence|database|system|role|user|type|domain|trigger|statistics|publication|subscription|foreign|server|policy|aggregate)\b|` +
		`set (?:local |session |role |transaction |constraints |time zone |\S+ ?=|\S+ to )|` +
		`(?:begin|start transaction|commit|end|rollback|abort|checkpoint|savepoint|release|reset|show|discard|deallocate|close|load|listen|notify)\b[^;]{0,60};)`)
	prose = regexp.MustCompile(`(?i)^\w+ (the|an|this|that|these|those|my|our|your|is|was|it|of|and|with the)\b|:$`)
	// sqlSign is the evidence needed where no semicolon ends the text.
	sqlSign = regexp.MustCompile(`^[A-Z]{4,} .*[^A-Z ]|(?i)^(select|insert|update|delete|explain|with)\b.*(\w\(|[*=]|\bfrom \S+$)`)
)

// readPrompted reads what was typed at a prompt. Prose has arrows too, so after "=>"
// a statement or a command must follow.
//
//	bench=# SELECT count(*)
//	bench-# FROM t;          one statement
func (r *reader) readPrompted(i int) (int, bool) {
	if !strings.Contains(r.lines[i], "=") {
		return i, false
	}
	at := prompt.FindStringIndex(r.lines[i])
	if at == nil {
		return i, false
	}
	typed := r.lines[i][at[1]:]
	isArrow := strings.Contains(r.lines[i][:at[1]], ">")
	if strings.HasPrefix(typed, "--") || isArrow && typed != "" && !metaCommand.MatchString(typed) && !startsStatement(typed) {
		return i, false
	}
	r.verbatim = true
	last := i
	if !r.readMetaCommand(i, typed) && typed != "" {
		var split splitter
		last = r.gatherStatement(&split, i, typed, true)
		r.endExchange()
		r.addStatements(i, last, statementsOf(split.finish()...))
	}
	r.doc.Claim(i, last)
	r.take(i, last)
	return last, true
}

// readEchoed reads a statement or a backslash command that -e or -a printed. With no
// prompt to mark it, a statement must end in a semicolon, or else look like SQL and
// have more lines right below: "select count(*) from t" does, "select one of them" does not.
func (r *reader) readEchoed(i int) (int, bool) {
	line := r.lines[i]
	if r.readMetaCommand(i, line) {
		r.take(i, i)
		return i, true
	}
	if i < r.noStatementBefore {
		return i, false
	}
	last, statements := i, r.echoes[line]
	if statements == nil {
		if last, statements = r.splitEchoed(i); last < 0 {
			return i, false
		}
	}
	if len(r.results) > 0 || r.current.hasPrinted() || r.inputEnd != i-1 {
		r.endExchange()
	}
	r.addStatements(i, last, statements)
	r.take(i, last)
	return last, true
}

// splitEchoed returns the last line of the input that starts on line i, or -1 if it is none.
func (r *reader) splitEchoed(i int) (int, []statement) {
	const mostRemembered = 4096
	line := r.lines[i]
	if !startsStatement(line) {
		return -1, nil
	}
	var split splitter
	last := r.gatherStatement(&split, i, line, false)
	if split.unfinished() && (!sqlSign.MatchString(line) || !r.isFree(last+1) && r.plans.at(last+1) == nil || r.lines[last+1] == "") {
		r.noStatementBefore = last
		return -1, nil
	}
	isWhole := last == i && !split.unfinished()
	if split.unfinished() && last > i && rowLike.MatchString(r.lines[last]) {
		// Without a semicolon, only its looks tell a row of -At from more SQL.
		split = splitter{}
		split.feed(line)
		r.noStatementBefore, last = last, i
	}
	statements := statementsOf(split.finish()...)
	if isWhole && len(r.echoes) < mostRemembered {
		r.echoes[line] = statements
	}
	return last, statements
}

// startsStatement is true of "explain select 1", and false of "explain the difference".
func startsStatement(line string) bool {
	return statementStart.MatchString(line) && !prose.MatchString(line)
}

// readMetaCommand reads a backslash command. All but \copy leave the last statement in
// force, which is what \g and \watch repeat.
func (r *reader) readMetaCommand(i int, line string) bool {
	switch {
	case !metaCommand.MatchString(line):
		return false
	case strings.HasPrefix(line, `\copy `):
		r.endExchange()
		r.addStatements(i, i, statementsOf(strings.TrimSuffix(line, ";")))
	case runsUnseen.MatchString(line):
		r.endExchange()
	}
	return true
}

// gatherStatement feeds split the statement that starts on line first, and returns its last line.
func (r *reader) gatherStatement(split *splitter, first int, start string, prompted bool) int {
	split.feed(start)
	last := first
	for split.unfinished() && r.isFree(last+1) {
		line := r.lines[last+1]
		if at := continuation.FindStringIndex(line); prompted && at != nil {
			line = line[at[1]:]
		} else if r.endsInput(last+1, split.nested()) {
			break
		}
		split.feed(line)
		last++
	}
	return last
}

// endsInput reports whether line i cannot be part of an unfinished statement.
func (r *reader) endsInput(i int, nested bool) bool {
	line := r.lines[i]
	if r.isTiming(i) || prompt.MatchString(line) || failure.MatchString(line) || plan.TimesOn(line, i) != nil {
		return true
	}
	isHeader := r.isFree(i+1) && rule.MatchString(r.lines[i+1])
	isTag := tag.MatchString(line) && r.isFree(i+1) && r.isTiming(i+1)
	return !nested && (line == "" || isHeader || isTag || isChatter(line) || notice.MatchString(line))
}

func statementsOf(texts ...string) []statement {
	return group.Map(texts, func(sql string) statement { return statement{text: sql, setup: isSetup(sql)} })
}

func (r *reader) addStatements(first, last int, statements []statement) {
	comment := r.leadingComment(first)
	for _, s := range statements {
		s.comment, s.index = comment, first
		r.statements, comment = append(r.statements, s), ""
	}
	r.inputEnd = last
}

// blockComment passes over a planner's hint, which begins with a plus.
var blockComment = regexp.MustCompile(`^(?i:explain[\w ,()]*)?/\* ?([^+* ][^*]{0,70}?) ?\*/(.?)`)

// leadingComment returns the /* comment */ before the statement on line i, or alone on the line above. A line of -- is a heading.
func (r *reader) leadingComment(i int) string {
	for at := i; at >= max(0, i-1); at-- {
		if !strings.Contains(r.lines[at], "/*") {
			continue
		}
		if m := blockComment.FindStringSubmatch(WithoutPrompt(r.lines[at])); m != nil && (at == i || m[2] == "") {
			return m[1]
		}
	}
	return ""
}

// WithoutPrompt returns what was typed on a line of a session.
func WithoutPrompt(line string) string { return strings.TrimSpace(prompt.ReplaceAllString(line, "")) }
