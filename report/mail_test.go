package report_test

import (
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report"
)

func mailed(t *testing.T, result *compare.Result, options report.Options) (*mail.Message, string) {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, "eml", result, options); err != nil {
		t.Fatal(err)
	}
	message, err := mail.ReadMessage(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	return message, out.String()
}

// leaves decodes a body's parts, depth first.
func leaves(t *testing.T, contentType, encoding string, body io.Reader) []string {
	t.Helper()
	kind, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(kind, "multipart/") {
		if encoding == "base64" {
			body = base64.NewDecoder(base64.StdEncoding, body)
		}
		content, err := io.ReadAll(body)
		if err != nil {
			t.Fatal(err)
		}
		return []string{strings.ReplaceAll(string(content), "\r\n", "\n")}
	}
	var all []string
	for parts := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		all = append(all, leaves(t, part.Header.Get("Content-Type"), part.Header.Get("Content-Transfer-Encoding"), part)...)
	}
}

func TestAMailReadsBackWhole(t *testing.T) {
	result := resultWith(t, "патч")
	message, raw := mailed(t, result, report.Options{MailFrom: "Zoë <z@example.org>", MailTo: []string{"a@example.org, b@example.org"}})
	parts := leaves(t, message.Header.Get("Content-Type"), "", message.Body)
	if len(parts) != 3 {
		t.Fatalf("%d parts", len(parts))
	}
	for i, format := range []string{"text", "mail-html", "html"} {
		if parts[i] != written(t, format, result) {
			t.Errorf("part %d is not the format %s", i+1, format)
		}
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if to, _ := message.Header.AddressList("To"); err != nil || subject != result.Answer.Text || len(to) != 2 {
		t.Errorf("subject %q (%v), to %v", subject, err, to)
	}
	for line := range strings.SplitSeq(raw, "\r\n") {
		if len(line) > 100 || strings.ContainsFunc(line, func(r rune) bool { return r > '~' || r == '\n' }) {
			t.Fatalf("a line that a mail server may mangle: %q", line)
		}
	}
}

func TestALineBreakCannotAddAHeader(t *testing.T) {
	for _, attempt := range []string{"x\r\nBcc: c@example.org", "x\nBcc: c@example.org", "=?utf-8?q?x=0ABcc:_c?="} {
		for _, options := range []report.Options{{}, {MailSubject: attempt}} {
			message, _ := mailed(t, resultWith(t, attempt), options)
			subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
			if len(message.Header) != 4 || strings.ContainsAny(subject, "\r\n") {
				t.Errorf("%q gives %q", attempt, message.Header)
			}
		}
		if report.Write(io.Discard, "eml", resultWith(t, "patch"), report.Options{MailTo: []string{"a@example.org" + attempt}}) == nil {
			t.Errorf("%q passed for part of an address", attempt)
		}
	}
}

func TestTheMailBodyKeepsToWhatClientsShow(t *testing.T) {
	dropped := regexp.MustCompile(`(?i)<(script|svg|style|img|link|div)|data:|var\(|flex|grid|class=`)
	for name, result := range map[string]*compare.Result{
		"small": resultWith(t, "<script>"),
		"large": checked(t, manyBenchmarks(3000, strings.Repeat("долгий ", 30))),
	} {
		body := written(t, "mail-html", result)
		_, raw := mailed(t, result, report.Options{})
		encoded := strings.Index(raw, "--=_pgverdict_alternative--") - strings.Index(raw, "Content-Type: text/html")
		if found := dropped.FindString(body); found != "" || encoded > 80_000 || !strings.Contains(body, `%" bgcolor=`) {
			t.Errorf("%s: %d bytes encoded, with %q; or it has no bars", name, encoded, found)
		}
	}
}
