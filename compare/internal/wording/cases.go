package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// tally sorts one candidate's comparisons by what can be said of them.
type tally struct {
	all, regressed, improved, suspect, level, open []*judge.Comparison
	// noun is what one comparison is called; worse and better are its directions.
	noun, worse, better string
	oneMetric           bool
}

func tallyOf(all []*judge.Comparison) tally {
	t := tally{
		all: all, regressed: findings(all, judge.Regressed), improved: findings(all, judge.Improved), suspect: findings(all, judge.Suspect),
		level: standing(all, judge.NoChange), open: standing(all, judge.Inconclusive), noun: "case", worse: "slower", better: "faster", oneMetric: true,
	}
	for _, c := range all {
		if !c.Metric.IsSpeed() {
			t.worse, t.better = "worse", "better"
		}
		if c.Method == judge.Paired && t.noun == "case" {
			t.noun = "curve"
		}
		if c.OnCurve {
			t.noun = "comparison"
		}
		if c.Metric.Name != all[0].Metric.Name {
			t.noun, t.oneMetric = "comparison", false
		}
	}
	return t
}

// example names one comparison and its change.
func (t tally) example(c *judge.Comparison) string {
	name := Subject(c)
	if t.oneMetric && c.Metric.IsSpeed() && len(c.Case) > 0 {
		if name = phrase.Title(c.Named()); strings.Trim(name, "0123456789") == "" {
			name = "case " + name
		}
	}
	return name + " is " + Outcome(c)
}

func (t tally) share(some []*judge.Comparison) string {
	switch {
	case len(some) < len(t.all):
		return fmt.Sprintf("%d of %s", len(some), unit.Plural(len(t.all), t.noun))
	case len(some) == 2:
		return "both " + t.noun + "s"
	}
	return "all " + unit.Plural(len(t.all), t.noun)
}

// tooLong reports whether a case has too many labels for a headline; the tables rank such cases.
func tooLong(c *judge.Comparison) bool {
	return len(label.Without(c.Named(), label.QueryName)) > 2
}

// casesAnswer words one candidate's comparisons.
func (f Findings) casesAnswer(all []*judge.Comparison) Answer {
	if len(all) == 1 {
		return f.withSweep(answerOne(all[0]), tallyOf(all))
	}
	t, base, candidate := tallyOf(all), all[0].Base, all[0].Candidate
	var answer Answer
	lead := func(way string, some []*judge.Comparison, extreme string) string {
		if tooLong(some[0]) && some[0].ChangePct != nil {
			other := ""
			if way == t.worse && len(t.improved) > 0 {
				other = fmt.Sprintf(", and %s in %d", t.better, len(t.improved))
			}
			return fmt.Sprintf("%s is %s than %s in %s, by %s%s%s.", candidate, way, base, t.share(some), phrase.Agree(len(some), "", "up to "), phrase.Size(some[0].ShownPct()), other)
		}
		return fmt.Sprintf("%s is %s than %s in %s%s %s.", candidate, way, base, t.share(some), phrase.Agree(len(some), ":", "; at "+extreme+","), t.example(some[0]))
	}
	doubtful := group.Filter(all, looksWorse)
	meanLoss, meanIsWorse := f.meanAnswer(all, judge.Regressed)
	meanDoubt, meanIsSuspect := f.meanAnswer(all, judge.Suspect)
	meanGain, meanIsBetter := f.meanAnswer(all, judge.Improved)
	switch {
	case len(t.regressed) > 0:
		answer = Answer{Verdict: judge.Regressed, Text: lead(t.worse, t.regressed, "worst"), Lead: t.regressed[0]}
		if len(t.improved) > 0 {
			opening := fmt.Sprintf("It is %s in %d%s", t.better, len(t.improved), phrase.Agree(len(t.improved), ":", "; at best,"))
			if tooLong(t.regressed[0]) { // the headline has the count
				opening = "At best,"
			}
			answer.Details = []string{fmt.Sprintf("%s %s.", opening, t.example(t.improved[0]))}
		}
	case meanIsWorse:
		answer = meanLoss
	case len(t.improved) > 0:
		answer = Answer{Verdict: judge.Improved, Text: lead(t.better, t.improved, "best"), Lead: t.improved[0]}
	case meanIsBetter && len(t.level) < len(all):
		answer = meanGain
	case meanIsSuspect && len(doubtful) == 0:
		answer = meanDoubt
	case len(t.level) == len(all):
		worst := slices.MaxFunc(all, func(x, y *judge.Comparison) int { return cmp.Compare(x.WorstCase(), y.WorstCase()) })
		answer = Answer{Verdict: judge.NoChange, Text: fmt.Sprintf("No change from %s to %s in %s", base, candidate, t.share(all))}
		if worst.WorstCase() > 0 {
			answer.Text += fmt.Sprintf(": none is more than %s %s", phrase.Percent(worst.WorstCase()), t.worse)
		}
		answer.Text += "."
	default:
		answer = t.unclear()
	}
	if len(t.regressed) > 0 && slices.ContainsFunc(doubtful, func(c *judge.Comparison) bool { return c.Magnitude() > t.regressed[0].Magnitude() }) {
		answer.Details = append(answer.Details, fmt.Sprintf("It also looks %s, but that could be chance.", t.seems(doubtful, t.worse)))
	}
	if answer.Verdict == judge.Improved && len(doubtful) > 0 {
		answer.Text, answer.looksWorse = fmt.Sprintf("%s It looks %s, but that could be chance.", answer.Text, t.seems(doubtful, t.worse)), true
	}
	if losses := group.Filter(all, isLoneLoss); len(losses) > 0 && len(t.regressed) == 0 && (answer.Lead == nil || answer.Lead.Method != judge.SingleRun) {
		worst := largestOf(losses)
		answer.Text, answer.looksWorse, answer.unshown = fmt.Sprintf("%s From %s, %s.", answer.Text, RunsInWords(worst), t.example(worst)), true, ""
	}
	if len(t.regressed) == 0 && (!meanIsWorse || 2*len(doubtful) <= len(all)) {
		answer.addNamed(toSettle(doubtful))
	}
	if rest := t.remainder(); rest != "" && answer.Verdict != judge.NoChange {
		answer.addIfOpen(rest)
	}
	if answer.mean == nil {
		answer.Asides = append(answer.Asides, f.meanDetails(t)...)
	}
	return f.withSweep(answer, t)
}

// unclear words comparisons of which none is a finding. Single runs still lead with their size.
func (t tally) unclear() Answer {
	first := t.all[0]
	largest := largestOf(t.all)
	if at := slices.IndexFunc(t.all, (*judge.Comparison).LeavesZero); at >= 0 {
		return Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("From %s to %s, %s.", first.Base, first.Candidate, t.example(t.all[at]))}
	}
	if !slices.ContainsFunc(t.all, func(c *judge.Comparison) bool { return c.Method != judge.NoRatio }) {
		return Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("%s cannot be judged against %s: %s.", first.Candidate, first.Base, first.Remark)}
	}
	if answer, leaning := t.leaning(first.Candidate); leaning {
		return answer
	}
	if !slices.ContainsFunc(t.all, func(c *judge.Comparison) bool { return c.Method != judge.History || c.CIPct == nil }) {
		return Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("%s is within the spread between nights, or the margin, in %s.", first.Candidate, t.share(t.all))}
	}
	if largest.Method != judge.SingleRun || largest.Magnitude() == 0 {
		return nothingShown(first.Candidate, fmt.Sprintf("%s in %s", first.Base, unit.Plural(len(t.all), t.noun)))
	}
	lead, details := largest, []string{fmt.Sprintf("That is the largest measured change of %d.", len(t.all))}
	// However large the gains, a loss is what a reader must hear of.
	if losses := group.Filter(t.all, isLoneLoss); len(losses) > 0 && !isLoneLoss(largest) {
		other, opening := largestOf(losses), "The largest loss"
		if 4*other.Magnitude() >= largest.Magnitude() {
			lead, other, opening = other, largest, "The largest gain"
		}
		details = []string{fmt.Sprintf("%s of %s: %s.", opening, unit.Plural(len(t.all), t.noun), t.example(other))}
	}
	said := claim(lead, Outcome(lead)+" than")
	if lead.Metric.IsSpeed() {
		said += " in " + cmp.Or(phrase.Title(lead.Named()), metric.Spoken(lead.Metric.Name))
	}
	return Answer{
		Verdict: judge.Inconclusive, Lead: lead, Details: details,
		Text: fmt.Sprintf("%s, from %s: %s.", said, RunsInWords(lead), cmp.Or(lead.Remark, "too little to tell from noise")),
	}
}

// remainder counts the comparisons that the answer does not speak of.
func (t tally) remainder() string {
	var parts []string
	if count := len(t.suspect); count > 0 {
		parts = append(parts, fmt.Sprintf("%d %s suspect", count, phrase.Agree(count, "is", "are")))
	}
	if count := len(t.level); count > 0 {
		parts = append(parts, fmt.Sprintf("%d %s no change", count, phrase.Agree(count, "shows", "show")))
	}
	needed, settled := runsToSettle(t.open)
	if count := len(t.open); count > 0 {
		part, them := fmt.Sprintf("%d %s inconclusive", count, phrase.Agree(count, "is", "are")), phrase.Agree(count, "it", "them")
		if settled < count {
			them = fmt.Sprintf("%d of them", settled)
		}
		if settled > 0 {
			part += fmt.Sprintf(" (%s %s runs a side would settle %s)", phrase.Agree(settled, "about", "up to"), unit.Grouped(int64(needed)), them)
		}
		parts = append(parts, part)
	}
	if len(t.suspect) == len(t.all) {
		return "Each of them is suspect."
	}
	if len(parts) == 0 || len(t.open) == len(t.all) && settled == 0 {
		return ""
	}
	return fmt.Sprintf("Of the %d, %s.", len(t.all), strings.Join(parts, "; "))
}

// runsToSettle returns the most runs that any comparison needs, and how many can be settled by more runs.
func runsToSettle(open []*judge.Comparison) (needed, settled int) {
	for _, c := range open {
		if c.Reason == judge.TooFewRuns {
			needed, settled = max(needed, *c.RunsNeeded), settled+1
		}
	}
	return needed, settled
}

// nothingShown is an answer that several candidates can share.
func nothingShown(who, against string) Answer {
	return Answer{Verdict: judge.Inconclusive, Text: fmt.Sprintf("It is not clear whether %s differs from %s.", who, against), unshown: against}
}
