package text

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// programLine matches the start of lines that only the programs we read print,
// such as "tps = 812", "Time: 41.0 ms" or "---+---". Whatever stands in front
// of one was put there later.
var programLine = regexp.MustCompile(`^\s*(tps ?= ?\d|latency (average|stddev) ?[=:]|progress: [\d.]+ s,|transaction type: |scaling factor: |` +
	`query mode: |number of (clients|threads|(failed )?transactions)[a-z ]*: |maximum number of tries: |duration: \d+ s|pgbench \(\d|` +
	`initial connection time ?=|((Planning|Execution) )?([Tt]ime|Zeit|Temps |Tempo|Duración): ?\d[\d.,]* ?ms|-{2,}\+-{2,}|\+-{2,}\+|[├┌╠╔]?[─═]{2,}[┼┬╬╦]|-\[ RECORD \d|` +
	`SQL statistics:|Number of threads: \d|transactions: +\d+ +\(|\[ *\d+s *\] th(rea)?ds: |done in [\d.]+ s \(|` +
	`@\w*(\[.*\])?: *$|[num]secs +: count|##\[\w+\]|\S+ +(` + lex.BaselineWords + `)= *\d.* (` + lex.ChangeWords + `)= *\d)`)

var (
	programSigns = regexp.AnyOf(":", "=", "+", "(", "#", "──", "══")
	programWords = regexp.AnyOf("tps", "ime:", "latency ", "transaction", "scaling ", "query mode", "number of", "duration: ",
		"pgbench (", "time =", " ms", "-+", "──", "══", "RECORD", "@", "secs ", "##[", "SQL statistics", "Number of", "done in ")
)

// mayBeProgramLine reports a line that may hold a programLine anywhere.
func mayBeProgramLine(line string) bool {
	return programSigns.MatchString(line) && (programWords.MatchString(line) || strings.Contains(line, "=") && lex.MayNameBaseline(line))
}
