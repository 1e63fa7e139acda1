package hide

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

const hidden = "(hidden)"

var (
	secretName = regexp.MustCompile(`(?i)(password|passwd|passphrase|pwd|secret|token|(api|access|secret)_?key)$`)
	// The value is quoted as in a shell or a connection string, and may be cut short.
	assignedPassword = regexp.MustCompile(`(?is)^([\w.-]*(?:password|passwd|passphrase)\s*=\s*)((?:'(?:\\.|[^'])*'?|"(?:\\.|[^"])*"?|\\.|\S)+)`)
	uriPassword      = regexp.MustCompile(`^([\w.+-]*://[^/:@\s]*:)([^@\s]+(?:@[^@\s/]*)*)@`)
	// cutURIPassword stands where a port might, at the end of a text.
	cutURIPassword = regexp.MustCompile(`^(postgres(?:ql)?://[^/:@\s\[]*:)\d*[^\d@\s/{$,?][^@\s/]*$`)
	portAndPath    = regexp.MustCompile(`^\d+/`)
	// noSQL is what shows that a word such as "select" began no statement, or that a backslash command follows one.
	noSQL = regexp.MustCompile(`(?i)^(?:pgpassword=|\w+://|(?:\w+=[^\s,(']+ +){1,8}password=)`)
)

// Setting hides all of a value whose name says that it is a secret, and the passwords in any other.
func Setting(name, value string) string {
	if value != "" && secretName.MatchString(name) {
		return hidden
	}
	return Passwords(value)
}

// Passwords hides those in a statement, a command or a sentence. A text without one comes back as it is.
//
//	host=db password=abc          host=db password=(hidden)
//	ALTER ROLE a PASSWORD 'abc'   ALTER ROLE a PASSWORD '(hidden)'
//	UPDATE t SET password = 'a'   the same, since that is a column
func Passwords(text string) string { return passwordsInText(text, 0) }

var passwordSign = regexp.AnyOfInAnyCase("passw", "passphrase", "://", "secret", "token", "key")

// mayHoldPassword spares nearly all texts the lexer.
func mayHoldPassword(text string) bool {
	return strings.ContainsAny(text, "=:'$ ") && passwordSign.MatchString(text)
}

func passwordsInText(text string, depth int) string {
	if !mayHoldPassword(text) {
		return text
	}
	return rewriter{sql: passwordsInSQL, word: passwordAtStart}.rewrite(text, depth)
}

func passwordAtStart(text string) (replacement string, length int) {
	// The value % is that of a pattern for LIKE.
	if m := assignedPassword.FindStringSubmatch(text); m != nil && m[2] != "%" {
		return m[1] + hidden, len(m[0])
	}
	if m := uriPassword.FindStringSubmatch(text); m != nil && !portAndPath.MatchString(m[2]) {
		return m[1] + hidden + "@", len(m[0])
	}
	if m := cutURIPassword.FindStringSubmatch(text); m != nil {
		return m[1] + hidden, len(m[0])
	}
	return "", 0
}

func passwordsInSQL(sql string, depth int) string {
	var out strings.Builder
	var before statementSoFar
	inner := func(content string) string { return passwordsInText(content, depth+1) }
	for sql != "" {
		t := sqltoken.First(sql)
		switch {
		case t.Kind == sqltoken.Word && noSQL.MatchString(sql):
			return out.String() + inner(sql)
		case before.awaitsPassword(t):
			t = sqltoken.Token{Kind: sqltoken.String, Text: sql[:valueLength(sql)]}
			out.WriteString("'" + hidden + "'")
		case t.Kind == sqltoken.String || t.Kind == sqltoken.Comment:
			out.WriteString(withContent(t, inner))
		default:
			out.WriteString(t.Text)
		}
		before.add(t)
		sql = sql[len(t.Text):]
	}
	return out.String()
}

// valueLength takes in the strings that continue the first, as they may after a line break.
func valueLength(sql string) int {
	length := len(sqltoken.First(sql).Text)
	for at := length; at < len(sql); {
		t := sqltoken.First(sql[at:])
		if at += len(t.Text); t.Kind == sqltoken.String {
			length = at
		} else if t.Kind != sqltoken.Space {
			break
		}
	}
	return length
}

// statementSoFar is what the tokens up to some point say about the next.
type statementSoFar struct {
	// last has the latest tokens that are not blank, the latest first.
	last [4]sqltoken.Token
	// ofRole is set after CREATE ROLE and the like, and updates after UPDATE, whose SET names columns.
	ofRole, updates bool
	// inSetting holds from any other SET up to its value.
	inSetting bool
}

func (s *statementSoFar) add(t sqltoken.Token) {
	switch {
	case t.Text == ";":
		*s = statementSoFar{}
	case !t.IsBlank():
		s.ofRole = s.ofRole || namesRole(t) && (s.last[0].Is("create") || s.last[0].Is("alter"))
		s.updates = s.updates || t.Is("update")
		s.inSetting = t.Is("set") && !s.updates || s.inSetting && !assigns(s.last[0]) && t.Text != "("
		s.last = [4]sqltoken.Token{t, s.last[0], s.last[1], s.last[2]}
	}
}

func assigns(t sqltoken.Token) bool { return t.Text == "=" || t.Is("to") }

func namesRole(t sqltoken.Token) bool { return t.Is("role") || t.Is("user") || t.Is("group") }

func namesSecret(t sqltoken.Token) bool {
	return (t.Kind == sqltoken.Word || t.Kind == sqltoken.QuotedName) && secretName.MatchString(t.Body())
}

// awaitsPassword reports whether the next token is one.
//
//	OPTIONS (password 'a')
//	ALTER ROLE r PASSWORD "a"         which fails, but is no less secret
//	SET app.password = 'a'
//	set_config('app.password', 'a'
func (s *statementSoFar) awaitsPassword(next sqltoken.Token) bool {
	if !slices.Contains([]sqltoken.Kind{sqltoken.String, sqltoken.QuotedName, sqltoken.Word, sqltoken.Number}, next.Kind) || next.Is("null") || next.Is("default") {
		return false
	}
	last := s.last
	switch {
	case assigns(last[0]):
		return namesSecret(last[1]) && (s.inSetting || s.ofRole && last[0].Text == "=")
	case last[0].Text == ",":
		return last[3].Is("set_config") && next.Kind == sqltoken.String && secretName.MatchString(last[1].Body())
	case next.Kind == sqltoken.String:
		return namesSecret(last[0])
	}
	return s.ofRole && last[0].Is("password") && !namesRole(last[1]) && !next.Is("to")
}
