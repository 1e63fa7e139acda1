package psql

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	dollarQuote = regexp.MustCompile(`^\$(?:[\pL_][\pL\w]{0,62})?\$`)
	sendCommand = regexp.MustCompile(`^\\(g|gx|gset|gexec|watch|crosstabview)\b`)
	setupWord   = regexp.MustCompile(`(?i)^(set|reset|show|begin|start|commit|end|rollback|abort|savepoint|release|discard|` +
		`deallocate|prepare|load|listen|unlisten|alter system)\b`)
	// relation finds what a query reads from, and call the functions it calls.
	relation     = regexp.MustCompile(`(?i)\b(?:from|join|^table) (?:pg_catalog\.)?([\w"]+)`)
	call         = regexp.MustCompile(`(\w+) ?\(`)
	housekeeping = regexp.MustCompile(`(?i)^(pg_stat(io)?_\w+|pg_settings|set_config|current_setting|pg_reload_conf|pg_backend_pid|version)$`)
	mayKeepHouse = regexp.MustCompile(`(?i)pg_|set_config|current_setting|version`)
	mayDivide    = regexp.AnyOf(";", `\`, "--", "/*")
	readOnly     = regexp.MustCompile(`(?i)^(select|table)\b`)
)

// isSetup reports whether a request, or a command tag, only prepares or
// observes the benchmark.
//
//	SET work_mem = '64MB'        setup
//	SELECT * FROM pg_stat_io     setup
//	SET jit = off; SELECT f(1)   not setup
func isSetup(request string) bool {
	if request != "" && !mayDivide.MatchString(request) {
		return isSetupStatement(request)
	}
	var split splitter
	split.feed(request)
	return !slices.ContainsFunc(split.finish(), func(sql string) bool { return !isSetupStatement(sql) })
}

func isSetupStatement(sql string) bool {
	if setupWord.MatchString(sql) {
		return true
	}
	if !readOnly.MatchString(sql) || !mayKeepHouse.MatchString(sql) {
		return false
	}
	names := relation.FindAllStringSubmatch(sql, -1)
	if names == nil {
		names = call.FindAllStringSubmatch(sql, -1)
	}
	for _, name := range names {
		if !housekeeping.MatchString(name[1]) {
			return false
		}
	}
	return len(names) > 0
}

// splitter cuts input into requests where psql does, and drops comments.
type splitter struct {
	done    []string
	current strings.Builder
	// quote is the text that ends the open quotation, if there is one.
	quote string
	// escapes says that a backslash escapes within it.
	escapes               bool
	comments, parentheses int
}

func (s *splitter) nested() bool { return s.quote != "" || s.comments > 0 || s.parentheses > 0 }

func (s *splitter) unfinished() bool { return s.nested() || s.current.Len() > 0 }

func (s *splitter) feed(line string) {
	for at := 0; at < len(line); {
		switch {
		case s.quote != "":
			at += s.feedQuoted(line[at:])
		case s.comments > 0:
			at += s.feedComment(line[at:])
		default:
			s.escapes = at > 0 && (line[at-1] == 'E' || line[at-1] == 'e') && line[at] == '\''
			at += s.feedPlain(line[at:])
		}
	}
	s.write(" ")
}

// feedQuoted, feedComment and feedPlain each consume the start of rest, and return its length.
func (s *splitter) feedQuoted(rest string) int {
	n := 1
	if strings.HasPrefix(rest, s.quote) {
		n, s.quote = len(s.quote), ""
	} else if s.escapes && rest[0] == '\\' {
		n = min(2, len(rest))
	}
	s.write(rest[:n])
	return n
}

func (s *splitter) feedComment(rest string) int {
	switch {
	case strings.HasPrefix(rest, "*/"):
		s.comments--
	case strings.HasPrefix(rest, "/*"):
		s.comments++
	default:
		return 1
	}
	return 2
}

func (s *splitter) feedPlain(rest string) int {
	n := 1
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "--"):
		return len(rest)
	case strings.HasPrefix(rest, "/*"):
		s.comments++
		s.write(" ")
		return 2
	case strings.HasPrefix(rest, `\;`):
		s.write(";")
		return 2
	case c == '\\':
		if sendCommand.MatchString(rest) {
			s.end()
		}
		return len(rest)
	case c == ';' && s.parentheses == 0:
		s.end()
		return 1
	case c == '\'' || c == '"':
		s.quote = rest[:1]
	case c == '$':
		s.quote = dollarQuote.FindString(rest[:min(len(rest), 256)])
		n = max(1, len(s.quote))
	case c == '(':
		s.parentheses++
	case c == ')':
		s.parentheses = max(0, s.parentheses-1)
	case c != ' ':
		for n < len(rest) && !isSpecial(rest[n]) {
			n++
		}
	}
	s.write(rest[:n])
	return n
}

func isSpecial(c byte) bool {
	return c == '-' || c == '/' || c == '\\' || c == ';' || c == '\'' || c == '"' || c == '$' || c == '(' || c == ')'
}

func (s *splitter) write(part string) {
	if part != " " || s.current.Len() > 0 {
		s.current.WriteString(part)
	}
}

func (s *splitter) end() {
	if sql := text.Fold(s.current.String()); sql != "" {
		s.done = append(s.done, sql)
	}
	s.current.Reset()
	s.parentheses = 0
}

func (s *splitter) finish() []string {
	s.end()
	return s.done
}
