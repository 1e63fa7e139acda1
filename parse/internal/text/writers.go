package text

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
)

var (
	// pause matches a line after which another writer cannot split a measurement.
	pause = regexp.MustCompile(`^\s*(tps ?=|(Execution )?Time: |\(\d+ rows?\)|pgbench \(|starting vacuum|Timing is)`)
	// repeatNumber matches the part of a file's name that only counts runs.
	repeatNumber = regexp.MustCompile(`(?i)(^|[-_./])(?:(?:` + lex.RunWords + `|result)[-_.]?\d+|` +
		`(` + lex.SideWords + `)[-_.]\d+)$|(^|/)\d+$`)
	extension = regexp.MustCompile(`^\.[A-Za-z]+$`)
)

// keepApart puts a heading such as container=bench-1 wherever the writer of the
// lines changes, so that the figures of several are not pooled. The lines of
// a bystander, such as the server's log beside pgbench's, are left out.
func (d *Doc) keepApart(writer string, names []string) error {
	measures, last := map[string]bool{}, map[string]int{}
	for i, name := range names {
		if name == "" {
			continue
		}
		last[name] = i
		if !measures[name] && (writer == "file" || holdsResult(d.Lines[i].Text)) {
			measures[name] = true
		}
	}
	if len(last) < 2 {
		return nil
	}
	kept, previous, heading, noted := make([]Line, 0, len(d.Lines)), -1, "", false
	for i, line := range d.Lines {
		switch name := names[i]; {
		case name == "" || IsBlank(line.Text) && measures[name]:
		case len(measures) > 0 && !measures[name]:
			if !noted {
				d.noteBystander(i, writer, name)
			}
			noted = true
			continue
		case writer != "file" && previous >= 0 && names[previous] != name && last[names[previous]] > i && !pause.MatchString(d.Lines[previous].Text):
			return d.At(i, fmt.Errorf("the output of the %ss %q and %q is interleaved; save the log of each in a file of its own", writer, names[previous], name))
		default:
			if next := headingFor(writer, name); next != heading && len(measures) != 1 {
				// It takes the number of the line above, for a heading must come before its figures.
				kept, heading = append(kept, Line{Number: line.Number - 1, Text: next, Quote: line.Quote}), next
			}
			previous = i
		}
		kept = append(kept, line)
	}
	d.Lines = kept
	return nil
}

func holdsResult(line string) bool {
	if strings.Contains(line, "backend_type") {
		return true
	}
	if !mayBePrinted(line) {
		return false
	}
	for _, inner := range prefixes {
		if inner.shownBy(line, maxPrefixes-1) {
			return true
		}
	}
	return printed.MatchString(line)
}

func (d *Doc) noteBystander(i int, writer, name string) {
	d.Note(i, note.OtherWriter.Say("The lines of the %s %.80q, and of any other that printed no known result, were left out.", writer, name))
}

// headingFor gives the files that repeat one run the same heading.
func headingFor(writer, name string) string {
	if writer == "file" {
		if ext := path.Ext(name); extension.MatchString(ext) {
			name = strings.TrimSuffix(name, ext)
		}
		name = repeatNumber.ReplaceAllString(strings.TrimPrefix(name, "./"), "$1$2")
		if name = strings.TrimRight(name, "-_./"); name == "" {
			name = "run"
		}
	}
	if strings.ContainsAny(name, " ,;)]=") {
		name = `"` + name + `"`
	}
	return writer + "=" + name
}
