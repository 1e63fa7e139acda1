package cli

import (
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func (f *flags) addMail(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.report.MailFrom, "mail-from", "", "the sender's `ADDRESS`, for .eml; a mail client needs it")
	set.Var(dateFlag{&f.report.MailDate, time.Now}, "mail-date", "the date, for .eml: now, or as in RFC 5322 or ISO 8601; a mail client needs it")
	set.StringArrayVar(&f.report.MailTo, "mail-to", nil, "a recipient's `ADDRESS`, for .eml (repeatable)")
	set.StringVar(&f.report.MailSubject, "mail-subject", "", "the `SUBJECT`, for .eml (default: the verdict)")
}

// mentionMissingHeaders says in one line what an .eml that was written lacks. Neither is made up, so that the same input gives the same bytes.
func (c *call) mentionMissingHeaders(outputs []output) {
	if c.flags.format != "eml" && !slices.ContainsFunc(outputs, func(o output) bool { return o.format == "eml" }) {
		return
	}
	var headers, remedies []string
	if c.flags.report.MailDate.IsZero() {
		headers, remedies = append(headers, "Date"), append(remedies, "--mail-date now")
	}
	if c.flags.report.MailFrom == "" {
		headers, remedies = append(headers, "From"), append(remedies, "--mail-from ADDRESS")
	}
	if len(headers) > 0 {
		c.complain(fmt.Errorf("the .eml has no %s, which a mail client needs; add %s", strings.Join(headers, " or "), strings.Join(remedies, " ")))
	}
}

type dateFlag struct {
	date *time.Time
	now  func() time.Time
}

func (dateFlag) Type() string   { return "DATE" }
func (dateFlag) String() string { return "" }

func (d dateFlag) Set(text string) error {
	if text = strings.TrimSpace(text); strings.EqualFold(text, "now") {
		*d.date = d.now()
		return nil
	}
	date, known := isoDate(text)
	if !known {
		date, known = mailDate(text)
	}
	if !known || date.Year() < 1900 { // the first that RFC 5322 allows
		return errors.New("write now, or a date such as 2026-03-02T10:00:00+01:00 or 'Mon, 2 Mar 2026 10:00:00 +0100'")
	}
	*d.date = date
	return nil
}

// isoDate takes a time without a zone for UTC, so that the machine's own does not change the bytes.
func isoDate(text string) (time.Time, bool) {
	for _, day := range []string{"2006-01-02", "20060102"} {
		for _, clock := range []string{"", "T15:04:05", "T15:04", " 15:04:05", " 15:04", "T150405", "T1504"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
				if date, err := time.ParseInLocation(day+clock+zone, text, time.UTC); err == nil {
					return date, true
				}
			}
		}
	}
	return time.Time{}, false
}

// mailDate knows the zones that RFC 5322 names. Go would take any other name for UTC, or for the machine's zone.
func mailDate(text string) (time.Time, bool) {
	offsets := map[string]string{
		"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500",
		"MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	}
	text, _, _ = strings.Cut(text, "(")
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return time.Time{}, false
	}
	zone := &fields[len(fields)-1]
	if offset, named := offsets[*zone]; named {
		*zone = offset
	}
	date, err := mail.ParseDate(strings.Join(fields, " "))
	return date, err == nil && strings.ContainsAny((*zone)[:1], "+-")
}
