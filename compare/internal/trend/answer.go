package trend

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// Answer leads with the worst of what is wrong now, and says whether the newest results stand out.
func (t *Trend) Answer() wording.Answer {
	counted := group.Filter(t.Histories, func(h History) bool { return !h.Ignored })
	judged := group.Filter(counted, func(h History) bool { return !h.short() || h.Newest != nil })
	if len(counted) == 0 {
		return wording.Answer{Verdict: judge.Inconclusive, Text: "Nothing was judged: the rules ignore every history."}
	} else if len(judged) == 0 {
		longest := slices.MaxFunc(counted, func(x, y History) int { return x.Points.Len() - y.Points.Len() })
		return wording.Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("The history is too short to tell: %s has %s, and finding a change takes %d.",
			longest.name(), unit.Plural(longest.Points.Len(), "point"), stat.MinHistory)}
	}
	answer, all := wording.Answer{Verdict: verdictOnAll(judged)}, t.gatherNews()
	switch {
	case len(all) > 0:
		answer.Text, answer.Details = all[0].headline(), slices.Concat(all[0].circumstances(), otherLosses(all[1:]))
	case len(judged) == 1:
		answer.Text = fmt.Sprintf("No lasting change was found in %s over %s.", judged[0].name(), judged[0].span())
	default:
		answer.Text = fmt.Sprintf("No lasting change was found in any of %d histories.", len(judged))
	}
	if changed := len(group.Filter(all, func(n news) bool { return n.change != nil })); changed > 0 && len(judged) > 1 {
		answer.Details = append(answer.Details, fmt.Sprintf("%d of %d histories changed.", changed, len(judged)))
	}
	answer.Details = append(answer.Details, newestInWords(judged, all)...)
	if ended := group.Filter(judged, func(h History) bool { return h.Ended }); len(ended) > 0 {
		answer.Details = append(answer.Details, "There is no newest result for "+phrase.Listed(group.Map(ended, func(h History) string {
			return h.name() + ", last seen at " + h.last().name()
		}), 3)+".")
	}
	if short := len(counted) - len(judged); short > 0 {
		answer.Details = append(answer.Details, fmt.Sprintf("%d more %s too short to tell.", short, phrase.Agree(short, "history is", "histories are")))
	}
	if ignored := len(t.Histories) - len(counted); ignored > 0 {
		answer.Details = append(answer.Details, fmt.Sprintf("%d more %s ignored by a rule.", ignored, phrase.Agree(ignored, "history is", "histories are")))
	}
	return answer
}

// verdictOnAll is the gravest of where the histories have ended up. Bad newest points leave it open, unless they failed.
func verdictOnAll(judged []History) judge.Verdict {
	verdicts := []judge.Verdict{judge.NoChange}
	for _, h := range judged {
		verdicts = append(verdicts, h.netVerdict())
		if h.Newest != nil && h.Newest.Failed {
			return judge.Regressed
		} else if h.Newest != nil && h.Newest.Verdict == judge.Regressed {
			verdicts = append(verdicts, judge.Inconclusive)
		}
	}
	gravity := []judge.Verdict{judge.NoChange, judge.Improved, judge.Inconclusive, judge.Regressed}
	return slices.MaxFunc(verdicts, func(x, y judge.Verdict) int { return slices.Index(gravity, x) - slices.Index(gravity, y) })
}

// otherLosses names the lasting losses that the headline left no room for.
func otherLosses(rest []news) []string {
	lasting := group.Filter(rest, func(n news) bool { return n.change != nil && n.urgency == presentLoss })
	if len(lasting) == 0 {
		return nil
	}
	return []string{"Also lasting: " + phrase.Listed(group.Map(lasting, news.changeInWords), 3) + "."}
}

// newestInWords tells of the newest results, the worst first, but for one that is the headline.
func newestInWords(judged []History, all []news) []string {
	current := group.Filter(judged, func(h History) bool { return h.Newest != nil })
	bad := group.Map(group.Filter(all, func(n news) bool { return n.change == nil }), func(n news) History { return *n.history })
	out := slices.Concat(bad, group.Filter(current, func(h History) bool { return h.Newest.StandsOut && h.Newest.Verdict != judge.Regressed }))
	switch {
	case len(current) == 0:
		return nil
	case len(out) == 0 && len(current) == 1:
		return []string{fmt.Sprintf("The newest result (%s) does not stand out from its stretch.", current[0].last().name())}
	case len(out) == 0:
		return []string{"None of the newest results stands out from its stretch."}
	}
	opening, untold := "The newest result stands out from its stretch: ", out
	if len(all) > 0 && all[0].change == nil {
		opening, untold = "Also standing out: ", out[1:]
	}
	if len(untold) == 0 {
		return []string{adviceOn(out)}
	}
	return []string{opening + phrase.Listed(group.Map(untold, func(h History) string { return h.newestInWords() }), 3) + ". " + adviceOn(out)}
}

// adviceOn takes the histories whose newest result stands out, the worst first.
func adviceOn(out []History) string {
	switch {
	case out[0].Newest.Failed:
		return fmt.Sprintf("Look for the cause in the runs with a throughput of 0, from %s on.", phrase.Place(out[0].firstOut().Origin()))
	case slices.ContainsFunc(out, func(h History) bool { return h.Newest.InARow > 1 }):
		return "A new level takes 5 to 10 points to confirm; set the builds against each other with pgverdict compare."
	}
	return "One point may be chance; run it again."
}
