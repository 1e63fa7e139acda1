package compare

import (
	"fmt"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// noteStoredBaselines warns of each baseline that was stored apart from its candidate.
func (a *analysis) noteStoredBaselines(pairs []variantPair) {
	storedIn := map[string]string{}
	for _, file := range a.Files {
		if file.Stored != "" {
			storedIn[file.Labels[label.Variant]] = file.Stored
		}
	}
	a.notePooledHistories()
	noted := map[string]bool{"": true}
	for _, pair := range pairs {
		if stored := storedIn[pair.base.Name]; !noted[stored] && stored != storedIn[pair.candidate.Name] {
			noted[stored] = true
			a.note(measure.Note{Code: "stored-baseline", Severity: measure.Warning, Origin: measure.Origin{Source: stored},
				Message: fmt.Sprintf("The baseline %s is a stored result. Another day or machine shifts all runs alike, which no test can tell from a change: "+
					"with shifts of 1%%, a gate over 200 unchanged benchmarks fails about one time in five, and more runs make that worse.", pair.base.Name),
				Advice: "Confirm a regression by running both builds in turns on one machine, or widen --margin."})
		}
	}
}

// notePooledHistories warns of a stored history that is compared as if its points were repeats.
func (a *analysis) notePooledHistories() {
	dated := group.Filter(a.Files, func(f measure.File) bool { return f.Stored != "" && f.Point != "" })
	for _, files := range group.By(dated, func(f measure.File) string { return f.Stored }) {
		if points := len(group.By(files, func(f measure.File) string { return f.Point })); points > 1 {
			a.note(measure.Note{Code: "stored-history", Severity: measure.Warning, Origin: measure.Origin{Source: files[0].Stored},
				Message: fmt.Sprintf("This is a history of %d points, and all its runs count as repeats, whatever changed between them.", points),
				Advice:  "Compare with one point's result, or follow the history with pgverdict trend."})
		}
	}
}
