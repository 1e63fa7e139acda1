package collect

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

var switchesTiming = regexp.MustCompile(`(?im)(^|;)[ \t]*\\timing[ \t]*(\r?$|\\|of|f|n|0)`)

func (p *plan) readScript() error {
	if p.SQL == "" {
		return nil
	}
	content, err := os.ReadFile(p.SQL)
	if err != nil {
		return fmt.Errorf("--sql: %w", err)
	}
	if p.script = strings.TrimPrefix(string(content), "\ufeff"); !slices.ContainsFunc(sqltoken.All(p.script), func(t sqltoken.Token) bool { return !t.IsBlank() }) {
		return fmt.Errorf("--sql %s: it has no statement", p.SQL)
	}
	if at := switchesTiming.FindStringIndex(p.script); at != nil {
		return fmt.Errorf(`%s:%d: this would turn the timing off, which collect has turned on; remove it, or write \timing on`, p.SQL, 1+strings.Count(p.script[:at[0]], "\n"))
	}
	return nil
}

func (t turn) psql(options ...string) command {
	variables := group.Map(t.assignments(), func(pair string) string { return "--set=" + pair })
	return psql(t.variant.connection.as(t.variant.application), slices.Concat([]string{"--echo-queries"}, variables, options)...)
}

// timed runs the file, and prints each statement with its time. The rows are fetched, and thrown away.
func (t turn) timed(file string) command {
	return t.psql("--no-align", "--output="+os.DevNull, `--command=\timing on`, "--file="+file)
}

// explained runs it once more, for its plans.
func (t turn) explained(script string) command {
	c := t.psql("--set=QUIET=off", "--file=-") // by its tag, a SET is known to label what follows
	c.input = withExplain(script)
	return c
}

const explain = "EXPLAIN (ANALYZE, BUFFERS, SETTINGS) "

var (
	plannable = regexp.MustCompile(`^(\( )*(select|with|values|table|insert|update|delete|merge|execute) `)
	// The body of a function may have semicolons between BEGIN ATOMIC and END.
	routine = regexp.MustCompile(`^create (or replace )?(function|procedure) `)
	// These send the statement before them. The rows of the first two are put to use, and a plan's would not do.
	usesRows  = regexp.MustCompile(`^\\(gset|gexec)\b`)
	sends     = regexp.MustCompile(`^\\(gset|gexec|gx?|gdesc|crosstabview|watch|r)\b|\\gx?\s*$`)
	copyIn    = regexp.MustCompile(`^copy .* from stdin |(?i)^\\copy .* from stdin\b`)
	endOfCopy = regexp.MustCompile(`(?m)^\\\.\r?$|\z`)
)

// withExplain puts EXPLAIN ANALYZE before each statement of a psql script that has a plan. All else stays, so that
// the statements meet the same settings and temporary tables as when they were timed.
//
//	set work_mem = '1MB'; select 1;    set work_mem = '1MB'; EXPLAIN (...) select 1;
func withExplain(script string) string {
	var out strings.Builder
	for script != "" {
		if t := sqltoken.First(script); t.IsBlank() {
			out.WriteString(t.Text)
			script = script[len(t.Text):]
			continue
		}
		length, outline, ending := firstStatement(script)
		if copyIn.MatchString(outline) || copyIn.MatchString(ending) {
			length += endOfCopy.FindStringIndex(script[length:])[1]
		}
		if plannable.MatchString(outline) && !usesRows.MatchString(ending) {
			out.WriteString(explain)
		}
		out.WriteString(script[:length])
		script = script[length:]
	}
	return out.String()
}

// firstStatement ends it where psql does. Its outline has its tokens in lower case, each before a space, and
// ending is the backslash command that sent it, or that stands alone.
func firstStatement(script string) (length int, outline, ending string) {
	var seen strings.Builder
	parentheses, blocks := 0, 0
	for length < len(script) {
		t := sqltoken.First(script[length:])
		if t.Text == `\` && !strings.HasPrefix(script[length:], `\;`) {
			line, _, _ := strings.Cut(script[length:], "\n")
			if length += len(line); seen.Len() == 0 || sends.MatchString(line) {
				return length, seen.String(), line
			}
			continue
		}
		length += len(t.Text)
		switch {
		case t.IsBlank():
			continue
		case t.Text == ";" && parentheses+blocks <= 0:
			return length, seen.String(), ""
		case t.Text == "(":
			parentheses++
		case t.Text == ")":
			parentheses--
		case t.Is("begin") && parentheses == 0 && routine.MatchString(seen.String()), t.Is("case") && blocks > 0:
			blocks++
		case t.Is("end") && blocks > 0:
			blocks--
		}
		seen.WriteString(strings.ToLower(t.Text) + " ")
	}
	return length, seen.String(), ""
}
