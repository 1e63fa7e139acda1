package assemble

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
)

// Records tells how each file was read. A stored result has none; the files that it was made from stand for it.
func Records(files []*block.File) []measure.File {
	records := slices.Grow([]measure.File(nil), len(files))
	labels := newLabeller()
	for _, file := range files {
		record := measure.File{Source: file.Source, Labels: file.Labels, Skipped: file.Skipped}
		if record.Labels == nil {
			record.Labels = measure.Labels{}
		}
		if file.Skipped == "" {
			record.Name, record.Given, record.Point = file.CaseName, file.Path == "", file.Point
			record.Blocks = group.Map(file.Blocks, func(b *block.Block) measure.Block {
				return measure.Block{Number: b.Number, Format: b.Format, FirstLine: b.FirstLine, LastLine: b.LastLine,
					Content: b.Content, Labels: labels.at(file, b, b.FirstLine, nil), Run: file.RunOf(b).ID}
			})
		}
		if file.Stored == nil || file.Skipped != "" {
			records = group.Append(records, record)
		}
	}
	return records
}

// Notes returns the notes on the files as a whole, and then each file's own.
func Notes(files []*block.File) []measure.Note {
	results := group.Filter(files, func(f *block.File) bool { return f.Skipped == "" && f.Stored == nil && f.Kind() == block.Results })
	notes := append(noteCopies(results), noteMissingRuns(results, files)...)
	for _, file := range files {
		if file.Skipped != "" && file.Plain != nil {
			notes = append(notes, note.OnlyPlans.Say("This file has no times, so only its plans are used.").In(file.Source))
			continue
		}
		if file.Skipped != "" {
			kind := note.SkippedFile
			switch {
			case file.Aside:
				kind = note.SetAside
			case errors.Is(file.Broken, fs.ErrPermission) && !rank.NamesWatcher(file):
				kind = note.Unreadable
			case (len(file.Notes) > 0 || file.Broken != nil) && !rank.NamesMonitor(file):
				kind = note.UnreadFile
			}
			notes = append(notes, kind.Say("This file was not used: %s.", file.Skipped).In(file.Source))
			continue
		}
		for _, n := range group.Filter(file.Notes, file.Uses) {
			if n.Labels == nil {
				n.Labels = label.Only(file.Labels, label.Variant, label.Case)
			}
			notes = append(notes, n)
		}
	}
	return notes
}

// noteCopies warns of a file with the same text and labels as another, which
// would pass for agreement between runs.
func noteCopies(results []*block.File) []measure.Note {
	type identity struct {
		labels uintptr
		digest [sha256.Size]byte
	}
	var notes []measure.Note
	var shared label.Store
	first := make(map[identity]*block.File, len(results))
	for _, file := range results {
		id := identity{label.Place(shared.Share(file.Labels)), file.Digest}
		switch original := first[id]; {
		case len(file.Blocks) == 1 && file.Len() == 1: // one figure can recur by chance
		case file.Has((*block.Block).HasOnlyPlans): // a plan without times should recur
		case file.Digest == [sha256.Size]byte{}: // it was streamed
		case original == nil:
			first[id] = file
		case original.Blocks[0].Number == file.Blocks[0].Number:
			notes = append(notes, note.DuplicateFile.Say("This file has the same content as %s. Both are counted, which makes the runs look steadier than they are.",
				original.Source).In(file.Source))
		}
	}
	return notes
}

var digits = regexp.MustCompile(`\d+`)

// ending is the last field of a name with its extension: "_2.txt" or "/run2.txt".
var ending = regexp.MustCompile(`[-_/][^-_/]*$`)

// noteMissingRuns warns of what a crash leaves behind: an empty run3.txt beside run1.txt and
// run2.txt, or nothing but an error in v2/run1.txt, beside master/run1.txt.
func noteMissingRuns(results, all []*block.File) []measure.Note {
	isOfProgram := func(b *block.Block) bool { return !b.Typed }
	unused := group.Filter(all, func(f *block.File) bool {
		return f.Skipped != "" && !f.Has(isOfProgram) && !f.Unmatched && f.Path != ""
	})
	if len(unused) == 0 {
		return nil
	}
	shapes := func(f *block.File) (whole, end string) {
		shape := digits.ReplaceAllString(f.Source, "0")
		return strconv.Itoa(f.Input) + shape, strconv.Itoa(f.Input) + ending.FindString(shape)
	}
	measured, ends := map[string]bool{}, map[string]bool{}
	for _, file := range results {
		whole, end := shapes(file)
		measured[whole], ends[end] = true, true
	}
	var notes []measure.Note
	for _, file := range unused {
		if whole, end := shapes(file); measured[whole] || file.Failed && ends[end] {
			notes = append(notes, note.MissingRun.Say("This file is named like the runs beside it, but has no result. The run may have crashed.").In(file.Source))
		}
	}
	return notes
}
