package letter

import (
	"mime"
	"net/mail"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func words() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{"a", "patched", " b", " is 3% slower", "é", "e\u0301", "ж", "性", "🐘", "=?", "?=", `"`, `\`, ",", "<", "_"})
	return rapid.Map(rapid.SliceOfN(pieces, 1, 60), func(all []string) string {
		runes := []rune(strings.Join(all, ""))
		return strings.TrimSpace(string(runes[:min(len(runes), 250)]))
	})
}

func TestHeadersFoldAt76AndReadBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subject, name := words().Draw(t, "subject"), strings.ReplaceAll(words().Draw(t, "name"), "=?", "=")
		address := `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(name) + `" <someone.with.a.long.address@lists.example.org>`
		if given, err := mail.ParseAddress(address); err != nil || given.Name != name {
			t.Skip("it is no name as it stands")
		}
		var out strings.Builder
		if err := (Message{From: address, To: []string{address + ", b@example.org", address}, Subject: subject}).Write(&out); err != nil {
			t.Fatal(err)
		}
		head, _, _ := strings.Cut(out.String(), "\r\n\r\n")
		for line := range strings.SplitSeq(head, "\r\n") {
			if strings.Contains(line, "=?") && len(line) > 76 || strings.TrimSpace(line) == "" || strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
				t.Fatalf("the line %q", line)
			}
			for word := range strings.FieldsSeq(line) {
				if text, err := new(mime.WordDecoder).Decode(word); err == nil && (!utf8.ValidString(text) || strings.HasPrefix(text, "\u0301")) {
					t.Fatalf("%q holds part of a character", word)
				}
			}
		}
		message, err := mail.ReadMessage(strings.NewReader(out.String()))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject")); err != nil || got != subject {
			t.Fatalf("the subject is %q, %v", got, err)
		}
		from, _ := message.Header.AddressList("From")
		if to, err := message.Header.AddressList("To"); len(from) != 1 || len(to) != 3 || from[0].Name != name || to[0].Name != name || to[2].Name != name {
			t.Fatalf("from %v to %v, %v", from, to, err)
		}
	})
}
