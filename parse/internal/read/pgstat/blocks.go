package pgstat

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// Blocks accepts and reads each table. Tables with only blank lines between
// them share a block, whose content is described as so many snapshots of name.
func Blocks(doc *text.Doc, tables []*table.Table, name string, read func(*table.Table) ([]block.Snapshot, error)) ([]block.Block, error) {
	var blocks []block.Block
	end := 0
	for _, t := range tables {
		if err := t.Accept(); err != nil {
			return nil, err
		}
		doc.Lines[t.Last].Statistics = true
		if len(t.Rows) == 0 {
			doc.Note(t.First, note.EmptyTable.Say("This table of %s has no rows.", name))
			continue
		}
		snapshots, err := read(t)
		if err != nil {
			return nil, err
		}
		if len(blocks) == 0 || slices.ContainsFunc(doc.Lines[end:t.First], hasText) {
			blocks = append(blocks, block.Block{Kind: block.Snapshots, FirstLine: doc.Lines[t.First].Number})
		}
		block := &blocks[len(blocks)-1]
		block.Snapshots = append(block.Snapshots, snapshots...)
		block.LastLine, end = doc.Lines[t.Last].Number, t.Last+1
		block.Content = unit.Plural(len(block.Snapshots), "snapshot") + " of " + name
	}
	return blocks, nil
}

func hasText(line text.Line) bool { return strings.TrimSpace(line.Text) != "" }
