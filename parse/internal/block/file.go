package block

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// File is all that is known of one file.
type File struct {
	Source string
	// Input indexes the call's inputs, and Path is the place inside that one; empty if the file is the input.
	Input int
	Path  string
	// Skipped is the reason why the file is not used, if there is one.
	Skipped string
	// Aside says that it holds runs, which were skipped on purpose.
	Aside bool
	// Failed says that it holds the error of a client, and no result.
	Failed bool
	// Broken is the error that reading it gave, which counts only if it may be a result.
	Broken error
	// Blocks are in the order of their lines.
	Blocks   []*Block
	Notes    []measure.Note
	Headings Headings
	// Stored is set for a result that pgverdict wrote, which has no Blocks.
	Stored *Stored
	// Record is what collect says of the run in whose folder the file lies, or nil.
	Record *runrecord.Record
	// Plain is the same file, read for its plans without times alone. It is nil if there are none.
	Plain *File
	// ErrorLines are those of a file that holds nothing but psql's errors.
	ErrorLines []int
	// Digest is that of the cleaned text, or zero.
	Digest [sha256.Size]byte
	// Prose says that a person wrote the file, and Picked that the user chose its one block.
	Prose, Picked bool
	// PickedVariant is what the text called that block, if anything.
	PickedVariant string
	// LogPrefix and LogProcess are the parts of a log's name: PREFIX.PID[.THREAD].
	LogPrefix, LogProcess string

	Place
	// Excluded is set where a companion shows that the file's run does not count,
	// as run1.err does with an abort.
	Excluded string
	// Run is what the file's companions, and its blocks without a run of their own, belong to.
	Run *measure.Run
}

// Place is what a file's path says about it.
type Place struct {
	// Labels include the variant and the case, where there is one.
	Labels measure.Labels
	// CaseName is what is left of the path, or of the leader's, to name a case.
	CaseName string
	// Leader is the file of results that this one accompanies, or nil.
	Leader *File
	// Group is equal for files that continue each other, such as a pair of snapshots.
	Group string
	Side  Side
	Date  string
	// Point is the date or the build in a history, and Commit the hash that stands beside it.
	Point, Commit string
	// Order sorts repeats, by label.Compare.
	Order string
	// Unmatched says that a pattern was given and does not fit the file.
	Unmatched bool
}

// Side tells the two snapshots of a pair apart.
type Side int

// The sides, in order.
const (
	Before Side = iota - 1
	Unpaired
	After
)

// Stored is a result that pgverdict wrote, without what its analysis derived.
type Stored struct {
	measure.Set
	// History says that it holds a whole trend.
	History bool
	// Picked is the variant that the user chose, if any.
	Picked string
	// Sources are the raw files that it used. Their cases depend on the files that it now stands among.
	Sources []Source
	// Err is set if the file cannot be used.
	Err error
}

// Source is a raw file as a stored result remembers it.
type Source struct {
	measure.File
	Kind Kind
}

// Kind is the lowest of its blocks' kinds: a file with results and settings holds
// Results. So does a file of mere preparation, and a stored one.
func (f *File) Kind() Kind {
	kind := Preparation
	for _, b := range f.Blocks {
		kind = min(kind, b.Kind)
	}
	if kind == Preparation {
		return Results
	}
	return kind
}

// SetAside skips a file whose runs are not to be counted.
func (f *File) SetAside(reason string) { f.Skipped, f.Aside = reason, true }

// Has reports whether any block passes the test.
func (f *File) Has(test func(*Block) bool) bool { return slices.ContainsFunc(f.Blocks, test) }

// Measures reports whether the file holds more than settings and witnesses.
func (f *File) Measures() bool { return f.Skipped == "" && f.Kind() < Settings }

// Watches reports whether the file holds a log, wait samples or a monitor's output.
func (f *File) Watches() bool { return f.Has(func(b *Block) bool { return b.Watch != nil }) }

// Len counts the samples of all its blocks.
func (f *File) Len() (count int) {
	for _, b := range f.Blocks {
		count += b.Samples.Len()
	}
	return count
}

// All yields them.
func (f *File) All(yield func(Sample) bool) {
	for _, b := range f.Blocks {
		for s := range b.Samples.All {
			if !yield(s) {
				return
			}
		}
	}
}

// IsOneRun reports whether the file holds the results of exactly one invocation.
func (f *File) IsOneRun() bool {
	return f.Kind() == Results && group.Count(f.Blocks, func(b *Block) bool { return b.Run != nil }) == 1
}

// RunOf is the run that one of the file's blocks belongs to.
func (f *File) RunOf(b *Block) *measure.Run { return cmp.Or(b.Run, b.PartOf, f.Run) }

// LabelsAt joins the labels of some content with those of its headings and the file's path.
func (f *File) LabelsAt(line int, content ...measure.Labels) measure.Labels {
	return label.Nest(content, label.Only(f.Headings.At(line), f.Headings.Labelling...), f.Labels)
}

// Pick drops all blocks but the one of that number, as "post.txt#3" asks.
func (f *File) Pick(number int) error {
	if number < 1 || number > len(f.Blocks) {
		return fmt.Errorf("%s#%d: the file has %s; pgverdict inspect lists them", f.Source, number, unit.Plural(len(f.Blocks), "block"))
	}
	b := f.Blocks[number-1]
	f.Blocks, f.Picked, b.Part.Repeats = []*Block{b}, true, 0
	if !b.Compares { // it is taken out of its section
		if len(b.Part.Variants) > 0 {
			f.PickedVariant = b.Part.Variants[0].Name
		}
		b.Part = Part{}
	}
	return nil
}

// Uses reports whether a note of the file is about a part that counts: not about
// a block that Pick dropped, or one that only quotes another.
func (f *File) Uses(n measure.Note) bool {
	if f.Picked {
		return note.HoldsFor(n, f.Blocks[0].FirstLine, f.Blocks[0].LastLine)
	}
	at, _ := slices.BinarySearchFunc(f.Blocks, n.Line, func(b *Block, line int) int { return b.LastLine - line })
	return at == len(f.Blocks) || n.Line < f.Blocks[at].FirstLine || !f.Blocks[at].Part.CountedElsewhere
}
