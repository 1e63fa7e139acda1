package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Overview is what is said of a set where nothing is compared.
type Overview struct {
	Series       []measure.Series
	Descriptions []*describe.Description
	Latencies    []latency.Latency
	Profiles     []explain.Profile
	Statements   []explain.Ranking
	Sweep        *pairing.Sweep
	Losses       []describe.Loss
	Stalls       Stalls
	Waits        []explain.WaitProfile
	Events       []measure.Event
	// Monitored says that there are timelines of the machine.
	Monitored bool
	// Benchmarked says that some run has a benchmark's whole summary.
	Benchmarked bool
	// Plans counts them.
	Plans int
	Notes []measure.Note
	// Dumped names the statistics views of which there are dumps.
	Dumped []string
}

// Answer says what the input shows: a stall, results, latencies, then I/O and other counters.
// Failures come before all that if they are many, since the other figures then mislead.
func (o Overview) Answer() Answer {
	results, asides := o.resultSentences(), readingCaveats(o.Notes)
	if o.isAboutHistograms() {
		results, asides = nil, append(results, asides...)
	}
	sentences := slices.Concat(o.logSentences(), results, o.latencySentences(), o.ioSentences(), o.statementSentences(), o.counterSentences())
	if len(o.resultSentences()) == 0 {
		sentences = slices.Concat(sentences, o.serverLogSentences(), o.waitSentences())
	} else if !o.Stalls.lead() {
		sentences = append(sentences, o.waitSentences()...)
	}
	if o.Stalls.lead() {
		sentences = append(o.Stalls.sentences(), sentences...)
	} else {
		sentences = append(sentences, o.Stalls.caveat()...)
	}
	if losses := Losses(o.Losses); len(losses) > 0 && o.Losses[0].IsGrave() {
		sentences = append(losses, sentences...)
	} else {
		sentences = slices.Insert(sentences, min(1, len(sentences)), losses...)
	}
	if len(sentences) == 0 && o.Plans > 0 {
		sentences = []string{fmt.Sprintf("This holds %s without times. pgverdict compare sets plans against those of another variant.", unit.Plural(o.Plans, "plan"))}
	}
	if len(sentences) == 0 && o.Monitored {
		sentences = []string{"This holds only a monitor's figures of the machine, which the page draws. Beside a run, they can explain its stalls."}
	}
	if len(sentences) == 0 {
		sentences = []string{"Nothing here can be summed up: no run counts, or the counters did not move."}
	}
	return Answer{Text: sentences[0], Details: append(sentences[1:], leftOut(o.Notes)...), Asides: asides}
}

// isAboutHistograms reports a text that shows histograms and mentions some results, as opposed to runs that histograms accompany.
func (o Overview) isAboutHistograms() bool {
	return !o.Benchmarked && len(o.latencySentences()) > 0 && !slices.ContainsFunc(o.Series, func(s measure.Series) bool {
		return len(s.Runs) > 0 && s.Runs[0].Source != o.Latencies[0].Pooled.Source
	})
}

// NeverRivals answers for sides that have nothing in common since they were never meant to be compared.
func (o Overview) NeverRivals() (Answer, bool) {
	if note.Count(o.Notes, note.RunningTotals) > 0 && !slices.ContainsFunc(o.Series, func(s measure.Series) bool { return s.Role == measure.Primary && !s.Derived }) {
		answer := o.Answer()
		return Answer{Text: "These are snapshots of one server, not variants, so this is what it did between them.", Details: append([]string{answer.Text}, answer.Details...), Asides: answer.Asides}, true
	}
	if len(group.By(o.Latencies, func(l latency.Latency) bool { return l.Case[label.Tracer] != "" })) > 1 {
		return Answer{Text: "The database's view and the device's count different events, so they stand side by side without a verdict.", Details: o.latencySentences()}, true
	}
	return Answer{}, false
}

func (o Overview) resultSentences() []string {
	results := group.Filter(o.Descriptions, func(d *describe.Description) bool {
		return o.Series[d.Series].Role == measure.Primary && !o.Series[d.Series].Derived
	})
	var sentences []string
	if o.Sweep.JudgesCurves() {
		points := group.Filter(o.Series, func(s measure.Series) bool { return s.Role == measure.Primary })
		return []string{fmt.Sprintf("This sweep has %s along %s; its page draws them.", unit.Plural(len(points), "point"), o.Sweep.X)}
	}
	for _, same := range group.By(results, func(d *describe.Description) string { return o.Series[d.Series].Metric }) {
		series := o.Series[same[0].Series]
		show := func(value float64) string { return unit.Format(value, series.Unit, 4) }
		name := cmp.Or(metric.Of(series.Metric).Title, metric.Spoken(series.Metric))
		byMean := func(x, y *describe.Description) int { return cmp.Compare(x.Mean, y.Mean) }
		low, high := slices.MinFunc(same, byMean), slices.MaxFunc(same, byMean)
		switch d := same[0]; {
		case len(same) > 1:
			sentences = append(sentences, fmt.Sprintf("%s ranges from %s to %s over %s.", name, show(low.Mean), show(high.Mean), unit.Plural(len(same), "case")))
		case d.CVPct == nil:
			sentences = append(sentences, fmt.Sprintf("%s is %s in %s.", name, show(d.Mean), phrase.Agree(d.N, "one run", "every run")))
		default:
			sentences = append(sentences, fmt.Sprintf("%s averages %s over %d runs, which vary by %s.", name, show(d.Mean), d.N, phrase.Percent(*d.CVPct)))
		}
	}
	return sentences[:min(len(sentences), 3)]
}

func (o Overview) ioSentences() []string {
	var sentences []string
	for _, p := range o.Profiles[:min(len(o.Profiles), 3)] {
		if len(p.Rows) == 0 {
			continue
		}
		name := "I/O"
		if len(o.Profiles) > 1 {
			name += " in " + phrase.Title(p.Labels())
		}
		if p.SinceReset {
			name += " since the last reset"
		}
		sentences = append(sentences, name+whereTimeWent(p)+".")
	}
	return sentences
}

func whereTimeWent(p explain.Profile) string {
	total, each := p.Total.Values, phrase.Agree(p.Runs, "", " a run")
	time, operations := total[metric.IOTime.Name], metric.Operations()
	if time == 0 {
		var parts []string
		for _, operation := range operations[:2] { // reads and writes
			if bytes := total[operation.Bytes]; bytes > 0 {
				parts = append(parts, unit.Size(bytes)+" of "+operation.Count)
			} else if count := total[operation.Count]; count > 0 {
				parts = append(parts, unit.Plural(int(count+0.5), operation.Noun))
			}
		}
		return " came to " + cmp.Or(strings.Join(parts, " and "), "no reads or writes") + each + ", with no time recorded"
	}
	top := p.Backends[0]
	most := slices.MaxFunc(operations, func(x, y metric.Operation) int { return cmp.Compare(top.Values[x.Time], top.Values[y.Time]) })
	doing := most.Count
	if most == operations[0] && p.ReadsWait {
		doing = "waiting for reads"
	}
	took, own := " took "+unit.Duration(time)+each, top.Values[metric.IOTime.Name]
	if who := label.Title(top.Labels); who != "" {
		return fmt.Sprintf("%s; %s spent %s of that (%s), %s of it on %s", took, who, unit.Share(own/time), unit.Duration(own), unit.Duration(top.Values[most.Time]), doing)
	}
	return fmt.Sprintf("%s; %s of that went to %s", took, unit.Share(top.Values[most.Time]/time), doing)
}

// statementSentences names the statement that took the most time.
func (o Overview) statementSentences() []string {
	var sentences []string
	for _, r := range o.Statements[:min(len(o.Statements), 3)] {
		if len(r.Statements) == 0 {
			continue
		}
		top, where := r.Statements[0], ""
		if len(o.Statements) > 1 {
			where = " in " + phrase.Title(r.Labels())
		}
		if r.SinceReset {
			where += " since the last reset"
		}
		count := unit.Plural(len(r.Statements), "statement")
		if timed := len(group.Filter(r.Statements, explain.Statement.IsTimed)); timed > 0 && timed < len(r.Statements) {
			count = fmt.Sprintf("%s of %s", unit.Grouped(int64(timed)), count)
		}
		switch {
		case r.Time == 0 && top.Figures[explain.Calls] == 0:
			sentences = append(sentences, fmt.Sprintf("%s%s cannot be ranked, since the dump has neither calls nor times; JSON and CSV have the counters.", count, where))
		case r.Time == 0:
			sentences = append(sentences, fmt.Sprintf("Of %s%s, the most called was: %s", count, where, quoted(top)))
		case len(r.Statements) == 1:
			sentences = append(sentences, fmt.Sprintf("One statement%s took %s%s: %s", where, unit.Duration(r.Time), per(r), quoted(top)))
		default:
			sentences = append(sentences, fmt.Sprintf("%s%s took %s%s; %s of that went to: %s",
				count, where, unit.Duration(r.Time), per(r), unit.Share(top.Figures[explain.TimeShare]), quoted(top)))
		}
	}
	return sentences
}

// counterSentences gives the totals of the views that have no profile: beside results only those of WAL, and of
// a view with many counters only those that an answer may mention.
func (o Overview) counterSentences() []string {
	var sentences []string
	metricOf := func(d *describe.Description) metric.Metric { return metric.OfSeries(o.Series[d.Series]) }
	alone := sync.OnceValue(func() bool { return len(o.resultSentences()) == 0 })
	totals := group.Filter(o.Descriptions, func(d *describe.Description) bool {
		if !o.Series[d.Series].Derived {
			return false
		}
		m := metricOf(d)
		return explain.IsOfWholeView(m, o.Series[d.Series].Labels) && m.Total == "" && (m.View == metric.StatWAL || alone() && (!m.View.Entries || m.Noun != ""))
	})
	for _, same := range group.By(totals, func(d *describe.Description) string {
		return metricOf(d).View.Name + label.Key(sets.LabelsOf(o.Series[d.Series]))
	}) {
		figures := group.Map(same, func(d *describe.Description) string {
			return o.Series[d.Series].Metric + " " + unit.Format(d.Mean, o.Series[d.Series].Unit, 3)
		})
		name := phrase.Subject(metricOf(same[0]).View.Caption(o.Dumped), label.Merge(same[0].Case, label.Only(sets.LabelsOf(o.Series[same[0].Series]), label.Variant)))
		sentences = append(sentences, fmt.Sprintf("%s counted%s: %s.", name, phrase.Agree(same[0].N, "", ", in the mean run"), phrase.Listed(figures, 4)))
	}
	return sentences[:min(len(sentences), 3)]
}
