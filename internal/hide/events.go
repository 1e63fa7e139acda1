package hide

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// aboutSecrets is a statement whose error may repeat a password with nothing around it that shows what it is.
var aboutSecrets = regexp.MustCompile(`(?i)passw|passphrase|secret|\bconnection\b|dblink`)

// passwordsInEvent takes all from the first quote of such an error, since quotes within are not escaped.
//
//	syntax error at or near "'abc'"    syntax error at or near "(hidden)"
func passwordsInEvent(e *measure.Event) {
	before, quoted, found := strings.Cut(e.Text, `"`)
	if found && e.Kind == incident.Error && (strings.HasPrefix(quoted, "'") || aboutSecrets.MatchString(e.Query)) {
		e.Text = before + `"` + hidden + `"`
	}
	e.Text, e.Query = Passwords(e.Text), Passwords(e.Query)
}

var advisoryKey = regexp.MustCompile(`\[[\d,]+\]`)

// constantsInEvent keeps of an error only the words before its first value, which may stand in any form.
//
//	invalid input syntax for type integer: "abc"    invalid input syntax for type integer ?
func constantsInEvent(e *measure.Event) {
	switch value := strings.IndexAny(e.Text, `"':=([0123456789`); {
	case e.Kind == incident.Error && value >= 0:
		e.Text = strings.TrimSpace(strings.TrimSpace(e.Text[:value]) + " ?")
	case e.Kind == incident.Setting:
		if before, value, found := strings.Cut(e.Text, `"`); found && !tuning.MatchString(strings.TrimSuffix(value, `"`)) {
			e.Text = before + `"?"`
		}
	default:
		e.Text = advisoryKey.ReplaceAllString(e.Text, "[?]")
	}
	e.Query = constantsInSQL(e.Query)
}
