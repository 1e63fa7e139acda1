package diagnose

import (
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
)

// storedVariants maps a variant to the stored result that it came through.
type storedVariants map[string]string

func storedResults(files []measure.File) storedVariants {
	storedIn := storedVariants{}
	for _, file := range group.Filter(files, func(f measure.File) bool { return f.Stored != "" }) {
		storedIn[file.Labels[label.Variant]] = file.Stored
	}
	return storedIn
}

// apart returns the baseline's stored result, or "" if it has none or the candidate is in it too.
func (s storedVariants) apart(base, candidate string) string {
	if s[base] == s[candidate] {
		return ""
	}
	return s[base]
}

// Stored warns of a stored history that is compared as if its points were
// repeats, and of each baseline that was stored apart from its candidate, unless the clock shows that they took turns.
func Stored(files []measure.File, comparisons []*judge.Comparison) []measure.Note {
	var notes []measure.Note
	storedIn := storedResults(files)
	for _, same := range group.By(group.Filter(files, func(f measure.File) bool { return f.Stored != "" }), func(f measure.File) string { return f.Stored }) {
		points := map[string]bool{}
		for _, file := range same {
			points[file.Point] = true
		}
		if delete(points, ""); len(points) > 1 {
			notes = append(notes, note.StoredHistory.Say("This is a history of %d points, and all its runs count as repeats, whatever changed between them.", len(points)).In(same[0].Stored))
		}
	}
	noted := map[string]bool{"": true}
	for _, c := range group.Filter(comparisons, func(c *judge.Comparison) bool { return c.Order != turns.InRounds && c.Method != judge.History }) {
		if stored := storedIn.apart(c.Base, c.Candidate); !noted[stored] {
			noted[stored] = true
			notes = append(notes, note.StoredBaseline.Say("The baseline %s is a stored result. Another day or machine shifts all runs alike, "+
				"which no test can tell from a change. Unchanged builds then often fail a gate, and more runs make that worse.", c.Base).In(stored))
		}
	}
	return notes
}
