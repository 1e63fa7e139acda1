package compose

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// noteIndex holds the notes, alike ones folded, and finds those of a series.
type noteIndex struct {
	folded []doc.Note
	// bySeries is keyed by metric and labels, and byPlace by file and line.
	bySeries map[[2]string][]doc.NoteLink
	byPlace  map[measure.Origin][]doc.NoteLink
}

func indexNotes(notes []measure.Note) noteIndex {
	index := noteIndex{bySeries: map[[2]string][]doc.NoteLink{}, byPlace: map[measure.Origin][]doc.NoteLink{}}
	for i, alike := range group.By(notes, func(n measure.Note) [3]string { return [3]string{n.Code, string(n.Severity), n.Advice} }) {
		first := alike[0]
		folded := doc.Note{Number: i + 1, Code: first.Code, Warning: first.Severity == measure.Warning, Advice: first.Advice}
		link := doc.NoteLink{Number: folded.Number, Code: folded.Code}
		for _, n := range alike {
			folded.Cases = append(folded.Cases, doc.NoteCase{Message: n.Message, Source: phrase.Place(n.Origin)})
			if n.Metric != "" {
				key := [2]string{n.Metric, label.Key(n.Labels)}
				index.bySeries[key] = append(index.bySeries[key], link)
			} else if !n.Derived && n.Severity == measure.Warning {
				file := measure.Origin{Source: n.Source}
				index.byPlace[file] = append(index.byPlace[file], link)
			}
		}
		if note.SkippedFile.Is(first) && !folded.Warning && len(alike) > 1 {
			folded.Cases = []doc.NoteCase{inOneLine(alike)}
		}
		index.folded = append(index.folded, folded)
	}
	return index
}

// inOneLine names the files that were skipped without cause for concern.
func inOneLine(skipped []measure.Note) doc.NoteCase {
	names := group.Unique(group.Map(skipped, func(n measure.Note) string { return path.Base(n.Source) }))
	return doc.NoteCase{Message: fmt.Sprintf("%d files were not used: %s. pgverdict inspect says why.", len(skipped), phrase.Listed(names, 5))}
}

// doubts words the first few notes that question the reading.
func (c *composer) doubts() []string {
	const most = 2
	all := group.Filter(c.Notes, note.IsDoubt)
	doubts := group.Map(all[:min(len(all), most)], func(n measure.Note) string { return strings.TrimSpace("In doubt: " + n.Message + " " + n.Advice) })
	if len(all) > most {
		doubts = append(doubts, "The notes have "+unit.Plural(len(all)-most, "more doubt")+".")
	}
	return doubts
}

func (c *composer) pattern() string {
	if c.Pattern == "" {
		return ""
	}
	return "--pattern " + label.ShellWord(c.Pattern)
}

// about returns the notes on some series, and those on the files whose runs they left out.
func (n noteIndex) about(all ...measure.Series) []doc.NoteLink {
	var links []doc.NoteLink
	for _, series := range all {
		if len(n.bySeries) > 0 {
			links = append(links, n.bySeries[[2]string{series.Metric, label.Key(sets.LabelsOf(series))}]...)
		}
		for _, sample := range series.Runs {
			if sample.Excluded != "" {
				links = append(links, n.byPlace[measure.Origin{Source: sample.Source}]...)
			}
		}
	}
	slices.SortFunc(links, func(x, y doc.NoteLink) int { return x.Number - y.Number })
	return slices.Compact(links)
}

func (c *composer) noteSection() doc.Section {
	section := doc.Section{ID: "notes", Title: "Notes"}
	if len(c.notes.folded) > 0 {
		section.Blocks = []doc.Block{{Notes: c.notes.folded}}
	}
	return section
}
