package hide

import (
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/sqltoken"
)

var withPasswords = map[string]string{
	`CREATE ROLE a LOGIN PASSWORD 'x''y' VALID UNTIL '2030-01-01'`: `CREATE ROLE a LOGIN PASSWORD '(hidden)' VALID UNTIL '2030-01-01'`,
	`alter user a encrypted password E'x\'y' login`:                `alter user a encrypted password '(hidden)' login`,
	`ALTER ROLE a PASSWORD /* new */ $p$x$$y$p$`:                   `ALTER ROLE a PASSWORD /* new */ '(hidden)'`,
	`ALTER ROLE a PASSWORD 'x' 'y' LOGIN`:                          `ALTER ROLE a PASSWORD '(hidden)' LOGIN`,
	`ALTER ROLE a PASSWORD "x"`:                                    `ALTER ROLE a PASSWORD '(hidden)'`,
	`3: ALTER ROLE a PASSWORD 'x y`:                                `3: ALTER ROLE a PASSWORD '(hidden)'`,
	`LINE 1: ...LE a PASSWORD 'x y'`:                               `LINE 1: ...LE a PASSWORD '(hidden)'`,
	`CREATE USER MAPPING FOR a SERVER s OPTIONS (password 'x')`:    `CREATE USER MAPPING FOR a SERVER s OPTIONS (password '(hidden)')`,
	`SELECT dblink('host=h password=''x y'' port=1', 'SELECT 1')`:  `SELECT dblink('host=h password=(hidden) port=1', 'SELECT 1')`,
	`CREATE SUBSCRIPTION s CONNECTION $$postgres://a:x@y@h/db$$`:   `CREATE SUBSCRIPTION s CONNECTION $$postgres://a:(hidden)@h/db$$`,
	`SELECT dblink_connect('postgresql://a:xy`:                     `SELECT dblink_connect('postgresql://a:(hidden)`,
	`ALTER SYSTEM SET primary_conninfo = E'password=\'x y\''`:      `ALTER SYSTEM SET primary_conninfo = E'password=(hidden)'`,
	`SET app.token TO 'x'`:                                         `SET app.token TO '(hidden)'`,
	`SELECT set_config('app.password', 'x', false)`:                `SELECT set_config('app.password', '(hidden)', false)`,
	`DO $$BEGIN EXECUTE 'ALTER ROLE a PASSWORD ''x'''; END$$`:      `DO $$BEGIN EXECUTE 'ALTER ROLE a PASSWORD ''(hidden)'''; END$$`,
	`PGPASSWORD="x y" psql -c 'select 1'`:                          `PGPASSWORD=(hidden) psql -c 'select 1'`,
	`psql "host=h password=x" -f q.sql`:                            `psql "host=h password=(hidden)" -f q.sql`,
	`psql -c 'alter role a password '\''x'\''' db`:                 `psql -c 'alter role a password '\''(hidden)'\''' db`,
	`psql -c "alter role a password \$\$x\$\$"`:                    `psql -c "alter role a password '(hidden)'"`,
	`pgbench -b select postgres://a:x@h`:                           `pgbench -b select postgres://a:(hidden)@h`,
	`sysbench --pgsql-password=x run`:                              `sysbench --pgsql-password=(hidden) run`,
	`The line "ALTER ROLE a PASSWORD 'x" was not used.`:            `The line "ALTER ROLE a PASSWORD '(hidden)'" was not used.`,
}

func TestPasswordsAreHiddenOnce(t *testing.T) {
	for text, want := range withPasswords {
		if got := Passwords(text); got != want || Passwords(got) != want {
			t.Errorf("%s\n got %s\nthen %s\nwant %s", text, got, Passwords(got), want)
		}
	}
}

func TestOrdinaryTextsStay(t *testing.T) {
	for _, text := range []string{
		`SELECT password, password "pw" FROM users WHERE password = 'x' OR password=$1`,
		`2: UPDATE users SET password='x', token = 'y' WHERE id=1 AND password='z'`,
		`INSERT INTO u VALUES (1) ON CONFLICT (id) DO UPDATE SET password = 'x'`,
		`ALTER TABLE u ALTER password SET DEFAULT 'x'`,
		`ALTER ROLE password PASSWORD NULL`,
		`SET password_encryption = 'md5'`,
		`SELECT E'a\n''key''', 'http://h:80/a@b' FROM t WHERE s LIKE '%password=%'`,
		`plan on users where password = 'x'`,
		`psql postgres://h:5432 -c "select 1 from u where password = 'x'"`,
		`psql postgresql://h:{port}`,
	} {
		if got := Passwords(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestConstantsAreHidden(t *testing.T) {
	for text, want := range map[string]string{
		`SELECT t1.a$2, "2024 sales", $1, é1 FROM t1`:          `SELECT t1.a$2, "2024 sales", $1, é1 FROM t1`,
		`SELECT 1-5, 1.5e-3, .5, 0xFF, 1_000, a[2:3]`:          `SELECT ?-?, ?, ?, ?, ?, a[?:?]`,
		`SELECT 'a''b', E'\'', '\', U&'d', x'1F', $a$ $$ $a$;`: `SELECT ?, ?, ?, ?, ?, ?;`,
		"SELECT /* a /* b */ ' */ c -- d\nFROM t":              "SELECT ? c ?\nFROM t",
		`SELECT date'2020-01-01', 'cut`:                        `SELECT date?, ?`,
		`plan on t where id = 7 and a = (InitPlan 1).col1`:     `plan on t where id = ? and a = (InitPlan 1).col1`,
		`psql -p 5433 -c "select 'a', \"b 1\"" db2`:            `psql -p 5433 -c "select ?, \"b 1\"" db2`,
		`sh -c 'psql -c"select 1"'`:                            `sh -c 'psql -c"select ?"'`,
		`master's SELECT 'a'`:                                  `master's SELECT ?`,
		`statement 2: count`:                                   `statement 2: count`,
		`perf stat -- cat q/*.sql 2`:                           `perf stat -- cat q/*.sql 2`,
	} {
		if got := constantsInText(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAMessageLosesWhatItQuotesButNotItsAdvice(t *testing.T) {
	const advice = "\nWrite it as in \"master: 12 ms\", or give EXPLAIN ANALYZE, hyperfine's JSON or 2 posts."
	got := constantsInMessage(`a.txt:3: "ERROR: as in \"abc\"" follows "SELECT 'abc" on line 2.` + advice)
	if want := `a.txt:3: "?" follows "SELECT ?" on line 2.` + advice; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzLexer(f *testing.F) {
	for text := range withPasswords {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		for _, token := range sqltoken.All(text) {
			joined.WriteString(token.Open + token.Body() + token.End)
		}
		if joined.String() != text {
			t.Fatalf("the tokens add up to %q", joined.String())
		}
		Passwords(text)
		constantsInMessage(text)

		// Whatever a string holds, none of it is left.
		literal := "'" + strings.ReplaceAll(text, "'", "''") + "'"
		if got := constantsInText("SELECT " + literal + ", a"); got != "SELECT ?, a" {
			t.Errorf("constants: %q", got)
		}
		if got := Passwords("ALTER ROLE a PASSWORD " + literal + " LOGIN"); got != "ALTER ROLE a PASSWORD '(hidden)' LOGIN" {
			t.Errorf("passwords: %q", got)
		}
	})
}
