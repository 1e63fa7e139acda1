package wording

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// waitSentences say where the sessions of the first few profiles spent their time.
func (o Overview) waitSentences() []string {
	const most = 3
	var sentences []string
	for _, p := range o.Waits[:min(len(o.Waits), most)] {
		total, where := 0.0, ""
		for _, e := range p.Events {
			total += e.Sessions
		}
		if len(o.Waits) > 1 {
			where = " in " + phrase.Title(p.Labels())
		}
		if total == 0 {
			sentences = append(sentences, fmt.Sprintf("No session%s was at work in %s.", where, unit.Plural(p.Samples, "sample")))
			continue
		}
		shares := group.Map(p.Events[:min(len(p.Events), most)], func(e explain.WaitShare) string { return unit.Share(e.Share) + " " + inEvent(e.Event) })
		sentences = append(sentences, fmt.Sprintf("On average %s sessions%s were at work: %s.", unit.Short(total, 2), where, phrase.And(shares)))
	}
	return sentences
}

func inEvent(event string) string {
	if event == incident.Running {
		return "on the CPU"
	}
	return "in " + event
}

// serverLogSentences sum up a log that stands alone: its statements, then what went wrong, then the upkeep.
func (o Overview) serverLogSentences() []string {
	var sentences []string
	if logged := group.Filter(o.Latencies, func(l latency.Latency) bool { return metric.IsLogged(l.Pooled.Metric) }); len(logged) > 0 {
		sentences = append(sentences, loggedSentence(logged, note.Count(o.Notes, note.SlowOnly) > 0))
	}
	counts := map[string]int{}
	for _, e := range o.Events {
		kind := e.Kind
		// A VACUUM is no slow statement, and the first start no restart.
		if incident.UpkeepName(e) == incident.Vacuum || kind == incident.Restart && e.Subject == incident.FirstStart {
			kind = e.Subject
		}
		counts[kind] += int(incident.Count(e))
	}
	var kinds []string
	for _, kind := range slices.Concat([]string{incident.FirstStart}, incident.Kinds(), []string{incident.Vacuum}) {
		if counts[kind] > 0 {
			kinds = append(kinds, unit.Plural(counts[kind], incident.Noun(kind)))
		}
	}
	if len(kinds) > 0 {
		sentences = append(sentences, "The log has "+phrase.And(kinds)+".")
	}
	if waits := group.Filter(o.Events, func(e measure.Event) bool { return e.Kind == incident.LockWait && e.Duration != nil && e.Folded == 0 }); len(waits) > 0 {
		longest, holder := slices.MaxFunc(waits, func(x, y measure.Event) int { return cmp.Compare(*x.Duration, *y.Duration) }), ""
		if len(longest.Holders) > 0 {
			holder = fmt.Sprintf(", held by pid %d", longest.Holders[0])
		}
		sentences = append(sentences, fmt.Sprintf("The longest wait for a lock took %s, on %s%s.", unit.Duration(*longest.Duration), cmp.Or(longest.Subject, "a lock"), holder))
	}
	return sentences
}

func loggedSentence(logged []latency.Latency, slowOnly bool) string {
	var calls int64
	total, byQuery := 0.0, map[string]float64{}
	for _, l := range logged {
		time := latency.TimeTaken(l.Pooled)
		calls, total = calls+l.Pooled.Count, total+time
		byQuery[l.Pooled.Labels[metric.Query]] += time
	}
	noun := "logged execution"
	if slowOnly {
		noun = "slow execution"
	}
	sentence := fmt.Sprintf("%s took %s", unit.Plural(int(calls), noun), unit.Duration(total))
	delete(byQuery, incident.OtherStatements)
	queries := slices.SortedFunc(maps.Keys(byQuery), func(x, y string) int { return cmp.Or(cmp.Compare(byQuery[y], byQuery[x]), cmp.Compare(x, y)) })
	if len(queries) == 0 || total == 0 {
		return sentence + "."
	}
	return fmt.Sprintf("%s; %s of that went to: %s", sentence, unit.Share(byQuery[queries[0]]/total), quotedQuery(queries[0]))
}

// waitShiftSentence names the wait event behind the largest clear shift of a pair, if there is one.
func (f Findings) waitShiftSentence(base, candidate string) []string {
	shifts := group.Filter(f.WaitShifts, func(s explain.WaitShift) bool { return s.Base.Variant == base && s.Candidate.Variant == candidate })
	if len(shifts) == 0 {
		return nil
	}
	s := slices.MaxFunc(shifts, func(x, y explain.WaitShift) int { return cmp.Compare(x.Size, y.Size) })
	if !s.Base.IsPerTransaction() {
		return []string{fmt.Sprintf("In %s, %s sessions were %s on average, against %s.", phrase.Title(s.Candidate.Labels()), unit.Short(s.To, 2), inEvent(s.Event), unit.Short(s.From, 2))}
	}
	return []string{fmt.Sprintf("In %s, a transaction spends %s %s, against %s.", phrase.Title(s.Candidate.Labels()), unit.Duration(s.To), inEvent(s.Event), unit.Duration(s.From))}
}

// loggedShiftSentence names the logged statement that changed most clearly, where the log only accompanies the results.
func (f Findings) loggedShiftSentence(pair *judge.Comparison) []string {
	clear := group.Filter(f.Comparisons, func(c *judge.Comparison) bool {
		return c.Metric.Name == metric.StatementMean.Name && c.Base == pair.Base && c.Candidate == pair.Candidate && c.ChangePct != nil && explain.IsClear(c)
	})
	if len(clear) == 0 || metric.IsLogged(pair.Metric.Name) || note.Count(f.Notes, note.SlowOnly) > 0 {
		return nil
	}
	moved := func(c *judge.Comparison) float64 { return math.Abs(*c.CandidateValue - *c.BaseValue) }
	c := slices.MaxFunc(clear, func(x, y *judge.Comparison) int { return cmp.Compare(moved(x), moved(y)) })
	return []string{fmt.Sprintf("In the log of %s, one statement takes %s, against %s: %s", c.Candidate, unit.Duration(*c.CandidateValue), unit.Duration(*c.BaseValue), quotedQuery(c.Labels[metric.Query]))}
}
