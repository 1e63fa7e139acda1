package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/memory"
	"github.com/pgverdict/pgverdict/internal/scratch"
)

// Boundary is the text of the line that stands between two messages. It is claimed.
const Boundary = "\f"

// Read splits text into clean lines: those that a program printed, without
// what terminals, log collectors, mail and Markdown have added since.
func Read(source string, r io.Reader) (*Doc, error) {
	saved, err := Load(source, r)
	if err != nil {
		return nil, err
	}
	doc := saved.Split(nil)
	if err := doc.Restore(); err != nil {
		return nil, err
	}
	return doc, nil
}

// Load is the part of Read that needs the reader.
func Load(source string, r io.Reader) (*Saved, error) {
	const mostHeld = 96 << 20
	saved := &Saved{source: source, waiting: scratch.Queue{MostHeld: mostHeld}}
	defer saved.waiting.Close()
	if err := saved.readFrom(r); err != nil {
		return nil, err
	}
	if err := saved.refuseLongTable(); err != nil {
		return nil, err
	}
	memory.Hold(saved.size)
	if saved.chunks = slices.Collect(saved.waiting.All); saved.waiting.Err != nil {
		return nil, fmt.Errorf("%s: %w", source, saved.waiting.Err)
	}
	return saved, nil
}

// Split makes lines, and cleans their characters. If the text was decoded from a file, such as a mail, its line i, from 0, stands there on line numbers[i].
func (s *Saved) Split(numbers []int) *Doc {
	doc := &Doc{Source: s.source, Lines: make([]Line, 0, s.lines), CutShort: s.cutShort}
	count := 0
	for _, chunk := range s.chunks {
		for raw := range strings.SplitSeq(chunk, string(s.lineEnd)) {
			number := count + 1
			if len(numbers) > 0 {
				number = numbers[min(count, len(numbers)-1)]
			}
			doc.addLine(number, raw)
			count++
		}
	}
	return doc
}

// Restore undoes what was done to whole lines since they were printed, and draws the sketch.
func (d *Doc) Restore() error {
	if d.Sketch = d.draw(); d.Sketch != nil && d.Sketch.isAsPrinted() {
		return nil
	}
	if err := d.restore(); err != nil {
		return err
	}
	d.Sketch = d.draw()
	return nil
}

// IsShortAndPlain reports a text that is too short for a sketch, and has no quote marks or Markdown.
func (d *Doc) IsShortAndPlain() bool {
	return len(d.Lines) < shortestSketched && !slices.ContainsFunc(d.Lines, func(line Line) bool {
		depth, _ := cutQuote(line.Text, 1)
		return depth > 0 || line.Claimed || showsMarkdown(line.Text) || withoutMarkdown(line.Text) != line.Text
	})
}

func (d *Doc) restore() error {
	d.stripQuotes()
	if err := d.stripPrefixes(); err != nil {
		return err
	}
	d.stripMarkdown()
	d.rejoinLines()
	d.rejoinTables()
	return nil
}

// addLine cleans and appends a line. As on a terminal, a carriage return erases
// what came before it, unless that is a measurement or a collector's prefix.
//
//	loading 40%\rloading 100%    loading 100%
//	tps = 812\rdone              two lines: tps = 812, done
//	10:05:01 \rtps = 812         10:05:01 tps = 812
func (d *Doc) addLine(number int, raw string) {
	if raw = strings.TrimRight(raw, "\r"); isPlainASCII(raw) {
		d.Lines = append(d.Lines, Line{Number: number, Text: raw})
		return
	}
	line := strings.TrimRight(cleanCharacters(raw), "\r")
	kept := ""
	for {
		before, after, overwritten := strings.Cut(line, "\r")
		if !overwritten {
			break
		}
		if len(d.Lines) < maxLines && mayBeProgramLine(before) && programLine.MatchString(before) {
			d.Lines = append(d.Lines, Line{Number: number, Text: before})
		}
		if kept == "" && isOnlyPrefix(before) {
			kept = before
		}
		line = after
	}
	d.Lines = append(d.Lines, Line{Number: number, Text: kept + line, Claimed: line == Boundary})
}
