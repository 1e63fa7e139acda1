package compose

import (
	"fmt"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// Inspection words how each file of a result was read.
func Inspection(result *compare.Result, options Options) *doc.Document {
	c := newComposer(result, options)
	files := doc.Section{ID: "files", Title: "Files", Untitled: true}
	blocks, skipped := 0, 0
	for _, file := range c.Files {
		files.Blocks = append(files.Blocks, doc.Block{Subheading: file.Source})
		if file.Skipped != "" {
			skipped++
			files.Blocks = append(files.Blocks, doc.Block{Paragraph: "Skipped: " + file.Skipped + "."})
			continue
		}
		blocks += len(file.Blocks)
		files.Blocks = append(files.Blocks, doc.Block{List: group.Map(file.Blocks, func(b measure.Block) string {
			return joined("; ", fmt.Sprintf("#%d, %s, %s: %s", b.Number, lineRange(b), b.Format, b.Content), label.Pairs(b.Labels), joinedRun(file, b))
		})})
	}
	c.notes = indexNotes(group.Filter(c.Notes, func(n measure.Note) bool { return !n.Derived && !note.SkippedFile.Is(n) }))
	answer := fmt.Sprintf("Read %s in %s.", unit.Plural(blocks, "block"), unit.Plural(len(c.Files)-skipped, "file"))
	if skipped > 0 {
		answer += fmt.Sprintf(" Skipped %s.", unit.Plural(skipped, "file"))
	}
	return c.document(answer, files, c.noteSection())
}

func lineRange(b measure.Block) string {
	if b.FirstLine == b.LastLine {
		return fmt.Sprintf("line %d", b.FirstLine)
	}
	return fmt.Sprintf("lines %d-%d", b.FirstLine, b.LastLine)
}

// joinedRun names the block's run, if that lies in another file.
func joinedRun(file measure.File, b measure.Block) string {
	if b.Run == "" || b.Run == file.Source || b.Run == fmt.Sprintf("%s:%d", file.Source, b.FirstLine) {
		return ""
	}
	return "part of the run " + b.Run
}

func (c *composer) blockTable() *doc.Table {
	table := &doc.Table{Caption: "The files, block by block", Columns: []doc.Column{{Title: "file"}, {Title: "format"}, {Title: "content"}, {Title: "labels"}}}
	for _, file := range c.Files {
		for _, b := range file.Blocks {
			table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{
				words(file.Source + ", " + lineRange(b)), words(b.Format), words(b.Content), words(label.Pairs(b.Labels)),
			}})
		}
	}
	return table
}
