package assemble

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// File is all that the readers found in one file.
type File struct {
	paths.File
	Source string
	// Blocks are in the order of their lines.
	Blocks []Block
	Notes  []measure.Note
	// Skipped is the reason why the file is not used, if there is one.
	Skipped string

	// Stored is set for a result that pgverdict wrote, which has no Blocks.
	Stored *Stored

	log *logFile
	// errorLines are those of a file that holds nothing but psql's errors.
	errorLines []int
	headings   headings
	digest     [sha256.Size]byte
	// run is what the file's loose measurements and its companions belong to.
	run    *measure.Run
	leader *File
	// prose says that a person wrote the file, and picked that the user chose one block of it.
	prose, picked bool
}

// Block is a block with its format's name.
type Block struct {
	block.Block
	Format string

	number int
	part   prose.Part
	// partOf is the invocation in another file that the block belongs to, if that is known.
	partOf *measure.Run
}

// TakeText keeps what is needed of a text once the readers are done with it.
func (f *File) TakeText(doc *text.Doc) {
	if len(f.Blocks) > 0 {
		f.takeOutline(doc)
	}
	f.Notes = append(f.Notes, doc.Notes...)
	if len(f.Blocks) == 0 {
		f.Skipped, f.errorLines = "no measurement was found in it", psql.ErrorLines(doc)
		if len(doc.Notes) > 0 {
			note := doc.Notes[0]
			f.Skipped += fmt.Sprintf(" (line %d: %s)", note.Line, strings.TrimSuffix(note.Message, "."))
		}
		return
	}
	hash := sha256.New()
	for _, line := range doc.Lines {
		_, _ = fmt.Fprintln(hash, line.Text) // a hash never fails
	}
	hash.Sum(f.digest[:0])
	for i := range f.Blocks {
		f.Blocks[i].number = i + 1
	}
	f.headings = findHeadings(doc, f.Blocks, f.prose)
}

// KeepBlock drops all blocks but the one of that number, and their notes.
func (f *File) KeepBlock(number int) error {
	if number < 1 || number > len(f.Blocks) {
		return fmt.Errorf("%s#%d: the file has %s; pgverdict inspect lists them", f.Source, number, unit.Plural(len(f.Blocks), "block"))
	}
	kept := f.Blocks[number-1]
	f.Notes = slices.DeleteFunc(f.Notes, func(note measure.Note) bool {
		return note.Code == "unpaired" || note.Code != "filtered-runs" && note.Line != 0 && (note.Line < kept.FirstLine || note.Line > kept.LastLine)
	})
	kept.part.Repeats = 0
	f.Blocks, f.picked = []Block{kept}, true
	return nil
}

// Measures reports whether the file holds more than settings.
func (f *File) Measures() bool {
	return f.Stored != nil || f.Skipped == "" && slices.ContainsFunc(f.Blocks, func(b Block) bool { return len(b.Settings) == 0 })
}

// classify tells layout what part the file plays.
func (f *File) classify() {
	f.Kind = paths.Results
	runs := 0
	var results, snapshots, progress, settings bool
	for _, b := range f.Blocks {
		results = results || slices.ContainsFunc(b.Samples, counts)
		snapshots = snapshots || len(b.Snapshots) > 0
		f.Cumulative = f.Cumulative || slices.ContainsFunc(b.Snapshots, func(s block.Snapshot) bool { return !s.Whole })
		settings = settings || len(b.Settings) > 0
		f.OwnVariants = f.OwnVariants || len(b.part.Variants) > 0
		if b.Run != nil {
			runs++
			// Only a summary has labels; without one, this is a run's standard error.
			results, progress = results || len(b.Labels) > 1, true
		}
	}
	switch {
	case f.log != nil:
		f.Kind = paths.Logs
	case results:
		f.OneRun = runs == 1
	case snapshots:
		f.Kind = paths.Snapshots
	case progress:
		f.Kind = paths.Progress
	case settings:
		f.Kind = paths.Settings
	}
}

func counts(sample block.Sample) bool { return sample.Role != measure.Setup }
