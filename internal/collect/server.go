package collect

import (
	"context"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/regexp"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/metric"
)

// psql reads no psqlrc, never asks for a password, stops at an error, and speaks English.
func psql(c connection, options ...string) command {
	return command{
		words:   slices.Concat([]string{"psql", "-Xqw", "--set=ON_ERROR_STOP=1", "--dbname=" + c.String()}, options),
		secrets: append(c.passwordVariable(), "LC_ALL=C"),
	}
}

// observer is a psql that only looks. A variant's options must not cut it short, nor change how it writes times.
func (v *variant) observer(script string, options ...string) command {
	c := psql(v.connection.as("pgverdict-observer"), append(options, "--file=-")...)
	c.input = script
	return c
}

const observing = "set statement_timeout = 0; set datestyle = iso;\n"

func (v *variant) ask(ctx context.Context, query string, variables ...string) ([][]string, error) {
	options := append(group.Map(variables, func(pair string) string { return "--set=" + pair }), "--csv", "--tuples-only")
	out, err := v.observer(observing+query+";\n", options...).output(ctx)
	if err != nil {
		return nil, err
	}
	return csv.NewReader(strings.NewReader(out)).ReadAll()
}

// server is what one answer of it told.
type server struct {
	*variant
	// now is by its own clock.
	now     string
	isLocal bool
	// address is where the connection led, once the environment had filled it in.
	address string
}

// refused matches the errors that waiting does not mend.
var refused = regexp.MustCompile(`authentication failed|no password supplied|no pg_hba.conf entry|does not exist|invalid |unrecognized |cannot be changed|permission denied|ERROR:|cannot start`)

// reach waits up to patience for the server to answer, and calls waiting once if it does not at first.
func (v *variant) reach(ctx context.Context, patience time.Duration, waiting func()) (server, error) {
	const query = `select now(), coalesce(inet_server_addr() << '127.0.0.0/8' or inet_server_addr() = '::1', true),
format('host=%s port=%s dbname=%s user=%s', :'HOST', :'PORT', :'DBNAME', :'USER')`
	for deadline, first := time.Now().Add(patience), true; ; first = false {
		rows, err := v.ask(ctx, query)
		if err == nil && len(rows) == 1 && len(rows[0]) == 3 {
			return server{v, rows[0][0], rows[0][1] == "t", rows[0][2]}, nil
		} else if err == nil {
			return server{}, fmt.Errorf("psql gave %q for the server's time", rows)
		}
		if time.Now().After(deadline) || refused.MatchString(err.Error()) {
			return server{}, err
		}
		if first {
			waiting()
		}
		if err := pause(ctx, 250*time.Millisecond); err != nil {
			return server{}, err
		}
	}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

const sessionsPatience = 10 * time.Second

// awaitSessions reports whether the load's sessions have ended in time. Each reports its counts as it exits, a moment after its client has.
func (s server) awaitSessions(ctx context.Context) (bool, error) {
	const query = `select count(*) from pg_stat_activity where application_name = (:'application')::name::text and backend_start >= :'since' and pid <> pg_backend_pid()`
	for deadline, step := time.Now().Add(sessionsPatience), 20*time.Millisecond; time.Now().Before(deadline); step *= 2 {
		if err := pause(ctx, step); err != nil {
			return false, err
		}
		if rows, err := s.ask(ctx, query, "application="+s.application, "since="+s.now); err != nil || len(rows) > 0 && rows[0][0] == "0" {
			return true, err
		}
	}
	return false, nil
}

// endSessions ends those that a load left behind when it was cut off, whose statements would go on into the next run.
// Under a name that the user gave they may be anyone's, and are only waited for.
func (s server) endSessions(ctx context.Context) (err error) {
	if s.connection[applicationKey] == "" {
		_, err = s.ask(ctx, "select count(pg_terminate_backend(pid)) from pg_stat_activity where application_name = :'application' and usename = session_user", "application="+s.application)
	}
	if s.now = "-infinity"; err == nil {
		_, err = s.awaitSessions(ctx)
	}
	return err
}

// dump is a query, and the name of the file for its rows.
type dump struct{ name, query string }

// Paths, commands and connection strings say little, and may be private.
const settingsQuery = `select name, setting, unit from pg_settings where name !~ '(file|directory|directories|_command|conninfo)$|^application_name$' order by 1`

func (s server) saveSettings(ctx context.Context, folder string) error {
	out, err := s.observer(settingsQuery+";\n", "--csv").output(ctx)
	if err != nil {
		return err
	}
	return saveTable(filepath.Join(folder, "settings.csv"), out, func(row []string, cell int) string {
		if cell == 1 {
			return hide.Setting(row[0], row[cell])
		}
		return row[cell]
	})
}

// views finds those that pgverdict reads, in whatever schema. pg_stat_statements fails unless its library is loaded.
func (s server) views(ctx context.Context) ([]dump, error) {
	names := append(group.Map(metric.Views(), func(v *metric.View) string { return v.Name }), "pg_stat_io_histogram")
	rows, err := s.ask(ctx, `select distinct on (relname) relname, oid::regclass from pg_class
where relname = any(:'names') and has_schema_privilege(relnamespace, 'usage') and has_table_privilege(oid, 'select')
and (relname !~ '^pg_stat_statements' or exists (select from pg_settings where name = 'pg_stat_statements.max'))
union all select 'pg_current_wal_lsn', null where to_regclass('pg_stat_wal') is null and not pg_is_in_recovery() order by 1`, "names={"+strings.Join(names, ",")+"}")
	return group.Map(rows, func(row []string) dump {
		if row[1] == "" {
			return dump{row[0], "select now() as ts, " + row[0] + "()"}
		}
		return dump{row[0], "select now() as ts, * from " + row[1]}
	}), err
}

// snapshot saves all views from one session, as pg_stat_io.before.csv and so on.
func (s server) snapshot(ctx context.Context, views []dump, folder, side string) error {
	mark, script := rand.Text(), observing
	if side == "before" { // a first pass reads the catalogues, and reports that, so that it does not count as the run's
		script += "\\o " + os.DevNull + "\n" + strings.Join(group.Map(views, func(view dump) string { return view.query + " limit 0;\n" }), "") +
			"select 'select pg_stat_force_next_flush()' where to_regproc('pg_stat_force_next_flush') is not null \\gexec\n\\o\n"
	}
	for _, view := range views {
		script += view.query + ";\n\\echo " + mark + "\n"
	}
	out, err := s.observer(script, "--csv").output(ctx)
	tables := regexp.MustCompile(mark+`\r?\n`).Split(out, -1)
	for i := 0; err == nil && i < len(views); i++ {
		err = saveTable(filepath.Join(folder, views[i].name+"."+side+".csv"), tables[i], func(row []string, cell int) string { return hide.Passwords(row[cell]) })
	}
	return err
}

// saveTable writes CSV with each cell as it may be shown. A table without rows, as that of a database without tables, gets no file.
func saveTable(file, table string, shown func(row []string, cell int) string) error {
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil || len(rows) < 2 {
		return err
	}
	for _, row := range rows {
		for i := range row {
			row[i] = shown(row, i)
		}
	}
	var out strings.Builder
	if err := csv.NewWriter(&out).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(out.String()), 0o666)
}
