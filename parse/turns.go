package parse

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// readAsPrinted gives a short text that begins as a program's output to that program's reader. If that takes every line without
// a doubt, nothing was added to the text that would have to be undone or explained. Otherwise it changes nothing, and reports false.
func readAsPrinted(file *block.File, doc *text.Doc, formats []format) bool {
	at := slices.IndexFunc(formats, func(f format) bool { return f.opens != nil && len(doc.Lines) > 0 && f.opens(doc.Lines[0].Text) })
	if at < 0 || !doc.IsShortAndPlain() {
		return false
	}
	before, undo := *file, doc.Checkpoint()
	if formats[at].readInto(file, doc) == nil && len(file.Blocks) > 0 && len(doc.Notes) == 0 && !doc.HasFreeLines() {
		return true
	}
	*file = before
	undo()
	return false
}

// takeTurns gives a text to the readers, and returns the blocks of plans without times apart. Most readers find
// nothing in most texts, so it first tries a few that should do, and falls back on all where those leave any doubt.
func takeTurns(file *block.File, doc *text.Doc, formats []format) (untimed []*block.Block, err error) {
	few, suffice := shortlist(*file, doc, formats)
	return tryFirst(few, suffice, file, doc, formats)
}

// tryFirst gives a text to a few readers, unless that is nil, and starts again with all if they do not suffice.
func tryFirst(few []format, suffice func() bool, file *block.File, doc *text.Doc, formats []format) (untimed []*block.Block, err error) {
	if few != nil {
		before, undo := *file, doc.Checkpoint()
		if untimed, err = giveTo(few, file, doc, nil); err == nil && file.Broken == nil && suffice() {
			return untimed, nil
		}
		*file = before
		undo()
	}
	return giveTo(formats, file, doc, nil)
}

// giveTo calls acted, unless that is nil, with the index of each reader that did anything.
func giveTo(formats []format, file *block.File, doc *text.Doc, acted func(int)) (untimed []*block.Block, err error) {
	progress := func() int { return doc.Marked() + len(file.Blocks) + len(untimed) }
	for i := 0; i < len(formats) && doc.HasFreeLines(); i++ {
		before := 0
		if acted != nil {
			before = progress()
		}
		if err := formats[i].readInto(file, doc); err != nil || file.Broken != nil {
			return nil, err
		}
		untimed = append(untimed, group.Filter(file.Blocks, (*block.Block).HasOnlyPlans)...)
		if file.Blocks = slices.DeleteFunc(file.Blocks, (*block.Block).HasOnlyPlans); acted != nil && progress() != before {
			acted(i)
		}
	}
	return untimed, nil
}

// shortlist returns nil, or some readers with the test that they must pass once they have had their turns.
func shortlist(trial block.File, doc *text.Doc, formats []format) (few []format, suffice func() bool) {
	sketch := doc.Sketch
	if sketch == nil {
		return nil, nil
	}
	wanted := make([]bool, len(formats))
	if _, err := giveTo(formats, &trial, sketch.Doc, func(i int) { wanted[i] = true }); err != nil || trial.Broken != nil {
		return nil, nil
	}
	isPrinted := len(trial.Blocks) > 0 || slices.Contains(wanted, true) && sketch.HasAllThatIsLeft()
	return readersLike(formats, wanted, isPrinted), func() bool { return sketch.Foretold(doc) }
}

// readersLike returns those for a text like one on which some acted. What a table is taken
// for depends on its figures too, so its readers are spared only what a program printed.
func readersLike(formats []format, acted []bool, isPrinted bool) (few []format) {
	for i, f := range formats {
		isPrinted = isPrinted && (!acted[i] || !f.weighsFigures && f.writer != byPerson)
	}
	for i, f := range formats {
		if acted[i] || f.weighsFigures && !isPrinted {
			few = append(few, f)
		}
	}
	return few
}
