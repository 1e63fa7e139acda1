package compose

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// shortNotes has a line or two for some kinds of notes, and the first note of each other kind.
type shortNotes struct {
	told   []string
	untold []measure.Note
}

// shortNotes words so many kinds of warnings, the gravest first, and the files that were skipped. details are those that are shown.
func (c *composer) shortNotes(most int, details []string) (s shortNotes) {
	gravity := func(n measure.Note) int {
		return slices.Index([]bool{note.StopsGate(n), n.Severity == measure.Warning, true}, true)
	}
	kinds := group.Map(group.By(c.Notes, kindOf), c.gravest)
	slices.SortStableFunc(kinds, func(x, y measure.Note) int { return gravity(x) - gravity(y) })
	for _, n := range group.Filter(kinds, func(n measure.Note) bool { return !c.isAboveTheTable(n, details) }) {
		switch isWarning := n.Severity == measure.Warning; {
		case note.SkippedFile.Is(n):
		case isWarning && len(s.told) < most:
			s.told = append(s.told, c.noteInBrief(n))
		default:
			s.untold = append(s.untold, n)
		}
	}
	if skipped := group.Filter(c.Notes, note.SkippedFile.Is); len(skipped) > 0 {
		s.told = append(s.told, skippedInALine(skipped))
	}
	return s
}

// gravest picks the note whose series has its runs furthest apart, or else the first.
func (c *composer) gravest(same []measure.Note) measure.Note {
	if len(same) == 1 || same[0].Metric == "" {
		return same[0]
	}
	spread := func(n measure.Note) float64 { return c.spreads()[[2]string{n.Metric, label.Key(n.Labels)}] }
	return group.HeaviestFirst(same, spread)[0]
}

// spreadsOfRuns has the ratio of the largest run to the smallest, by the metric and the labels of each primary series.
func (c *composer) spreadsOfRuns() map[[2]string]float64 {
	spreads := map[[2]string]float64{}
	for _, d := range c.Descriptions {
		if series := c.Series[d.Series]; d.Min > 0 && series.Role == measure.Primary {
			spreads[[2]string{series.Metric, label.Key(sets.LabelsOf(series))}] = d.Max / d.Min
		}
	}
	return spreads
}

// isAboveTheTable reports a kind of note that stands among the doubts, or that the answer words.
func (c *composer) isAboveTheTable(n measure.Note, details []string) bool {
	first := sentencesOf(n.Message)[0]
	return note.IsDoubt(n) || note.Stall.Is(n) && len(c.Stalls) > 0 && len(details) == len(c.mainDetails()) ||
		len(c.alike(n)) == 1 && (first == c.Answer.Text || slices.Contains(details, first))
}

func kindOf(n measure.Note) [2]string { return [2]string{n.Code, string(n.Severity)} }

func (c *composer) alike(first measure.Note) []measure.Note {
	return group.Filter(c.Notes, func(n measure.Note) bool { return kindOf(n) == kindOf(first) })
}

// telling returns the notes with one more of them in words.
func (s shortNotes) telling(n measure.Note, words string) shortNotes {
	return shortNotes{
		told:   slices.Concat(s.told, []string{words}),
		untold: group.Filter(s.untold, func(other measure.Note) bool { return kindOf(other) != kindOf(n) }),
	}
}

func (s shortNotes) blocks() []doc.Block {
	items := slices.Clone(s.told)
	for _, same := range group.By(s.untold, func(n measure.Note) measure.Severity { return n.Severity }) {
		opening := "Also noted: "
		if same[0].Severity == measure.Warning {
			opening = "More warnings: "
		} else if len(items) == 0 {
			opening = "Noted: "
		}
		items = append(items, opening+phrase.Listed(group.Map(same, func(n measure.Note) string { return n.Code }), 8)+".")
	}
	if len(items) == 0 {
		return nil
	}
	return []doc.Block{{List: items}}
}

// skippedInALine names as many of the files as fit, those that look like results if there are any.
func skippedInALine(skipped []measure.Note) string {
	const oneLine = 70
	opening := unit.Plural(len(skipped), "file") + " not used"
	if suspicious := group.Filter(skipped, func(n measure.Note) bool { return n.Severity == measure.Warning }); len(suspicious) > 0 {
		opening, skipped = fmt.Sprintf("warning: %s; %d may hold results", opening, len(suspicious)), suspicious
	}
	names := group.Unique(group.Map(skipped, func(n measure.Note) string { return path.Base(n.Source) }))
	for n := min(len(names), 5); n > 0; n-- {
		if line := opening + ": " + strings.Join(names[:n], ", ") + phrase.Agree(1+len(names)-n, ".", ", ..."); utf8.RuneCountInString(line) <= oneLine {
			return line
		}
	}
	return doc.ClipTo(opening+": "+strings.Join(names[:min(len(names), 2)], ", "), oneLine)
}
