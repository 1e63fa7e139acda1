package trend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
)

func (h *History) name() string { return phrase.Subject(h.Metric.Name, h.Case) }

func (h *History) move(changePct float64) string {
	return phrase.Move(h.Metric, h.Better, changePct)
}

func (h *History) span() string {
	return fmt.Sprintf("%s from %s to %s", unit.Plural(len(h.Points), "point"), h.Points[0].At, h.Points[len(h.Points)-1].At)
}

// Answer leads with the gravest change, and says whether the newest results stand out.
func (t *Trend) Answer() wording.Answer {
	judged := group.Filter(t.Histories, func(h History) bool { return !h.short() })
	if len(judged) == 0 {
		longest := slices.MaxFunc(t.Histories, func(x, y History) int { return len(x.Points) - len(y.Points) })
		return wording.Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("The history is too short to tell: %s has %s, and finding a change takes %d.",
			longest.name(), unit.Plural(len(longest.Points), "point"), stat.MinHistory)}
	}
	answer := wording.Answer{Verdict: judge.NoChange}
	switch changed := group.By(t.Changes, func(c Change) int { return c.History }); {
	case len(changed) == 0 && len(judged) == 1:
		answer.Text = fmt.Sprintf("No lasting change was found in %s over %s.", judged[0].name(), judged[0].span())
	case len(changed) == 0:
		answer.Text = fmt.Sprintf("No lasting change was found in any of %d histories.", len(judged))
	default:
		answer = t.changesInWords(changed, len(judged))
	}
	current := group.Filter(judged, func(h History) bool { return !h.Ended })
	if len(current) > 0 {
		answer.Details = append(answer.Details, newestInWords(current))
	}
	if ended := group.Filter(judged, func(h History) bool { return h.Ended }); len(ended) > 0 {
		answer.Details = append(answer.Details, "There is no newest result for "+phrase.Listed(group.Map(ended, func(h History) string {
			return h.name() + ", last seen at " + h.Points[len(h.Points)-1].At
		}), 3)+".")
	}
	if answer.Verdict != judge.Regressed && slices.ContainsFunc(current, func(h History) bool { return h.Newest.Verdict == judge.Regressed }) {
		answer.Verdict = judge.Inconclusive
	}
	if short := len(t.Histories) - len(judged); short > 0 {
		answer.Details = append(answer.Details, fmt.Sprintf("%d more %s too short to tell.", short, phrase.Agree(short, "history is", "histories are")))
	}
	return answer
}

// netChange is the log of a history's last level over its first.
func (h *History) netChange() float64 {
	return math.Log(h.Points[len(h.Points)-1].Level) - math.Log(h.Points[0].Level)
}

// changesInWords leads with the gravest change. Its verdict is on where the histories have ended up.
func (t *Trend) changesInWords(changed [][]Change, histories int) wording.Answer {
	gravity := func(v judge.Verdict) int {
		return slices.Index([]judge.Verdict{judge.NoChange, judge.Improved, judge.Inconclusive, judge.Regressed}, v)
	}
	answer := wording.Answer{Verdict: judge.NoChange}
	for _, own := range changed {
		h := &t.Histories[own[0].History]
		if net := h.verdictOn(h.netChange(), t.margin/2); gravity(net) > gravity(answer.Verdict) {
			answer.Verdict = net
		}
	}
	lead := slices.MaxFunc(t.Changes, func(x, y Change) int {
		return cmp.Or(gravity(x.Verdict)-gravity(y.Verdict), cmp.Compare(math.Abs(judge.ToLog(x.ChangePct)), math.Abs(judge.ToLog(y.ChangePct))))
	})
	h := &t.Histories[lead.History]
	answer.Text = fmt.Sprintf("%s became %s between %s and %s.", h.name(), h.move(lead.ChangePct), h.Points[lead.Point-1].At, h.Points[lead.Point].At)
	if len(lead.Also) > 0 {
		answer.Details = append(answer.Details, "What else changed there: "+phrase.Listed(lead.Also, 4)+".")
	}
	if own := group.Filter(t.Changes, func(c Change) bool { return c.History == lead.History }); len(own) > 1 {
		now := "back at its first level"
		if math.Abs(h.netChange()) >= t.margin/2 {
			now = h.move(judge.ToPercent(h.netChange())) + " than at first"
		}
		answer.Text += fmt.Sprintf(" After %d changes, the last at %s, it is %s.", len(own), h.Points[own[len(own)-1].Point].At, now)
	}
	if histories > 1 {
		answer.Details = append(answer.Details, fmt.Sprintf("%d of %d histories changed.", len(changed), histories))
	}
	return answer
}

func newestInWords(judged []History) string {
	out := group.Filter(judged, func(h History) bool { return h.Newest.StandsOut })
	if len(out) == 0 && len(judged) == 1 {
		return fmt.Sprintf("The newest result (%s) does not stand out from its stretch.", judged[0].Points[len(judged[0].Points)-1].At)
	} else if len(out) == 0 {
		return "None of the newest results stands out from its stretch."
	}
	advice := " One point may be chance; run it again."
	if slices.ContainsFunc(out, func(h History) bool { return h.Newest.InARow > 1 }) {
		advice = " A new level takes 5 to 10 points to confirm; set the builds against each other with pgverdict compare."
	}
	return "The newest result stands out from its stretch: " + phrase.Listed(group.Map(out, func(h History) string {
		words := fmt.Sprintf("%s is %s at %s", h.name(), h.move(h.Newest.ChangePct), h.Points[len(h.Points)-1].At)
		if n := h.Newest.InARow; n > 1 {
			words += fmt.Sprintf(" (%d points in a row, since %s)", n, h.Points[len(h.Points)-n].At)
		}
		return words
	}), 3) + "." + advice
}
