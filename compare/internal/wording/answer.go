// Package wording puts judgements into sentences. It decides nothing by them.
package wording

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Answer is a conclusion in words.
type Answer struct {
	Text    string
	Details []string
	// Asides are more details, which a table or a note gives too.
	Asides  []string
	Verdict judge.Verdict
	// Lead is the comparison whose figure Text gives, if there is one.
	Lead *judge.Comparison
	// named are those of the details that name their candidate, and so read right beside other candidates.
	named []string
	// looksWorse is set where Text tells of a loss that is not proven.
	looksWorse bool
	// mean is the geometric mean, where Text gives that.
	mean *judge.Comparison
	// unshown is set where Text says only that no change is shown. It is equal for answers that differ in their candidate alone.
	unshown string
}

func (a *Answer) addNamed(details []string) {
	a.Details, a.named = append(a.Details, details...), append(a.named, details...)
}

// Findings are what the answer to a comparison is made of.
type Findings struct {
	Variants    []measure.Variant
	Comparisons []*judge.Comparison
	Summaries   []judge.Summary
	Unmatched   int
	Changes     []pairing.SettingChange
	Sweep       *pairing.Sweep
	MarginPct   float64
	Losses      []describe.Loss
	Notes       []measure.Note
	// Plans are in the order of SortPlans.
	Plans []*plandiff.Change
	// Remedies say what would pair the sides, if nothing did.
	Remedies   []string
	Work       explain.Changes
	WaitShifts []explain.WaitShift
	Stalls     Stalls
}

// Answer gives a sentence for each candidate or section, the worst news first.
func (f Findings) Answer() Answer {
	if len(f.Comparisons) == 0 && len(f.Plans) > 0 {
		return f.withPlans(Answer{Verdict: judge.Inconclusive, Details: f.caveats(), Asides: readingCaveats(f.Notes)})
	}
	if len(f.Comparisons) == 0 {
		names := group.Map(f.Variants, func(v measure.Variant) string { return v.Name })
		if len(f.WaitShifts) > 0 {
			shift := f.waitShiftSentence(f.WaitShifts[0].Base.Variant, f.WaitShifts[0].Candidate.Variant)
			return Answer{Text: shift[0], Verdict: judge.Inconclusive, Asides: readingCaveats(f.Notes), Details: append(f.caveats(), "Waits alone give no verdict; keep the benchmark's output beside them.")}
		}
		return Answer{
			Text:    fmt.Sprintf("Nothing could be compared: %s has no measurement in common with %s.", names[0], phrase.Listed(names[1:], 4)),
			Verdict: judge.Inconclusive, Details: append(f.caveats(), f.Remedies...), Asides: readingCaveats(f.Notes),
		}
	}
	answer := f.withPlans(f.afterCollapses())
	answer.addIfOpen(resolutionOf(f.Comparisons, answer.Verdict)...)
	answer.Details = slices.Concat(inOwnUnit(answer.Lead), answer.Details, f.caveats())
	answer.Asides = append(answer.Asides, readingCaveats(f.Notes)...)
	return answer
}

// addIfOpen adds what matters most where there is no verdict.
func (a *Answer) addIfOpen(sentences ...string) {
	if a.Verdict == judge.Inconclusive {
		a.Details = append(a.Details, sentences...)
	} else {
		a.Asides = append(a.Asides, sentences...)
	}
}

// inOwnUnit ties a factor in the headline to the percentage in the table, which looks quite unlike it for a throughput.
func inOwnUnit(c *judge.Comparison) []string {
	if c == nil || c.ChangePct == nil || c.Metric.Quantity != metric.Rate || !phrase.IsFactor(c.ShownPct()) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %s in %s.", move(c, c.ShownPct()), unit.Change(c.ShownPct()), metric.Spoken(c.Metric.Name))}
}

// size is that of the change which Text gives.
func (a *Answer) size() float64 {
	if c := cmp.Or(a.Lead, a.mean); c != nil {
		return c.Magnitude()
	}
	return 0
}

func byPair(all []*judge.Comparison) [][]*judge.Comparison {
	return group.By(all, func(c *judge.Comparison) [2]string { return [2]string{c.Base, c.Candidate} })
}

// ratedAnswer words comparisons of which none fell to zero.
func (f Findings) ratedAnswer() Answer {
	pairs := byPair(f.Comparisons)
	if len(pairs) > 1 && slices.ContainsFunc(f.Variants, func(v measure.Variant) bool { return v.Section != "" || v.Control }) {
		return f.sectionsAnswer()
	}
	return worstFirst(f.candidateAnswers(pairs))
}

// candidateAnswers makes one answer of those that say, in the same words, that nothing is shown.
func (f Findings) candidateAnswers(pairs [][]*judge.Comparison) []Answer {
	var answers []Answer
	sharing, at := map[string][]string{}, map[string]int{}
	for _, pair := range pairs {
		answer := f.pairAnswer(pair)
		sharing[answer.unshown] = append(sharing[answer.unshown], pair[0].Candidate)
		switch who := sharing[answer.unshown]; {
		case answer.unshown == "" || len(who) == 1:
			at[answer.unshown], answers = len(answers), append(answers, answer)
		case len(who) == 2:
			answers[at[answer.unshown]] = nothingShown(who[0]+" or "+who[1], answer.unshown)
		default:
			answers[at[answer.unshown]] = nothingShown(fmt.Sprintf("any of %d variants", len(who)), answer.unshown)
		}
	}
	return answers
}

func worstFirst(answers []Answer) Answer {
	const most = 8
	alarm := func(a Answer) int {
		if (a.looksWorse || isLoneLoss(a.Lead)) && a.Verdict != judge.Regressed {
			a.Verdict = judge.Suspect
		}
		return slices.Index([]judge.Verdict{judge.NoChange, judge.Inconclusive, judge.Improved, judge.Suspect, judge.Regressed}, a.Verdict)
	}
	slices.SortStableFunc(answers, func(x, y Answer) int { return cmp.Or(alarm(y)-alarm(x), cmp.Compare(y.size(), x.size())) })
	answer := answers[0]
	if len(answers) > 1 {
		answer.Asides = nil
		answer.Details = slices.Concat(answer.named, group.Map(answers[1:min(len(answers), most)], func(other Answer) string { return other.Text }))
	}
	if len(answers) > most {
		answer.Details = append(answer.Details, "The table has "+unit.Plural(len(answers)-most, "more variant")+".")
	}
	return answer
}

// pairAnswer leads with throughput and times, and adds what the percentiles say beyond them.
func (f Findings) pairAnswer(all []*judge.Comparison) Answer {
	timed := map[string]bool{}
	for _, c := range all {
		if c.Metric.Name == metric.ExecutionTime.Name {
			timed[label.Key(c.Case)] = true
		}
	}
	var lead, rest, histograms []*judge.Comparison
	for _, c := range all {
		switch {
		case !c.Primary:
		case metric.IsOfHistogram(c.Metric.Name):
			histograms = append(histograms, c)
		case c.Metric.Is(metric.Percentile) || c.Metric.Quantity == metric.Share || c.Metric.Name == metric.Time.Name && len(timed) > 0 && timed[label.Key(c.Case)]:
			rest = append(rest, c)
		default:
			lead = append(lead, c)
		}
	}
	if len(lead) == 0 {
		lead, rest = rest, nil
	}
	if len(lead) == 0 {
		lead, histograms = histograms, nil
	}
	if len(lead) == 0 {
		lead = leadingDetails(all)
	}
	answer := f.casesAnswer(lead)
	if proven := group.Filter(lead, func(c *judge.Comparison) bool { return c.Proven > 0 }); len(lead) > 1 && len(proven) > 0 {
		most := slices.MaxFunc(proven, func(x, y *judge.Comparison) int { return cmp.Compare(x.Proven, y.Proven) })
		answer.Details = append(answer.Details, fmt.Sprintf("%s is %s.", Subject(most), most.Remark))
	}
	answer = withHistograms(f.withWork(f.withTails(answer, lead[0], rest), lead), histograms)
	answer.addNamed(uncounted(all))
	return answer
}

// withTails adds what percentiles and failures say. They lead where they are the worse news.
func (f Findings) withTails(answer Answer, lead *judge.Comparison, tails []*judge.Comparison) Answer {
	regressed, suspects := findings(tails, judge.Regressed), findings(tails, judge.Suspect)
	worse, meanIsWorse := f.meanAnswer(tails, judge.Regressed)
	switch {
	case answer.Verdict == judge.Regressed && len(regressed) > 0:
		answer.Asides = append(answer.Asides, fmt.Sprintf("Its %s is %s.", Subject(regressed[0]), Outcome(regressed[0])))
		return answer
	case answer.Verdict == judge.Regressed:
		return answer
	case len(regressed) > 0:
		worse = answerOne(regressed[0])
	case meanIsWorse:
	case len(suspects) == 0:
		return answer
	case answer.Verdict == judge.Improved || answer.looksWorse:
		answer.addNamed([]string{answerOne(suspects[0]).Text})
		return answer
	default:
		worse = answerOne(suspects[0])
	}
	worse.Details = append(worse.Details, fmt.Sprintf("As for %s: %s", metric.Spoken(lead.Metric.Name), answer.Text))
	return worse
}

// leadingDetails picks what to speak of when nothing primary was compared: I/O time, if there is any.
func leadingDetails(all []*judge.Comparison) []*judge.Comparison {
	for _, counter := range []string{metric.IOTime.Name, "read_bytes"} {
		totals := slices.DeleteFunc(slices.Clone(all), func(c *judge.Comparison) bool {
			return c.Metric.Counter() != counter || c.Case[label.BackendType] != "" || c.ChangePct == nil && !c.LeavesZero()
		})
		if len(totals) > 0 {
			return totals
		}
	}
	return leadingCounters(all)
}

// findings returns the comparisons with a standing, the largest first.
func findings(comparisons []*judge.Comparison, verdict judge.Verdict) []*judge.Comparison {
	return group.HeaviestFirst(standing(comparisons, verdict), (*judge.Comparison).Magnitude)
}

func standing(comparisons []*judge.Comparison, verdict judge.Verdict) []*judge.Comparison {
	return group.Filter(comparisons, func(c *judge.Comparison) bool { return c.Standing() == verdict })
}
