package lex

import (
	"strings"
	"unicode"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// Alternatives for a regular expression.
const (
	// RunWords stand before the number of a repeat.
	RunWords = `run|rep|repeat|repetition|iter|iteration|try|trial|round|pass|attempt`
	// BeforeWords and AfterWords tell the two snapshots of a pair apart.
	BeforeWords = `before|pre|start|begin|initial`
	AfterWords  = `after|post|end|stop|final`
	// TimeOfDay matches "9:05:00" and "10:05:00.25".
	TimeOfDay = `\d\d?:\d\d:\d\d(?:[.,]\d+)?`
	// FactorWords name what people set for a run, wherever they stand. "worker" may be an io_method.
	FactorWords = `clients?|connections?|conns|threads?|jobs|workers|scale|size|partitions?|mem`
)

// Words cuts a name into its words, in lower case: "Time (ms)" into "time" and "ms".
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Identifier turns a heading into the name of a column, a metric or a label: "time_ms".
func Identifier(name string) string { return strings.Join(Words(name), "_") }

var buildWord = regexp.MustCompile(`(?i)(^|[_ ])(commit|sha|hash|rev|revision|version|build)($|[_ ])`)

// NamesBuild reports whether a label tells which build was measured.
func NamesBuild(name string) bool { return buildWord.MatchString(name) }
