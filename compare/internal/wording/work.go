package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// withWork adds to one pair's answer the statement and the counters that changed clearly.
// The counters lead where the timing says nothing, but the verdict stays that of the timing.
func (f Findings) withWork(answer Answer, lead []*judge.Comparison) Answer {
	first := lead[0]
	sentences := f.statementSentence(first)
	if sentences == nil {
		sentences = f.loggedShiftSentence(first)
	}
	sentences = append(sentences, f.waitShiftSentence(first.Base, first.Candidate)...)
	switch counters := f.counterClause(lead); {
	case counters == "":
	case len(lead) == 1 && isOnlyNoise(first) && answer.Text == answerOne(first).Text:
		hint := ""
		if first.ResolvesPct != nil && isLarge(first) {
			hint = ", though it looks " + move(first, *first.ChangePct)
		}
		answer.Text, answer.unshown = fmt.Sprintf("%s; %s is too noisy to tell%s.", counters, Subject(first), hint), ""
		if len(f.Variants) == 2 && first.RunsNeeded != nil && first.ResolvesPct == nil {
			answer.Details = append(answer.Details, fmt.Sprintf("About %s runs a side would settle it.", unit.Grouped(int64(*first.RunsNeeded))))
		}
	default:
		sentences = append(sentences, counters+".")
	}
	if len(f.Variants) == 2 {
		answer.addNamed(sentences)
	} else if len(sentences) > 0 { // of the other candidates, only the text is kept
		slices.Reverse(sentences) // a statement's text has no full stop
		answer.Text, answer.unshown = answer.Text+" "+strings.Join(sentences, " "), ""
	}
	return answer
}

// isOnlyNoise reports repeated runs that vary too much for a verdict, or even for a direction.
func isOnlyNoise(c *judge.Comparison) bool {
	return c.Primary && c.Verdict == judge.Inconclusive && c.HasRepeats() && c.CIPct != nil && c.CIPct[0] < 0 && c.CIPct[1] > 0 && c.ClearGapPct == nil
}

// counterClause tells of one counter of each view, in the case where the most moved.
//
//	lz4 writes 75% less WAL per transaction
func (f Findings) counterClause(lead []*judge.Comparison) string {
	const most = 3
	moved := group.Filter(f.Work.Moved, func(c *judge.Comparison) bool {
		return c.Base == lead[0].Base && c.Candidate == lead[0].Candidate && (len(lead) > 1 || c != lead[0])
	})
	if len(moved) == 0 {
		return ""
	}
	// Bytes say more than the number of records or files that hold them.
	weight := func(c *judge.Comparison) float64 {
		const bytes, fromZero = 1000, 100
		size := c.Magnitude()
		if c.ChangePct == nil {
			size = fromZero
		}
		if c.Metric.Unit == unit.Bytes {
			return bytes + size
		}
		return size
	}
	slices.SortStableFunc(moved, func(x, y *judge.Comparison) int { return cmp.Compare(weight(y), weight(x)) })
	cases := group.By(moved, func(c *judge.Comparison) string { return label.Key(c.Case) })
	picked := group.Map(group.By(cases[0], func(c *judge.Comparison) *metric.View { return c.Metric.View }), func(same []*judge.Comparison) *judge.Comparison { return same[0] })
	// Rows that are scanned are mostly those that a table's sequential scans read.
	if slices.ContainsFunc(picked, func(c *judge.Comparison) bool { return c.Metric.View == metric.StatTables }) {
		picked = slices.DeleteFunc(picked, func(c *judge.Comparison) bool {
			return c.Metric.View == metric.StatDatabase && c.Metric.Unit != unit.Bytes
		})
	}
	picked = picked[:min(len(picked), most)]
	perTransaction := !slices.ContainsFunc(picked, func(c *judge.Comparison) bool { return c.Metric.Total == "" })
	parts := group.Map(picked, func(c *judge.Comparison) string {
		words := c.Metric.Verb + " " + amountInWords(c)
		if table := f.Work.Tables[c]; table != "" {
			words += " (" + table + ")"
		}
		if c.Metric.Total != "" && !perTransaction {
			words += " per transaction"
		}
		return words
	})
	clause := picked[0].Candidate + " " + strings.Join(parts[:len(parts)-1], ", ") + phrase.Agree(len(parts), "", " and ") + parts[len(parts)-1]
	if perTransaction {
		clause += " per transaction"
	} else if !slices.ContainsFunc(picked, func(c *judge.Comparison) bool { return c.Metric.Total != "" }) {
		clause += " in total"
	}
	if title := phrase.Title(picked[0].Named()); title != "" {
		clause += " in " + title
	}
	if picked[0].CIPct == nil && min(picked[0].NBase, picked[0].NCandidate) == 1 {
		clause += ", in " + RunsInWords(picked[0])
	}
	return clause
}

// amountInWords writes "75% less WAL", "12x as many blocks" or "no temporary data".
func amountInWords(c *judge.Comparison) string {
	less, much, of := "fewer", "many", ""
	if c.Metric.Unit == unit.Bytes {
		less, much, of = "less", "much", " of"
	}
	switch {
	case c.Reason == judge.FromZero:
		return fmt.Sprintf("%s%s %s (up from none)", unit.Format(*c.CandidateValue, c.Metric.Unit, 3), of, c.Metric.Noun)
	case c.ChangePct == nil:
		return fmt.Sprintf("no %s (down from %s)", c.Metric.Noun, unit.Format(*c.BaseValue, c.Metric.Unit, 3))
	case *c.ChangePct <= -99:
		return fmt.Sprintf("%s %s %s", phrase.Factor(*c.ChangePct), less, c.Metric.Noun)
	case *c.ChangePct < 0:
		return fmt.Sprintf("%s %s %s", phrase.Percent(*c.ChangePct), less, c.Metric.Noun)
	case phrase.IsFactor(*c.ChangePct):
		return fmt.Sprintf("%s as %s %s", phrase.Factor(*c.ChangePct), much, c.Metric.Noun)
	}
	return fmt.Sprintf("%s more %s", phrase.Percent(*c.ChangePct), c.Metric.Noun)
}

// statementSentence names the statement behind the largest change of any case, if there is one.
func (f Findings) statementSentence(pair *judge.Comparison) []string {
	var sentences []string
	largest := 0.0
	for _, r := range f.Work.Rankings {
		s, found := r.Cause()
		if !found || r.Base != pair.Base || r.Variant != pair.Candidate {
			continue
		}
		if size := max(*s.AddedTime, -*s.AddedTime) / *r.BaseTime; size > largest {
			largest, sentences = size, []string{causeInWords(r, s)}
		}
	}
	return sentences
}

// causeInWords writes "In patched, one statement is 85x slower and adds 0.96 ms per transaction: select ...".
func causeInWords(r explain.Ranking, s explain.Statement) string {
	effect := "adds " + unit.Duration(*s.AddedTime)
	if *s.AddedTime < 0 {
		effect = "saves " + unit.Duration(-*s.AddedTime)
	}
	var what string
	switch {
	case s.Base == nil:
		what = "a new statement"
	case s.Figures == nil:
		what = "a statement is gone, which"
	case s.Mean != nil && explain.IsClear(s.Mean) && s.Mean.ChangePct != nil && *s.Mean.ChangePct > 0 == (*s.AddedTime > 0):
		what = "one statement is " + move(s.Mean, *s.Mean.ChangePct) + " and"
	default:
		what = fmt.Sprintf("one statement is called %s times, not %s, and", unit.Short(s.Figures[explain.Calls], 3), unit.Short(s.Base[explain.Calls], 3))
	}
	return fmt.Sprintf("In %s, %s %s%s: %s", phrase.Title(r.Labels()), what, effect, cmp.Or(per(r), " a run"), quoted(s))
}

func per(r explain.Ranking) string {
	if r.PerTransaction {
		return " per transaction"
	}
	return phrase.Agree(r.Runs, "", " a run")
}

func quoted(s explain.Statement) string {
	return quotedQuery(cmp.Or(s.Labels[metric.Query], label.Pairs(s.Labels), "(all statements)"))
}

func quotedQuery(query string) string {
	const most = 100
	if text := []rune(query); len(text) > most {
		return string(text[:most-3]) + "..."
	}
	return query
}

// leadingCounters picks what to speak of where statistics views are all there is: their totals
// that are better or worse, and of a view with many counters only those that an answer may mention.
func leadingCounters(all []*judge.Comparison) []*judge.Comparison {
	totals := group.Filter(all, func(c *judge.Comparison) bool {
		m := c.Metric
		if metric.IsLogged(m.Name) {
			return m.Name == metric.StatementMean.Name
		}
		return m.View == nil || m.View == metric.StatIO || explain.IsOfWholeView(*m, c.Labels) && !m.Is(metric.Neutral) && (m.Noun != "" || m.View == metric.StatWAL)
	})
	if len(totals) == 0 {
		return all
	}
	return totals
}
