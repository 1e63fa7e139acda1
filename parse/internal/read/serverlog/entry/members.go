package entry

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// eachMember visits the strings and numbers that have a key in a JSON object, at any depth, and reports
// whether the object is whole. Strings stay escaped. encoding/json takes several times as long, and
// replaces the bytes of a database that is not in UTF-8.
func eachMember(text []byte, visit func(key, value []byte)) (whole bool) {
	if !hasPrefix(text, "{") {
		return false
	}
	var key []byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '{', '[':
			depth, key = depth+1, nil
		case '}', ']':
			if depth--; depth == 0 {
				return isBlank(bytes.TrimPrefix(text[i+1:], []byte(",")))
			}
		case ',', ':', ' ':
		case '"':
			length := stringLength(text[i+1:])
			if length < 0 {
				return false
			}
			content := text[i+1 : i+1+length]
			i += length + 1
			if hasPrefix(text[i+1:], ":") {
				key = content
			} else if key != nil {
				visit(key, content)
				key = nil
			}
		default:
			start := i
			for i+1 < len(text) && (isDigit(text[i+1]) || isLetter(text[i+1])) {
				i++
			}
			if key != nil && isDigit(c) {
				visit(key, text[start:i+1])
			}
			key = nil
		}
	}
	return false
}

// stringLength counts the bytes before the closing quote, and is -1 if there is none.
func stringLength(text []byte) int {
	for from := 0; ; from++ {
		quote := bytes.IndexByte(text[from:], '"')
		if quote < 0 {
			return -1
		}
		from += quote
		backslashes := 0
		for backslashes < from && text[from-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return from
		}
	}
}

// Unescape appends the content of a JSON string, up to its closing quote if it has one.
func Unescape(to, text []byte) []byte {
	if end := stringLength(text); end >= 0 {
		text = text[:end]
	}
	for {
		plain, rest, _ := bytes.Cut(text, []byte(`\`))
		if to = append(to, plain...); len(rest) == 0 {
			return to
		}
		if r, valid := codeUnit(rest); valid {
			text = rest[len("u0000"):]
			if low, paired := codeUnit(bytes.TrimPrefix(text, []byte(`\`))); paired && utf16.IsSurrogate(r) && text[0] == '\\' {
				r, text = utf16.DecodeRune(r, low), text[len(`\u0000`):]
			}
			to = utf8.AppendRune(to, r)
			continue
		}
		c := rest[0]
		if at := strings.IndexByte("ntrbf", c); at >= 0 {
			c = "\n\t\r\b\f"[at]
		}
		to, text = append(to, c), rest[1:]
	}
}

func codeUnit(text []byte) (r rune, valid bool) {
	if len(text) < len("u0000") || text[0] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[1:5]), 16, 16)
	return rune(code), err == nil
}
