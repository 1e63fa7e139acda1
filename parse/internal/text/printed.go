package text

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

// printed matches the start of lines that only the programs we read print.
// Whatever stands in front of one was put there later.
var printed = regexp.MustCompile(`^\s*(tps ?= ?\d|latency (average|stddev) ?[=:]|progress: [\d.]+ s,|transaction type: |scaling factor: |` +
	`query mode: |number of (clients|threads|(failed )?transactions)[a-z ]*: |maximum number of tries: |duration: \d+ s|pgbench \(\d|` +
	`initial connection time ?=|((Planning|Execution) )?([Tt]ime|Zeit|Temps |Tempo|Duración): ?\d[\d.,]* ?ms|-{2,}\+-{2,}|\+-{2,}\+|[├┌╠╔]?[─═]{2,}[┼┬╬╦]|-\[ RECORD \d|` +
	`@\w*(\[.*\])?: *$|[num]secs +: count|##\[\w+\]|\S+ +(` + lex.BaselineWords + `)= *\d.* (` + lex.ChangeWords + `)= *\d)`)

// mayBePrinted spares most lines the expression.
func mayBePrinted(line string) bool {
	if !strings.ContainsAny(line, ":=+(#") && !strings.Contains(line, "──") && !strings.Contains(line, "══") {
		return false
	}
	for _, sign := range [...]string{
		"tps", "ime:", "latency ", "transaction", "scaling ", "query mode", "number of", "duration: ", "pgbench (",
		"time =", " ms", "-+", "──", "══", "RECORD", "@", "secs ", "##[",
	} {
		if strings.Contains(line, sign) {
			return true
		}
	}
	return strings.Contains(line, "=") && lex.MayNameBaseline(line)
}
