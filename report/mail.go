package report

import (
	"bytes"
	"cmp"
	"io"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/letter"
	"github.com/pgverdict/pgverdict/report/internal/page"
)

func writeMailHTML(w io.Writer, result *compare.Result, options Options) error {
	_, err := io.WriteString(w, letter.Body(document(result, options, doc.Brief)))
	return err
}

func writeEML(w io.Writer, result *compare.Result, options Options) error {
	d, err := summarized(result, options)
	if err != nil {
		return err
	}
	var full bytes.Buffer
	if err := page.Write(&full, d); err != nil {
		return err
	}
	subject := d.Answer
	if len(d.Doubts) > 0 {
		subject = "In doubt: " + subject
	}
	return letter.Message{
		From: options.MailFrom, To: options.MailTo, Subject: cmp.Or(options.MailSubject, subject), Date: options.MailDate,
		Text: d.Summary, HTML: letter.Body(document(result, options, doc.Brief)), Page: full.Bytes(),
	}.Write(w)
}
