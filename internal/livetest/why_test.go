//go:build unix

package livetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
)

const (
	tickets = `create extension pg_stat_statements;
create table ticket as select id, id % 5000 as owner from generate_series(1, 50000) id;
alter table ticket add primary key (id);
create index ticket_owner on ticket (owner);
vacuum analyze ticket;`
	ticketScript = `\set n random(1, 4999)
select owner from ticket where id = :n;
select count(id) from ticket where owner = :n;
`
	ticketPlans = `explain (analyze, buffers) select owner from ticket where id = 7;
explain (analyze, buffers) select count(id) from ticket where owner = 7;
`
)

func (s *server) save(name, content string) {
	s.t.Helper()
	name = filepath.Join(s.folder, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

// recordTickets saves three runs, each between two dumps of the statements and with the plans beside it.
func (s *server) recordTickets(variant string) {
	run := func(program string, args ...string) string {
		return s.output(s.command(filepath.Join(s.bin, program), args...))
	}
	for i := range 3 {
		folder := fmt.Sprintf("why/%s/run%d/", variant, i+1)
		s.save(folder+"statements.before.csv", run("psql", "-X", "--csv", "-c", "table pg_stat_statements"))
		s.save(folder+"pgbench.txt", run("pgbench", "-n", "-t200", "-f", "tickets.sql"))
		s.save(folder+"statements.after.csv", run("psql", "-X", "--csv", "-c", "table pg_stat_statements"))
		s.save(folder+"explain.txt", run("psql", "-Xe", "-f", "plans.sql"))
	}
}

func TestADroppedIndexIsFoundInTheStatementsAndInThePlan(t *testing.T) {
	s := startServer(t)
	s.save("tickets.sql", ticketScript)
	s.save("plans.sql", ticketPlans)
	s.numbers(tickets)
	s.recordTickets("master")
	s.numbers("drop index ticket_owner")
	s.recordTickets("patched")

	var stdout, stderr bytes.Buffer
	status := cli.Run([]string{"compare", filepath.Join(s.folder, "why"), "--format", "json"}, nil, &stdout, &stderr)
	var result compare.Result
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatalf("exit status %d, %s: %v", status, stderr.String(), err)
	}
	said := strings.Join(append([]string{result.Answer.Text}, result.Answer.Details...), "\n")
	t.Log(said)
	if !strings.Contains(said, "select count(id) from ticket where owner = $1") {
		t.Error("the answer does not name the statement")
	}
	if !strings.Contains(said, "-> Seq Scan on ticket") {
		t.Error("the answer does not name the new scan")
	}
	reshaped := slices.DeleteFunc(slices.Clone(result.PlanChanges), func(p compare.PlanChange) bool { return !slices.Contains(p.Kinds, "shape") })
	if len(result.PlanChanges) != 2 || len(reshaped) != 1 || !strings.Contains(reshaped[0].Labels["benchmark"], "owner = 7") {
		t.Errorf("of %d plans, these changed their shape: %+v", len(result.PlanChanges), reshaped)
	}
}
