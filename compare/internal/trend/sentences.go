package trend

import (
	"fmt"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

func (p Point) name() string { return phrase.PointName(p.at, p.Commits()) }

func (p Point) nameAndCommits() string { return phrase.PointAndCommits(p.at, p.Commits()) }

func (h *History) name() string { return phrase.Subject(h.Metric.Name, h.Case) }

func (h *History) span() string {
	return fmt.Sprintf("%s from %s to %s", unit.Plural(h.Points.Len(), "point"), h.Points.Get(0).name(), h.last().name())
}

// move writes "3.0% slower".
func (h *History) move(from, to float64) string {
	return phrase.Move(h.Metric, h.Better, judge.ToPercent(h.step(from, to)))
}

// shareMove writes "rose from 0% to 4.1%".
func shareMove(from, to float64) string {
	way := "rose"
	if to < from {
		way = "fell"
	}
	return fmt.Sprintf("%s from %s to %s", way, unit.Share(from/100), unit.Share(to/100))
}

func (n news) headline() string {
	h := n.history
	switch {
	case n.change == nil && h.Newest.Failed:
		return h.newestInWords() + "."
	case n.change == nil:
		return "The newest result stands out from its stretch: " + h.newestInWords() + "."
	case len(n.changes) == 1:
		return n.changeInWords() + "."
	}
	first, last := h.Points.Get(0).Level, h.last().Level
	var now string
	switch {
	case h.netVerdict() == judge.NoChange:
		now = "back at its first level"
	case h.isShare():
		now = fmt.Sprintf("%s, against %s at first", unit.Share(last/100), unit.Share(first/100))
	default:
		now = h.move(first, last) + " than at first"
	}
	return fmt.Sprintf("%s. After %d changes, the last at %s, it is %s.", n.changeInWords(), len(n.changes), h.Points.Get(n.changes[len(n.changes)-1].Point).name(), now)
}

// changeInWords writes "tps became 7.9% slower between 2026-02-06 and 2026-02-07".
func (n news) changeInWords() string {
	h := n.history
	before, after := h.Points.Get(n.change.Point-1), h.Points.Get(n.change.Point)
	move := "became " + h.move(before.Level, after.Level)
	if h.isShare() {
		move = shareMove(before.Level, after.Level)
	}
	return fmt.Sprintf("%s %s between %s and %s", h.name(), move, before.nameAndCommits(), after.nameAndCommits())
}

// circumstances are the sentences that go with a headline.
func (n news) circumstances() []string {
	var sentences []string
	if n.change != nil && len(n.change.Also) > 0 {
		sentences = append(sentences, "What else changed there: "+phrase.Listed(n.change.Also, 4)+".")
	}
	if n.urgency == acceptedLoss {
		sentences = append(sentences, "A rule accepts this: "+n.history.acceptance.Accept+".")
	}
	return sentences
}

// firstOut is the first of the newest points that stand out in a row.
func (h *History) firstOut() Point { return h.Points.Get(h.Points.Len() - h.Newest.InARow) }

// newestInWords writes "tps is 30% slower at 2026-03-01 (4 points in a row, since 2026-02-26)".
func (h *History) newestInWords() string {
	var move string
	switch {
	case h.Newest.Failed:
		move = "has failed: it is 0"
	case h.isShare():
		move = shareMove(h.Newest.usual, h.last().Value)
	default:
		move = "is " + h.move(h.Newest.usual, h.last().Value)
	}
	words := fmt.Sprintf("%s %s at %s", h.name(), move, h.last().name())
	first, lastUsual := h.firstOut(), h.Points.Get(h.Points.Len()-h.Newest.InARow-1)
	var remarks []string
	if h.Newest.InARow > 1 {
		remarks = append(remarks, fmt.Sprintf("%d points in a row, since %s", h.Newest.InARow, first.name()))
	}
	if commits := phrase.CommitRange(lastUsual.Commits(), first.Commits()); commits != "" {
		remarks = append(remarks, commits)
	}
	if len(remarks) > 0 {
		words += " (" + strings.Join(remarks, ", ") + h.laterStep() + ")"
	}
	return words
}

// laterStep says where most of a present loss came, if that was not where the newest points began to stand out.
func (h *History) laterStep() string {
	if h.Newest.Failed {
		return ""
	}
	whole := h.step(h.Newest.usual, h.last().Value)
	for i := h.Points.Len() - h.Newest.InARow + 1; i < h.Points.Len(); i++ {
		if h.step(h.Points.Get(i-1).Value, h.Points.Get(i).Value)/whole > 0.5 && h.step(h.Newest.usual, h.Points.Get(i-1).Value)/whole < 0.5 {
			return strings.TrimSuffix("; most of it came at "+h.Points.Get(i).name()+", "+phrase.CommitRange(h.Points.Get(i-1).Commits(), h.Points.Get(i).Commits()), ", ")
		}
	}
	return ""
}
