package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/advice"
	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/diagnose"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/plandiff"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/compare/internal/turns"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// stages passes a copy of the caller's set through the packages of the analysis.
// They return what they conclude; only derived series and notes are added to the set.
type stages struct {
	set     measure.Set
	options Options
	terms   judge.Terms
	rules   *judge.Rules
	// boundsOnly holds the indexes of the series whose estimates must not be compared.
	boundsOnly map[int]bool
	// cases lets the descriptions and the comparisons of a case share its labels. It is nil unless the options allow that.
	cases *label.Parts
	// sides and descriptions are set by describe, once all series are there.
	sides        pairing.Sides
	descriptions []Description
}

// findings are the conclusions about all pairs of variants.
type findings struct {
	comparisons []*judge.Comparison
	summaries   []judge.Summary
	unmatched   []pairing.Unmatched
	changes     []pairing.SettingChange
	plans       plandiff.Found
	work        explain.Changes
	// lead is the comparison that the answer rests on, or nil.
	lead *judge.Comparison
}

// begin is narrow for an analysis whose rules look at the labels of series.
func begin(set *measure.Set, options Options) (*stages, error) {
	s, err := narrow(set, options)
	if err == nil {
		s.unfoldForRules()
	}
	return s, err
}

// beginHistory is narrow for nights. There the rules look at whole histories, and at series only to pick details.
func beginHistory(set *measure.Set, options Options) (*stages, error) {
	s, err := narrow(set, options)
	if err == nil && slices.ContainsFunc(s.set.Series, func(series measure.Series) bool {
		return series.Role != measure.Primary && s.rules.MayName(metric.OfSeries(series))
	}) {
		s.unfoldForRules()
	}
	return s, err
}

func (s *stages) unfoldForRules() {
	var ruled []string
	for _, rule := range s.options.Rules {
		ruled = slices.AppendSeq(ruled, maps.Keys(rule.Labels))
	}
	sets.UnfoldBuilds(&s.set, ruled)
}

// narrow selects from the set and regroups it, as the options ask.
func narrow(set *measure.Set, options Options) (*stages, error) {
	for _, percent := range []float64{options.MarginPct, options.NoisePct} {
		if !(percent >= 0 && percent < 1e6) {
			return nil, fmt.Errorf("%v%% cannot be a margin or a noise level", percent)
		}
	}
	s := &stages{
		set: *set, options: options, boundsOnly: map[int]bool{},
		terms: judge.Terms{MarginPct: cmp.Or(options.MarginPct, defaultMarginPct), NoisePct: options.NoisePct},
		rules: judge.NewRules(group.Map(options.Rules, func(r Rule) judge.Rule { return judge.Rule(r) })),
	}
	if options.TakeSet {
		sets.BackToRead(&s.set)
	} else {
		s.set = sets.AsRead(set)
	}
	if options.ShareMaps {
		s.cases = &label.Parts{}
	}
	err := scope.Where(&s.set, options.Where)
	if err != nil {
		return nil, err
	}
	if s.options.By, err = scope.By(&s.set, options.By); err != nil {
		return nil, err
	}
	var margins []float64
	for _, run := range s.set.Runs {
		s.terms.Looks, margins = max(s.terms.Looks, run.Looks), append(margins, run.MarginPct)
	}
	if margins = slices.Compact(margins); options.MarginPct == 0 && len(margins) == 1 && margins[0] > 0 && margins[0] < 1e6 {
		s.terms.MarginPct = margins[0]
	}
	notes, err := scope.Merge(&s.set, options.Merge)
	s.raise(notes)
	return s, err
}

func (s *stages) raise(notes ...[]measure.Note) {
	for _, n := range slices.Concat(notes...) {
		n.Derived = true
		s.set.Notes = append(s.set.Notes, n)
	}
}

func (s *stages) pairs() ([]scope.Pair, error) {
	by, err := scope.FindVariants(&s.set, s.options.By, s.options.Base)
	if errors.Is(err, scope.ErrOneVariant) {
		if base := scope.ByColumn(&s.set, s.options.Base); base != "" {
			s.options.Base, err = base, nil
		}
	}
	if err != nil {
		return nil, advice.Complete(err, &s.set, s.namedLabels()...)
	}
	s.options.By = by
	for i := range s.set.Variants {
		s.set.Variants[i].Interleaved = s.set.Variants[i].Interleaved || s.options.Interleaved
	}
	s.raise(scope.Outsiders(s.set.Series))
	pairs, err := scope.Pairs(&s.set, s.options.Base)
	return pairs, advice.Complete(err, &s.set, s.namedLabels()...)
}

// namedLabels make the variants and the curves, so advice must not drop them.
func (s *stages) namedLabels() []string { return append(slices.Clone(s.options.By), s.options.X) }

// addPercentiles gives the thin ones the role that they are to have.
func (s *stages) addPercentiles(ofThin measure.Role) {
	percentiles, notes := latency.Percentiles(s.set.Distributions)
	for _, p := range percentiles {
		if p.Thin && p.Role == measure.Primary {
			p.Role = ofThin
		}
		s.boundsOnly[len(s.set.Series)], s.set.Series = p.BoundsOnly, append(s.set.Series, p.Series)
	}
	s.raise(notes)
}

// addLogged lets the statements of server logs decide only where nothing else does, and the logs have more than the slow ones.
func (s *stages) addLogged() {
	decisive := !slices.ContainsFunc(s.set.Series, func(series measure.Series) bool { return series.Role == measure.Primary }) && note.Count(s.set.Notes, note.SlowOnly) == 0
	s.set.Series = append(s.set.Series, latency.Logged(s.set.Distributions, decisive)...)
}

// describe derives the series that the files only imply, and sums up all.
func (s *stages) describe() (wording.Overview, error) {
	work := explain.Counted(&s.set)
	latencies, notes := latency.Summarize(s.set.Distributions, s.set.Variants)
	s.raise(work.Notes, notes)
	s.set.Series = append(s.set.Series, work.Series...)
	s.addPercentiles(measure.Detail)
	s.addLogged()
	s.set.Series = append(s.set.Series, describe.LossSeries(s.set.Runs)...)
	sweep, err := pairing.FindSweep(&s.set, s.options.X)
	if err != nil {
		return wording.Overview{}, err
	}
	leastRuns := 1
	if sweep.JudgesCurves() { // the lone points of curves can be very many
		leastRuns = 2
	}
	if s.options.TakeSet && len(s.set.Variants) > 1 {
		sets.SplitVariants(s.set.Series)
	}
	s.sides = pairing.SidesOf(s.set.Series, s.set.Variants)
	s.sides.Parts = s.cases
	public, descriptions := publish(describe.Series(s.set.Series, s.sides.Cases(), leastRuns, s.options.ShareMaps))
	s.descriptions = public
	s.raise(diagnose.Settings(s.set.Settings), diagnose.Rates(s.set.Series, pairing.RatesOf(s.set.Runs)), diagnose.Upkeep(&s.set))
	losses := s.losses()
	return wording.Overview{
		Series: s.set.Series, Descriptions: descriptions, Latencies: latencies, Profiles: work.Profiles, Sweep: sweep, Losses: losses, Notes: s.set.Notes,
		Statements: work.Statements, Dumped: sets.Dumped(&s.set), Plans: len(s.set.Plans),
		Stalls: wording.Stalls{All: s.set.Stalls, Runs: len(s.set.Runs)}, Waits: explain.Waits(&s.set), Events: s.set.Events,
		Benchmarked: slices.ContainsFunc(s.set.Runs, func(r measure.Run) bool { return r.Transactions != nil }),
		Monitored:   slices.ContainsFunc(s.set.Timelines, func(t measure.Timeline) bool { return metric.IsOfMachine(t.Metric) }),
	}, nil
}

// sumUp answers where nothing is compared.
func (s *stages) sumUp(overview wording.Overview) wording.Answer {
	s.raise(diagnose.Runs(&s.set, overview.Descriptions, nil, s.terms.Margin()))
	overview.Notes = s.set.Notes
	return overview.Answer()
}

// losses counts the transactions that failed or were skipped, and notes them.
func (s *stages) losses() []describe.Loss {
	runs := describe.Counted(&s.set)
	losses := describe.Losses(runs)
	s.raise(diagnose.Losses(runs, losses))
	return losses
}

func (s *stages) judge(overview wording.Overview, pairs []scope.Pair, correction judge.Correction) (findings, wording.Answer) {
	judging := judge.Judge{Series: s.set.Series, BoundsOnly: s.boundsOnly, Terms: s.terms, Rules: s.rules, Cases: s.cases, Sweep: overview.Sweep, Clock: turns.ClockOf(&s.set)}
	found := s.compare(pairs, judging)
	restated := phrase.Restating(append(group.Map(found.comparisons, func(c *judge.Comparison) measure.Labels { return c.Case }),
		group.Map(overview.Descriptions, func(d *describe.Description) measure.Labels { return d.Case })...))
	for _, c := range found.comparisons {
		c.Restated = restated
	}
	correction.Apply(found.comparisons)
	judging.FindGaps(found.comparisons)
	group.EachOnAllCores(found.comparisons, func(c *judge.Comparison) { c.Remark = wording.Remark(c) })
	found.summaries = correction.Summarize(found.comparisons, s.terms.MarginPct, overview.Sweep != nil)
	s.raise(diagnose.Runs(&s.set, overview.Descriptions, found.comparisons, s.terms.Margin()))
	found.plans = plandiff.Compare(&s.set, pairs, found.comparisons)
	wording.SortPlans(found.plans.Changes)
	answer, neverRivals := wording.Answer{}, false
	if len(found.comparisons) == 0 {
		answer, neverRivals = overview.NeverRivals()
	}
	if neverRivals {
		found.unmatched = nil
	}
	s.raise(diagnose.Comparisons(s.set.Series, found.comparisons), diagnose.Unmatched(s.set.Series, found.unmatched), diagnose.Stored(s.set.Files, found.comparisons),
		diagnose.Turns(s.set.Files, found.comparisons))
	s.raise(s.openPoints().InComparisons(s.set.Series, found.comparisons))
	var shifts []explain.WaitShift
	for _, pair := range pairs {
		s.raise(explain.Bottlenecks(overview.Profiles, pair))
		shifts = append(shifts, explain.WaitShifts(overview.Waits, pair)...)
	}
	s.raise(explain.StatedBottlenecks(group.Filter(found.comparisons, func(c *judge.Comparison) bool { return !s.set.Series[c.BaseSeries[0]].Derived })))
	if neverRivals {
		return found, answer
	}
	found.work = explain.Changed(overview.Statements, pairs, found.comparisons, s.set.Series)
	var remedies []string
	if doubts := advice.Factors(&s.set, pairs, found.unmatched, s.namedLabels()); len(doubts) > 0 {
		s.raise(doubts)
	} else if len(found.comparisons)+len(found.plans.Changes) == 0 && len(pairs) > 0 {
		remedies = advice.ToPair(&s.set, pairs[0])
	}
	answer = wording.Findings{
		Variants: s.set.Variants, Comparisons: found.comparisons, Summaries: found.summaries, Unmatched: len(found.unmatched),
		Changes: found.changes, Sweep: overview.Sweep, MarginPct: s.terms.MarginPct, Losses: overview.Losses, Notes: s.set.Notes, Remedies: remedies,
		Plans: found.plans.Changes, Work: found.work, WaitShifts: shifts, Stalls: overview.Stalls,
	}.Answer()
	found.lead = answer.Lead
	return found, answer
}

// compare pairs the series of each two variants, and judges each pair by itself.
func (s *stages) compare(pairs []scope.Pair, judging judge.Judge) findings {
	var found findings
	sides, rates := s.sides, pairing.RatesOf(s.set.Runs)
	for _, pair := range pairs {
		match, before := sides.Match(pair), len(found.comparisons)
		sides.RateChange(&match, rates)
		s.raise(sides.Incidentals(pair, match))
		for _, cases := range match.Metrics {
			comparisons, short := judging.Compare(pair, cases)
			s.raise(diagnose.Curves(s.set.Series, comparisons, short))
			found.comparisons = append(found.comparisons, comparisons...)
		}
		found.unmatched = append(found.unmatched, slices.DeleteFunc(match.Unmatched, func(u pairing.Unmatched) bool { return s.rules.Ignore(s.set.Series[u.Series]) })...)
		if len(found.comparisons) > before || len(s.set.Settings) > 0 {
			changes, notes := match.SettingChanges(pair, s.set.Settings, s.options.By)
			found.changes = append(found.changes, changes...)
			s.raise(notes)
		}
	}
	return found
}

func (s *stages) finish(result Result, answer wording.Answer) *Result {
	result.Schema, result.Generator, result.Set, result.MarginPct = schema, generator, s.set, s.terms.MarginPct
	result.ConfidencePct = stat.ConfidencePct(s.terms.Looks)
	result.Answer.Text, result.Answer.Details, result.Answer.Verdict = answer.Text, slices.Concat(answer.Details, answer.Asides), Verdict(answer.Verdict)
	result.Answer.Asides = len(answer.Asides)
	if s.terms.NoisePct > 0 {
		result.NoisePct = new(s.terms.NoisePct)
	}
	slices.SortStableFunc(result.Notes, func(x, y measure.Note) int {
		return cmp.Compare(y.Severity, x.Severity) // warnings first
	})
	fillEmpty(&result)
	return &result
}
