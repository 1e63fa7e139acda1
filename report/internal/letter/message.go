package letter

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net/mail"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
)

// Neither encoding ever writes "=_", so these cannot occur in a part.
const (
	outerBoundary = "=_pgverdict_mixed"
	innerBoundary = "=_pgverdict_alternative"
)

// Message is a mail with a text part, an HTML part and a page attached. It has
// no date or ID, which the program that sends it adds.
type Message struct {
	From       string
	To         []string
	Subject    string
	Text, HTML string
	Page       []byte
}

// Write writes the message as an .eml file.
func (m Message) Write(w io.Writer) error {
	var out bytes.Buffer
	for _, field := range []struct {
		name      string
		addresses []string
	}{{"From", []string{m.From}}, {"To", m.To}} {
		line, err := addressLine(field.name, field.addresses)
		if err != nil {
			return err
		}
		out.WriteString(line)
	}
	// X-Unsent makes Outlook and Thunderbird open the file as a draft.
	fmt.Fprintf(&out, "%sX-Unsent: 1\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=%q\r\n\r\n", subjectLine(m.Subject), outerBoundary)
	fmt.Fprintf(&out, "--%s\r\nContent-Type: multipart/alternative; boundary=%q\r\n\r\n", outerBoundary, innerBoundary)
	for _, part := range [][2]string{{"plain", m.Text}, {"html", m.HTML}} {
		fmt.Fprintf(&out, "--%s\r\nContent-Type: text/%s; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n%s\r\n",
			innerBoundary, part[0], quoted(part[1]))
	}
	fmt.Fprintf(&out, "--%s--\r\n\r\n--%s\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n"+
		"Content-Disposition: attachment; filename=\"report.html\"\r\n\r\n", innerBoundary, outerBoundary)
	for line := range slices.Chunk(m.Page, 57) { // which makes 76 characters
		out.WriteString(base64.StdEncoding.EncodeToString(line) + "\r\n")
	}
	fmt.Fprintf(&out, "--%s--\r\n", outerBoundary)
	_, err := w.Write(out.Bytes())
	return err
}

func addressLine(name string, lists []string) (string, error) {
	var written []string
	for _, list := range lists {
		if list == "" {
			continue
		}
		addresses, err := mail.ParseAddressList(list)
		if err != nil || label.Printable(list) != list {
			return "", fmt.Errorf("--mail-%s %q is not an address; write one such as 'Name <name@example.org>'", strings.ToLower(name), list)
		}
		for _, address := range addresses {
			written = append(written, address.String())
		}
	}
	if len(written) == 0 {
		return "", nil
	}
	return name + ": " + strings.Join(written, ",\r\n ") + "\r\n", nil
}

// subjectLine folds the subject, in which a line break has become a space.
func subjectLine(subject string) string {
	const longest = 250
	subject = strings.Join(strings.Fields(label.Printable(subject)), " ")
	if runes := []rune(subject); len(runes) > longest {
		subject = string(runes[:longest-3]) + "..."
	}
	encoded := mime.QEncoding.Encode("utf-8", subject)
	if encoded == subject && strings.Contains(subject, "=?") { // a client would decode it, line breaks and all
		var words []string
		for piece := range slices.Chunk([]byte(subject), 39) {
			words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString(piece)+"?=")
		}
		encoded = strings.Join(words, " ")
	}
	out, column := "Subject:", len("Subject:")
	for word := range strings.FieldsSeq(encoded) {
		if column+1+len(word) > 76 && out != "Subject:" {
			out, column = out+"\r\n", 0
		}
		out, column = out+" "+word, column+1+len(word)
	}
	return out + "\r\n"
}

// quoted also encodes a full stop at the start of a line, where sendmail could take it for the end.
func quoted(text string) string {
	var out strings.Builder
	encoder := quotedprintable.NewWriter(&out)
	_, _ = io.WriteString(encoder, text) // a Builder never fails
	_ = encoder.Close()
	return strings.ReplaceAll(out.String(), "\r\n.\r\n", "\r\n=2E\r\n")
}
