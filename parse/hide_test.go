package parse_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/quotedprintable"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

const planted = "zq7xw"

// carriersOf returns files in which a statement takes each way into a report.
func carriersOf(t *testing.T, sql string) map[string]string {
	marshal := func(data []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	command := `psql -c '` + strings.ReplaceAll(sql, "'", `'\''`) + `'`
	labels, origin := measure.Labels{"benchmark": sql}, measure.Origin{Source: "old.txt", Line: 1}
	stored := measure.Set{
		Series: []measure.Series{{Metric: "time", Unit: "ms", Better: measure.Lower, Role: measure.Primary, Labels: labels,
			Runs: []measure.Sample{{Value: 1, Origin: origin}}}},
		Counters: []measure.Counters{{View: "pg_stat_wal", Labels: measure.Labels{"query": sql}, Origin: origin, Values: map[string]float64{"wal_records": 1}}},
		Plans: []measure.Plan{{Labels: labels, Origin: origin,
			Nodes: []measure.PlanNode{{Type: "Foreign Scan", Line: 1, Details: map[string]string{"Remote SQL": sql}}}}},
		Files: []measure.File{{Source: "old.txt", Blocks: []measure.Block{{Number: 1, Format: "psql", Labels: labels}}}},
		Notes: []measure.Note{{Code: "bad-lines", Severity: measure.Warning, Message: fmt.Sprintf("The line %q was not used.", sql), Labels: labels}},
	}
	return map[string]string{
		"echoed": sql + ";\nTime: 1.500 ms\n",
		"failed": "db=# " + sql + ";\nERROR:  syntax error at or near \"'" + planted + "'\"\nTime: 0.100 ms\ndb=# SELECT a;\nTime: 1.500 ms\n",
		"pgbench": "number of clients: 1\ntps = 100.000000 (without initial connection time)\n" +
			"statement latencies in milliseconds and failures:\n  0.398  0  " + sql[:strings.Index(sql, planted)+len(planted)] + "\n",
		"hyperfine": `{"results":[{"command":` + marshal(json.Marshal(command)) + `,"mean":1,"user":0,"system":0,"times":[1,1.1,1.2],"exit_codes":[0,0,1]}]}`,
		"stored":    `{"schema":1,"generator":"pgverdict",` + marshal(json.Marshal(stored))[1:],
	}
}

func everyFormatOf(t *testing.T, content string, options parse.Options) map[string]string {
	set, err := parse.Read([]parse.Input{parse.Text("run.txt", strings.NewReader(content))}, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, content)
	}
	result, err := compare.Describe(set, compare.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, content)
	}
	outputs := map[string]string{}
	for _, format := range report.Formats() {
		for _, inspect := range []bool{false, true} {
			var out bytes.Buffer
			if err := report.Write(&out, format, result, report.Options{Inspect: inspect}); err != nil {
				t.Fatal(err)
			}
			outputs[format] += out.String()
			if format == "eml" { // a soft line break may part the secret
				unfolded, _ := io.ReadAll(quotedprintable.NewReader(&out)) // the headers are no such text
				outputs[format] += string(unfolded)
			}
		}
	}
	return outputs
}

func TestAPlantedSecretIsInNoFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() string {
		pieces := []string{"a", " ", "'", `"`, `\`, "$", "--", "/*", ";", "é", "=", ")"}
		return pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
	}
	literal := func(content string) string {
		return []string{
			"'" + strings.ReplaceAll(content, "'", "''") + "'",
			"E'" + strings.NewReplacer("'", `\'`, `\`, `\\`).Replace(content) + "'",
			"$q$" + content + "$q$",
		}[random.IntN(3)]
	}
	for range 3 {
		secret := noise() + planted + noise()
		conninfo := "host=db password='" + strings.NewReplacer("'", `\'`, `\`, `\\`).Replace(secret) + "'"
		for _, c := range []struct {
			sql      string
			constant bool
		}{
			{sql: "ALTER ROLE app PASSWORD " + literal(secret)},
			{sql: "CREATE USER MAPPING FOR app SERVER s OPTIONS (password " + literal(secret) + ")"},
			{sql: "SELECT dblink_connect(" + literal(conninfo) + ")"},
			{sql: "CREATE SUBSCRIPTION s CONNECTION " + literal("postgres://app:"+planted+"@db/x") + " PUBLICATION p"},
			{sql: "SELECT a FROM t WHERE password = " + literal(secret), constant: true},
		} {
			for carrier, content := range carriersOf(t, c.sql) {
				for format, output := range everyFormatOf(t, content, parse.Options{HideConstants: c.constant}) {
					if strings.Contains(output, planted) {
						t.Errorf("%s, as %s, shows in %s", c.sql, carrier, format)
					}
				}
				if c.constant && !strings.Contains(everyFormatOf(t, content, parse.Options{})["json"], planted) {
					t.Errorf("%s, as %s, does not show without the option either", c.sql, carrier)
				}
			}
		}
	}
}

func TestAHistoryThatIsHiddenAloneSharesNoNameWithAnotherSet(t *testing.T) {
	nameOf := func(sql string, options parse.Options) string {
		set, err := parse.Read([]parse.Input{parse.Text("2026-03-01.txt", strings.NewReader(sql+";\nTime: 1.500 ms\n"))}, options)
		if err != nil {
			t.Fatal(err)
		}
		return set.Series[0].Labels["benchmark"]
	}
	past := nameOf("SELECT f(1)", parse.Options{HideConstants: true, History: true})
	if tonight := nameOf("SELECT f(2)", parse.Options{HideConstants: true}); past == tonight {
		t.Errorf("both are %q", past)
	}
}
