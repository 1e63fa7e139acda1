package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

var percentileMetric = regexp.MustCompile(`_p[\d.]+$`)

// comparingAnswer gives a sentence for each candidate, the worst news first.
func (a *analysis) comparingAnswer() Answer {
	pairs := group.By(a.comparisons(), func(c *Comparison) [2]string { return [2]string{c.Base, c.Candidate} })
	if len(pairs) > 1 && slices.ContainsFunc(a.Variants, func(v measure.Variant) bool { return v.Section != "" || v.Control }) {
		return a.sectionsAnswer()
	}
	answers := foldAlike(pairs, group.Map(pairs, a.pairAnswer))
	if len(answers) == 0 {
		return a.emptyAnswer()
	}
	slices.SortStableFunc(answers, func(x, y Answer) int { return cmp.Compare(alarm(y.Verdict), alarm(x.Verdict)) })
	answer := answers[0]
	if len(answers) > 1 {
		// Of the worst candidate's details, only those that name it still read right beside the others.
		answer.Details = group.Filter(answer.Details, func(sentence string) bool {
			return strings.HasPrefix(sentence, "Nine in ten") || strings.HasPrefix(sentence, "The worst stretch")
		})
		for _, other := range answers[1:min(len(answers), 8)] {
			answer.Details = append(answer.Details, other.Text)
		}
		if len(answers) > 8 {
			answer.Details = append(answer.Details, "The table has "+unit.Plural(len(answers)-8, "more variant")+".")
		}
	}
	answer.Details = append(answer.Details, a.caveats()...)
	return answer
}

// foldAlike makes one answer of those that say, in the same words, that nothing is shown.
func foldAlike(pairs [][]*Comparison, answers []Answer) []Answer {
	type said struct {
		Answer
		candidate, rest string
	}
	all := make([]said, len(answers))
	for i, answer := range answers {
		candidate := pairs[i][0].Candidate
		all[i] = said{answer, candidate, strings.TrimPrefix(answer.Text, noDifference+candidate)}
	}
	// Any other answer still names its candidate, and so stays alone.
	return group.Map(group.By(all, func(s said) string { return s.rest }), func(alike []said) Answer {
		if len(alike) == 1 {
			return alike[0].Answer
		}
		who := fmt.Sprintf("any of %d variants", len(alike))
		if len(alike) == 2 {
			who = alike[0].candidate + " or " + alike[1].candidate
		}
		return Answer{Verdict: alike[0].Verdict, Text: noDifference + who + alike[0].rest}
	})
}

// alarm orders verdicts by how much they matter to the reader.
func alarm(verdict Verdict) int {
	return slices.Index([]Verdict{NoChange, Inconclusive, Improved, Regressed}, verdict)
}

func (a *analysis) emptyAnswer() Answer {
	if slices.ContainsFunc(a.Notes, isRunningTotals) && !slices.ContainsFunc(a.Series, func(s measure.Series) bool { return s.Role == measure.Primary && !s.Derived }) {
		a.dropUnmatched()
		answer := a.describingAnswer()
		answer.Details = append([]string{answer.Text}, answer.Details...)
		answer.Text = "These are snapshots of one server, not variants, so this is what it did between them."
		return answer
	}
	if len(a.Latencies) > 1 && len(group.By(a.Latencies, func(l Latency) bool { return l.Case[label.Tracer] != "" })) > 1 {
		a.dropUnmatched()
		return Answer{Text: "The database's view and the device's count different events, so they stand side by side without a verdict.", Details: a.latencySentences()}
	}
	var names []string
	for _, variant := range a.Variants {
		names = append(names, variant.Name)
	}
	return Answer{
		Text:    fmt.Sprintf("Nothing could be compared: %s has no measurement in common with %s.", names[0], listed(names[1:], 4)),
		Verdict: Inconclusive, Details: append(a.caveats(), "If the variants are a label within the inputs, name it with --by."),
	}
}

// dropUnmatched is for sides that were never meant to match.
func (a *analysis) dropUnmatched() {
	a.Unmatched = nil
	a.Notes = slices.DeleteFunc(a.Notes, func(n measure.Note) bool { return n.Code == "unmatched" })
}

// caveats are what a reader of the answer alone must not miss.
func (a *analysis) caveats() []string {
	var caveats, load []string
	for _, change := range a.SettingChanges {
		if change.Load && !slices.Contains(load, change.words()) {
			load = append(load, change.words())
		}
	}
	if len(load) > 0 {
		caveats = append(caveats, "The variants ran under different loads: "+listed(load, 3)+".")
	}
	if count := len(a.Unmatched); count > 0 {
		caveats = append(caveats, fmt.Sprintf("%s on one side only %s not compared.", unit.Plural(count, "result"), agree(count, "was", "were")))
	}
	return append(caveats, a.readingCaveats()...)
}

// pairAnswer leads with throughput and times, and adds what the percentiles say beyond them.
func (a *analysis) pairAnswer(all []*Comparison) Answer {
	timed := map[string]bool{}
	for _, c := range all {
		timed[label.Key(c.Case)] = timed[label.Key(c.Case)] || c.Metric == "execution_time"
	}
	var lead, rest []*Comparison
	for _, c := range all {
		switch {
		case !c.Primary:
		case percentileMetric.MatchString(c.Metric) || isShare(c.Metric) || c.Metric == "time" && timed[label.Key(c.Case)]:
			rest = append(rest, c)
		default:
			lead = append(lead, c)
		}
	}
	if len(lead) == 0 {
		lead, rest = rest, nil
	}
	if len(lead) == 0 {
		lead = leadingDetails(all)
	}
	answer := a.casesAnswer(lead)
	if proven := group.Filter(lead, func(c *Comparison) bool { return c.provenRise > 0 }); len(lead) > 1 && len(proven) > 0 {
		most := slices.MaxFunc(proven, func(x, y *Comparison) int { return cmp.Compare(x.provenRise, y.provenRise) })
		answer.Details = append(answer.Details, fmt.Sprintf("%s is %s.", subject(most.Metric, most.Case), most.Remark))
	}
	if worst := findings(rest, Regressed); len(worst) > 0 {
		if answer.Verdict == Regressed {
			answer.Details = append(answer.Details, fmt.Sprintf("Its %s is %s.", subject(worst[0].Metric, worst[0].Case), worst[0].outcome()))
			return answer
		}
		aside := fmt.Sprintf("As for %s: %s", lead[0].Metric, answer.Text)
		answer = a.answerOne(worst[0])
		answer.Details = append(answer.Details, aside)
	}
	return answer
}

// leadingDetails picks what to speak of when nothing primary was compared: I/O time, if there is any.
func leadingDetails(all []*Comparison) []*Comparison {
	for _, prefix := range []string{"io_time", "read_bytes"} {
		totals := slices.DeleteFunc(slices.Clone(all), func(c *Comparison) bool {
			return !strings.HasPrefix(c.Metric, prefix) || c.Case[label.BackendType] != "" || c.ChangePct == nil && !c.leavesZero()
		})
		if len(totals) > 0 {
			return totals
		}
	}
	return all
}

// findings returns the findings with a verdict, the largest first.
func findings(comparisons []*Comparison, verdict Verdict) []*Comparison {
	found := slices.DeleteFunc(slices.Clone(comparisons), func(c *Comparison) bool { return c.Verdict != verdict || !c.Finding })
	slices.SortStableFunc(found, func(x, y *Comparison) int { return cmp.Compare(y.magnitude(), x.magnitude()) })
	return found
}

func (c *Comparison) magnitude() float64 {
	if c.ChangePct == nil {
		return 0
	}
	return max(toLog(*c.ChangePct), -toLog(*c.ChangePct))
}

// leavesZero reports a figure that is zero in every run of one side only.
func (c *Comparison) leavesZero() bool {
	return c.Method == NoRatio && c.BaseValue != nil && c.CandidateValue != nil && strings.Contains(c.Remark, "every run")
}
