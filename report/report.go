// Package report writes a compare.Result for people and for programs. The same
// result gives the same bytes.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/compose"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

// Options steer Write. The zero value is ready to use.
type Options struct {
	// Title names the report.
	Title string
	// Command is shown as the way to make the report again.
	Command string
	// Rows and Columns name the factors that the grid of a sweep starts with.
	Rows, Columns string
	// Inspect shows how the files were read, in place of what they say.
	Inspect bool
	// MailFrom, MailTo and MailSubject fill in the headers of the format "eml".
	// The subject is the answer by default.
	MailFrom    string
	MailTo      []string
	MailSubject string
	// MailDate is the Date of an "eml". The zero time leaves that header out.
	MailDate time.Time
	// Full gives text, Markdown and mail every section. Without it they have at most 60 lines.
	Full bool
	// Width is the width of text, 72 columns by default.
	Width int
	// Color adds a terminal's colour codes to text.
	Color bool
}

// Write writes the result in one of the Formats.
func Write(w io.Writer, format string, result *compare.Result, options Options) error {
	for _, name := range []string{options.Rows, options.Columns} {
		if name != "" && (result.Sweep == nil || !slices.Contains(result.Sweep.Factors, name) || options.Rows == options.Columns) {
			return fmt.Errorf("--rows and --cols need two different factors of a sweep, and %q is not one; the factors are: %s",
				name, strings.Join(cmp.Or(result.Sweep, &compare.Sweep{}).Factors, ", "))
		}
	}
	for _, f := range formats() {
		if f.name == format {
			return f.write(w, result, options)
		}
	}
	return fmt.Errorf("there is no format %q; the formats are %s", format, strings.Join(Formats(), ", "))
}

// document words the result for a medium. A brief is short unless the options ask for all.
func document(result *compare.Result, options Options, medium doc.Medium) (d *doc.Document) {
	heading := compose.Options{Title: options.Title, Command: options.Command, Rows: options.Rows, Columns: options.Columns, Brief: medium == doc.Brief}
	switch {
	case options.Inspect:
		d = compose.Inspection(result, heading)
	case medium == doc.Brief && !options.Full:
		d = compose.Short(result, heading, plain.Lines)
	default:
		d = compose.Report(result, heading)
	}
	d.Clean()
	return d
}
