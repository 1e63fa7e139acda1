package letter

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"
	"time"
)

// Neither encoding ever writes "=_", so these cannot occur in a part.
const (
	outerBoundary = "=_pgverdict_mixed"
	innerBoundary = "=_pgverdict_alternative"
)

// Message is a mail with a text part, an HTML part and a page attached. It has
// no ID, which the program that sends it adds, and no date if that is zero.
type Message struct {
	From       string
	To         []string
	Subject    string
	Date       time.Time
	Text, HTML string
	Page       []byte
}

// Write writes the message as an .eml file.
func (m Message) Write(w io.Writer) error {
	var out bytes.Buffer
	if !m.Date.IsZero() {
		out.WriteString("Date: " + m.Date.Format(time.RFC1123Z) + "\r\n")
	}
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

// quoted also encodes a full stop at the start of a line, where sendmail could take it for the end.
func quoted(text string) string {
	var out strings.Builder
	encoder := quotedprintable.NewWriter(&out)
	_, _ = io.WriteString(encoder, text) // a Builder never fails
	_ = encoder.Close()
	return strings.ReplaceAll(out.String(), "\r\n.\r\n", "\r\n=2E\r\n")
}
