package text

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	// endOfMeasurement matches a line after which another writer can take over without splitting a measurement.
	endOfMeasurement = regexp.MustCompile(`^\s*(tps ?=|(Execution )?Time: |\(\d+ rows?\)|pgbench \(|starting vacuum|Timing is)`)
	// repeatNumber matches the part of a file's name that only counts runs.
	repeatNumber = regexp.MustCompile(`(?i)(^|[-_./])(?:(?:` + lex.RunWords + `|result)[-_.]?\d+|` +
		`(` + lex.SideWords + `)[-_.]\d+)$|(^|/)\d+$`)
	extension = regexp.MustCompile(`^\.[A-Za-z]+$`)
)

// separateWriters inserts a heading wherever the writer of the lines changes, so
// that the figures of several are not pooled. A writer that printed no result is
// left out. names has each line's writer, from the prefix that was cut off.
//
//	old-1  | tps = 812         container=old-1, then tps = 812
//	db-1   | LOG: checkpoint   left out, with a note
//	new-1  | tps = 840         container=new-1, then tps = 840
//
// It fails if one writer interrupts another in the middle of a measurement.
func (d *Doc) separateWriters(writer string, names []string) error {
	measures, last := map[string]bool{}, map[string]int{}
	for i, name := range names {
		if name == "" {
			continue
		}
		last[name] = i
		if !measures[name] && (writer == fileWriter || holdsResult(d.Lines[i].Text)) {
			measures[name] = true
		}
	}
	if len(last) < 2 {
		return nil
	}
	kept := make([]Line, 0, len(d.Lines))
	previous, heading, noted := -1, "", false
	for i, line := range d.Lines {
		switch name := names[i]; {
		case name == "" || IsBlank(line.Text) && measures[name]:
		case len(measures) > 0 && !measures[name]:
			if !noted {
				d.noteBystander(i, writer, name)
			}
			noted = true
			continue
		case writer != fileWriter && previous >= 0 && names[previous] != name &&
			last[names[previous]] > i && !endOfMeasurement.MatchString(d.Lines[previous].Text):
			return d.At(i, fmt.Errorf("the output of the %ss %q and %q is interleaved; save the log of each in a file of its own",
				writer, names[previous], name))
		default:
			if next := headingFor(writer, name); next != heading && len(measures) != 1 {
				// It takes the number of the line above, for a heading must come before its figures.
				kept = append(kept, Line{Number: line.Number - 1, Text: next, Quote: line.Quote})
				heading = next
			}
			previous = i
		}
		kept = append(kept, line)
	}
	d.Lines = kept
	return nil
}

// holdsResult reports whether the line is a program's own, perhaps behind further prefixes.
func holdsResult(line string) bool {
	if strings.Contains(line, "backend_type") {
		return true
	}
	if !mayBeProgramLine(line) {
		return false
	}
	for _, inner := range prefixes {
		if inner.isProvedBy(line, maxPrefixes-1) {
			return true
		}
	}
	return programLine.MatchString(line)
}

func (d *Doc) noteBystander(i int, writer, name string) {
	d.Note(i, note.OtherWriter.Say("The lines of the %s %.80q, and of any other that printed no known result, were left out.", writer, name))
}

// headingFor writes a writer's name as a key=value line. Files that repeat one run get the same.
//
//	./master-1.txt      file=master
//	./master-2.txt      file=master
//	patched/run3.log    file=patched
func headingFor(writer, name string) string {
	if writer == fileWriter {
		if ext := path.Ext(name); extension.MatchString(ext) {
			name = strings.TrimSuffix(name, ext)
		}
		name = repeatNumber.ReplaceAllString(strings.TrimPrefix(name, "./"), "$1$2")
		name = cmp.Or(strings.TrimRight(name, "-_./"), "run")
	}
	if strings.ContainsAny(name, " ,;)]=") {
		name = `"` + name + `"`
	}
	return writer + "=" + name
}
