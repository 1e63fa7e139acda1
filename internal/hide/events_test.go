package hide

import (
	"testing"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/measure"
)

func TestEvents(t *testing.T) {
	for _, c := range []struct{ kind, query, text, withoutPasswords, withoutConstants string }{
		{incident.Error, "", `syntax error at or near "'a"b'"`, `syntax error at or near "(hidden)"`, "syntax error at or near ?"},
		{incident.Error, "ALTER ROLE a PASSWORD $1 x", `unrecognized role option "abc"`, `unrecognized role option "(hidden)"`, "unrecognized role option ?"},
		{incident.Error, "SELECT $1", `invalid input syntax for type integer: "abc"`, `invalid input syntax for type integer: "abc"`, "invalid input syntax for type integer ?"},
		{incident.Error, "", "cannot reach postgres://a:abc@h/db", "cannot reach postgres://a:(hidden)@h/db", "cannot reach postgres ?"},
		{incident.Setting, "", `work_mem changed to "8MB"`, `work_mem changed to "8MB"`, `work_mem changed to "8MB"`},
		{incident.Setting, "", `app.tenant changed to "acme"`, `app.tenant changed to "acme"`, `app.tenant changed to "?"`},
		{incident.LockWait, "", "waited for advisory lock [5,0,42,1]", "waited for advisory lock [5,0,42,1]", "waited for advisory lock [?]"},
	} {
		set := measure.Set{Events: []measure.Event{{Kind: c.kind, Query: c.query, Text: c.text}}}
		if PasswordsIn(&set); set.Events[0].Text != c.withoutPasswords {
			t.Errorf("without passwords: got %s, want %s", set.Events[0].Text, c.withoutPasswords)
		}
		if ConstantsIn(Together, &set); set.Events[0].Text != c.withoutConstants {
			t.Errorf("without constants: got %s, want %s", set.Events[0].Text, c.withoutConstants)
		}
	}
}
