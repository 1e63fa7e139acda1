package hide

import (
	"regexp"
	"slices"
	"strings"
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

// mayHoldPassword spares nearly all texts the lexer.
func mayHoldPassword(text string) bool {
	if !strings.ContainsAny(text, "=:'$ ") {
		return false
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"passw", "passphrase", "://", "secret", "token", "key"}, func(sign string) bool { return strings.Contains(lower, sign) })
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
		t := firstToken(sql)
		switch {
		case t.kind == word && noSQL.MatchString(sql):
			return out.String() + inner(sql)
		case before.awaitsPassword(t):
			t = token{kind: stringConstant, text: sql[:valueLength(sql)]}
			out.WriteString("'" + hidden + "'")
		case t.kind == stringConstant || t.kind == comment:
			out.WriteString(t.withContent(inner))
		default:
			out.WriteString(t.text)
		}
		before.add(t)
		sql = sql[len(t.text):]
	}
	return out.String()
}

// valueLength takes in the strings that continue the first, as they may after a line break.
func valueLength(sql string) int {
	length := len(firstToken(sql).text)
	for at := length; at < len(sql); {
		t := firstToken(sql[at:])
		if at += len(t.text); t.kind == stringConstant {
			length = at
		} else if t.kind != space {
			break
		}
	}
	return length
}

// statementSoFar is what the tokens up to some point say about the next.
type statementSoFar struct {
	// last has the latest tokens that are not blank, the latest first.
	last [4]token
	// ofRole is set after CREATE ROLE and the like, and updates after UPDATE, whose SET names columns.
	ofRole, updates bool
	// inSetting holds from any other SET up to its value.
	inSetting bool
}

func (s *statementSoFar) add(t token) {
	switch {
	case t.text == ";":
		*s = statementSoFar{}
	case !t.isBlank():
		s.ofRole = s.ofRole || namesRole(t) && (s.last[0].is("create") || s.last[0].is("alter"))
		s.updates = s.updates || t.is("update")
		s.inSetting = t.is("set") && !s.updates || s.inSetting && !s.last[0].assigns() && t.text != "("
		s.last = [4]token{t, s.last[0], s.last[1], s.last[2]}
	}
}

func (t token) assigns() bool { return t.text == "=" || t.is("to") }

func namesRole(t token) bool { return t.is("role") || t.is("user") || t.is("group") }

func namesSecret(t token) bool {
	return (t.kind == word || t.kind == quotedName) && secretName.MatchString(t.body())
}

// awaitsPassword reports whether the next token is one.
//
//	OPTIONS (password 'a')
//	ALTER ROLE r PASSWORD "a"         which fails, but is no less secret
//	SET app.password = 'a'
//	set_config('app.password', 'a'
func (s *statementSoFar) awaitsPassword(next token) bool {
	if !slices.Contains([]tokenKind{stringConstant, quotedName, word, number}, next.kind) || next.is("null") || next.is("default") {
		return false
	}
	last := s.last
	switch {
	case last[0].assigns():
		return namesSecret(last[1]) && (s.inSetting || s.ofRole && last[0].text == "=")
	case last[0].text == ",":
		return last[3].is("set_config") && next.kind == stringConstant && secretName.MatchString(last[1].body())
	case next.kind == stringConstant:
		return namesSecret(last[0])
	}
	return s.ofRole && last[0].is("password") && !namesRole(last[1]) && !next.is("to")
}
