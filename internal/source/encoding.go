package source

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"golang.org/x/text/encoding/unicode"
)

const utf8BOM = "\xef\xbb\xbf"

// asUTF8 decodes UTF-16 and drops a byte order mark. All else passes untouched.
func asUTF8(content *bufio.Reader, head []byte) io.Reader {
	if bytes.HasPrefix(head, []byte(utf8BOM)) {
		_, _ = content.Discard(len(utf8BOM)) // it is in the buffer
		return content
	}
	if order, found := utf16Order(head); found {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(content)
	}
	return content
}

func utf16Order(head []byte) (order unicode.Endianness, found bool) {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.BigEndian, true
	case bytes.IndexByte(head, 0) < 0:
		return order, false
	}
	little, big := utf16Score(head, binary.LittleEndian), utf16Score(head, binary.BigEndian)
	if big > little {
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, little > 0
}

// utf16Score counts the characters that are ASCII or psql's table borders. It is
// 0 if they are under a quarter, or if there is a control character foreign to text.
func utf16Score(head []byte, order binary.ByteOrder) int {
	score := 0
	for at := 0; at+1 < len(head); at += 2 {
		switch char := order.Uint16(head[at:]); {
		case char < '\a' || char > '\r' && char < ' ' && char != '\x1b':
			return 0
		case char < 0x7f || char >= '─' && char <= '╿':
			score++
		}
	}
	if score < max(2, len(head)/2/4) {
		return 0
	}
	return score
}
