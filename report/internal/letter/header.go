package letter

import (
	"encoding/base64"
	"fmt"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/label"
)

// lineLimit is the longest that a line with an encoded word may be (RFC 2047, section 2).
const lineLimit = 76

// header is a field that is folded as it is written.
type header struct {
	done, line string
	// begun is set once the field has a word. Some clients take a fold before that for a space.
	begun bool
}

func (h *header) String() string { return h.done + h.line + "\r\n" }

func (h *header) fold() { h.done, h.line = h.String(), "" }

func (h *header) room() int { return lineLimit - len(h.line) - len(" ") }

func (h *header) addWord(word string) {
	if len(word) > h.room() && h.begun && h.line != "" {
		h.fold()
	}
	h.line, h.begun = h.line+" "+word, true
}

// addEncoded adds text as encoded words that each fill a line. Base64 may stand in a name as in a subject.
func (h *header) addEncoded(text string) {
	const opening, closing = "=?utf-8?b?", "?="
	for text != "" {
		end := cutAt(text, (h.room()-len(opening+closing))/4*3)
		h.addWord(opening + base64.StdEncoding.EncodeToString([]byte(text[:end])) + closing)
		if text = text[end:]; text != "" {
			h.fold()
		}
	}
}

// cutAt returns how many bytes of the text fit the room. It ends between characters, and keeps accents
// with their letter unless that leaves nothing.
func cutAt(text string, room int) int {
	if len(text) <= room {
		return len(text)
	}
	_, anywhere := utf8.DecodeRuneInString(text)
	unmarked := 0
	for i, r := range text {
		if i > room {
			break
		}
		if anywhere = max(anywhere, i); !unicode.IsMark(r) {
			unmarked = i
		}
	}
	if unmarked > 0 {
		return unmarked
	}
	return anywhere
}

// needsEncoding is also true of what looks like an encoded word: a client would decode it, line breaks and all.
func needsEncoding(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' }) || strings.Contains(text, "=?")
}

// subjectLine folds the subject, in which a line break has become a space.
func subjectLine(subject string) string {
	const longest = 250
	subject = strings.Join(strings.Fields(label.Printable(subject)), " ")
	if runes := []rune(subject); len(runes) > longest {
		subject = string(runes[:longest-3]) + "..."
	}
	h := header{line: "Subject:"}
	if needsEncoding(subject) {
		h.addEncoded(subject)
		return h.String()
	}
	for word := range strings.FieldsSeq(subject) {
		h.addWord(word)
	}
	return h.String()
}

// addressLine puts each address on a line of its own. It is empty if there is none.
func addressLine(name string, lists []string) (string, error) {
	var all []*mail.Address
	for _, list := range lists {
		if list == "" {
			continue
		}
		addresses, err := mail.ParseAddressList(list)
		if err != nil || label.Printable(list) != list {
			return "", fmt.Errorf("--mail-%s %q is not an address; write one such as 'Name <name@example.org>'", strings.ToLower(name), list)
		}
		all = append(all, addresses...)
	}
	if len(all) == 0 {
		return "", nil
	}
	h := header{line: name + ":"}
	for i, address := range all {
		if i > 0 {
			h.fold()
		}
		h.addName(label.Printable(address.Name))
		bare := (&mail.Address{Address: address.Address}).String()
		if i < len(all)-1 {
			bare += ","
		}
		h.addWord(bare)
	}
	return h.String(), nil
}

func (h *header) addName(name string) {
	inQuotes := `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(name) + `"`
	switch {
	case name == "":
	case needsEncoding(name) || len(inQuotes) > h.room():
		h.addEncoded(name)
	default:
		h.addWord(inQuotes)
	}
}
