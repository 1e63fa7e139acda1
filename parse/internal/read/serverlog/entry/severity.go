package entry

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Severity is the word before a message.
type Severity uint8

// The severities. Those from detail on head a further line of the entry above.
const (
	none Severity = iota
	Log
	// Remark is any from DEBUG to WARNING.
	Remark
	Error
	Fatal
	Panic
	// Translated is a word of another language.
	Translated
	detail
	context
	statement
	aside
)

// String gives the server's word for an error.
func (s Severity) String() string {
	for _, known := range severities {
		if known.is == s {
			return known.word
		}
	}
	return ""
}

// severities has the most common first.
var severities = [...]struct {
	word string
	is   Severity
}{
	{"LOG", Log}, {"DETAIL", detail}, {"STATEMENT", statement}, {"ERROR", Error}, {"CONTEXT", context}, {"FATAL", Fatal}, {"PANIC", Panic},
	{"HINT", aside}, {"QUERY", aside}, {"LOCATION", aside}, {"BACKTRACE", aside},
	{"WARNING", Remark}, {"NOTICE", Remark}, {"INFO", Remark}, {"DEBUG", Remark},
}

// translated has the words of other languages that are in ASCII. Any other word is taken for one if it is not.
var translated = []string{
	"LOGG", "DZIENNIK", "CATATAN", "FEHLER", "ERREUR", "ERRORE", "ERRO", "FEL", "CHYBA", "HATA", "FATALE", "FATALT",
	"ANWEISUNG", "INSTRUCTION", "SENTENCIA", "ISTRUZIONE", "COMANDO", "SATS", "DETALLE", "DETTAGLI", "DETALHE", "DETALJ", //nolint:misspell // no English
}

// severityEnding tells the word that a text ends in, and where that starts. A prefix may cling to it.
func severityEnding(text []byte) (s Severity, start int) {
	for _, known := range &severities {
		if start = len(text) - len(known.word); start >= 0 && string(text[start:]) == known.word {
			return known.is, start
		}
	}
	// French has a space before the colon.
	text = bytes.TrimSuffix(text, []byte(" "))
	for start = len(text); start > 0 && (isUpper(text[start-1]) || text[start-1] >= utf8.RuneSelf); {
		start--
	}
	word := text[start:]
	if slices.Contains(translated, string(word)) || len(word) > len("É") && slices.Max(word) >= utf8.RuneSelf {
		return Translated, start
	}
	return none, 0
}

// severityOf reads the field of csvlog or jsonlog, which is not translated in every version.
func severityOf(word []byte) Severity {
	if s, start := severityEnding(bytes.TrimRight(word, "12345")); start == 0 && s < detail {
		return s
	}
	return none
}

// longestPrefix is in bytes. The names in a prefix have 63 each at most.
const longestPrefix = 512

// marked is a line of stderr, cut around its severity.
type marked struct {
	prefix, message []byte
	severity        Severity
}

// findMark looks for "LOG:  " and its like. The gap is the colon and the spaces after it.
func findMark(text, gap []byte) (m marked) {
	for from, reach := 0, text[:min(len(text), longestPrefix)]; ; {
		at := bytes.Index(reach[from:], gap)
		if at < 0 {
			return m
		}
		from += at
		s, start := severityEnding(text[:from])
		if s != none && (s != Translated || m.severity == none) {
			m = marked{prefix: text[:start], message: text[from+len(gap):], severity: s}
		}
		// An unknown word may be a name in the prefix, with the severity still to come.
		if s != none && s != Translated {
			return m
		}
		from += len(gap)
	}
}
