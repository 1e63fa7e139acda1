// Package fold gives all executions of a statement one text, whichever protocol and constants they had.
//
//	UPDATE t SET b=b + -5 WHERE a IN (1,2,3); -- job 7
//	UPDATE t SET b = b + $2 WHERE a IN ($1)
//
// both give "UPDATE t SET b = b + $1 WHERE a IN ($2)".
package fold

import (
	"bytes"
	"hash/fnv"
	"strings"
)

// MaxLength is in bytes. A longer text is cut, and ends in a mark of the whole, so that it stays apart from others.
const MaxLength = 1000

// cacheBytes bounds what a Folder remembers.
const cacheBytes = 2 << 20

// Folder folds statements. The zero value is ready.
type Folder struct {
	// known is keyed by outlines, which spares the lexer all but the first execution of a statement.
	known   map[string]string
	bytes   int
	outline []byte
	printer printer
}

// Fold returns "" for a text without a statement.
func (f *Folder) Fold(sql []byte) string {
	f.outline = appendOutline(f.outline[:0], sql)
	if folded, found := f.known[string(f.outline)]; found {
		return folded
	}
	outline := string(f.outline)
	folded := shorten(f.printer.print(outline))
	const overhead = 64
	if f.bytes += len(outline) + len(folded) + overhead; f.known == nil || f.bytes > cacheBytes {
		f.known, f.bytes = map[string]string{}, len(outline)
	}
	f.known[outline] = folded
	return folded
}

func shorten(text []byte) string {
	if len(text) <= MaxLength {
		return strings.ToValidUTF8(string(text), "\uFFFD")
	}
	hash := fnv.New64a()
	_, _ = hash.Write(text) // a hash never fails
	// Letters, since digits would pass for a constant.
	mark := hash.Sum(nil)
	for i, b := range mark {
		mark[i] = 'a' + b%26
	}
	return strings.ToValidUTF8(string(text[:MaxLength]), "") + " ... (" + string(mark) + ")"
}

// appendOutline empties the plain strings, numbers and comments of a statement. From any other quoting on, it copies the rest.
//
//	SELECT 'abc', 1234 /* job 7 */    SELECT '', 1
func appendOutline(to, sql []byte) []byte {
	done := 0
	for i := 0; i < len(sql); {
		c, start, stand := sql[i], i, ""
		switch i++; {
		case isDigit(c):
			for i < len(sql) && isDigit(sql[i]) {
				i++
			}
			if i == len(sql) || !inName[sql[i]] {
				stand = "1"
			}
		case c == '$' && (i == len(sql) || !isDigit(sql[i])):
			return append(to, sql[done:]...)
		case inName[c]:
			for i < len(sql) && inName[sql[i]] {
				i++
			}
		case c == '\'' && start > 0 && sql[start-1]|0x20 == 'e':
			return append(to, sql[done:]...)
		case c == '\'':
			i, stand = start+quotedLength(sql[start:]), "''"
		case c == '"':
			i = start + quotedLength(sql[start:])
		case c == '-' || c == '/':
			if length := commentLength(sql[start:]); length > 0 {
				i, stand = start+length, " "
			}
		}
		if stand != "" {
			to, done = append(append(to, sql[done:start]...), stand...), i
		}
	}
	return append(to, sql[done:]...)
}

// quotedLength counts both quotes. One that is doubled does not end the text.
func quotedLength(sql []byte) int {
	for i := 1; ; i++ {
		next := bytes.IndexByte(sql[i:], sql[0])
		if next < 0 {
			return len(sql)
		}
		if i += next + 1; i == len(sql) || sql[i] != sql[0] {
			return i
		}
	}
}

// commentLength is 0 if the text starts with no comment. Those in /* */ nest.
func commentLength[Text string | []byte](sql Text) int {
	is := func(at int, a, b byte) bool { return at+1 < len(sql) && sql[at] == a && sql[at+1] == b }
	i := 0
	if is(0, '-', '-') {
		for i < len(sql) && sql[i] != '\n' && sql[i] != '\r' {
			i++
		}
		return i
	}
	for depth := 0; i < len(sql) && (depth > 0 || i == 0 && is(0, '/', '*')); i++ {
		if is(i, '/', '*') {
			depth, i = depth+1, i+1
		} else if is(i, '*', '/') {
			depth, i = depth-1, i+1
		}
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

// inName has the bytes of a name without quotes.
var inName = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || c == '_' || c == '$' || isDigit(byte(c)) || byte(c|0x20)-'a' < 26
	}
	return table
}()
