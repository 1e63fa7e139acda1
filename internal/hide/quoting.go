package hide

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

// quoting takes a text out of its quotes, and puts it back.
type quoting struct{ decode, encode *strings.Replacer }

var (
	verbatim     = quoting{strings.NewReplacer(), strings.NewReplacer()}
	plainString  = quoting{strings.NewReplacer("''", "'"), strings.NewReplacer("'", "''")}
	escapeString = quoting{strings.NewReplacer("''", "'", `\'`, "'", `\\`, `\`, `\n`, " ", `\t`, " "), strings.NewReplacer("'", "''", `\`, `\\`)}
)

// withContent returns a string or a comment whose content went through change. If that changed nothing, it is spelled as before.
func withContent(t sqltoken.Token, change func(string) string) string {
	q := verbatim
	if sqltoken.HasEscapes(t.Open) {
		q = escapeString
	} else if strings.HasSuffix(t.Open, "'") {
		q = plainString
	}
	content := q.decode.Replace(t.Body())
	if changed := change(content); changed != content {
		return t.Open + q.encode.Replace(changed) + t.End
	}
	return t.Text
}
