package compare

import (
	"reflect"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/describe"
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/gate"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/latency"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/wording"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/memory"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// The functions here are the only way from the packages' own types to the public
// ones, so that those may change while these are promised.

func (s *stages) publicResult(overview wording.Overview, found findings) Result {
	var answer Answer
	if at := slices.Index(found.comparisons, found.lead); at >= 0 {
		answer.Comparison = &at
	}
	comparison := func(c *judge.Comparison) Comparison { return publicComparison(c, overview.Series) }
	memory.MakeRoom(len(found.comparisons) * int(reflect.TypeFor[Comparison]().Size()))
	return Result{
		Answer:         answer,
		Sweep:          (*Sweep)(overview.Sweep),
		Descriptions:   s.descriptions,
		IOProfiles:     group.Map(overview.Profiles, publicProfile),
		Statements:     publicRankings(overview.Statements, found),
		MovedCounters:  group.Map(found.work.Moved, placesIn(found.comparisons)),
		WaitProfiles:   group.Map(overview.Waits, publicWaits),
		Latencies:      group.Map(overview.Latencies, publicLatency),
		Comparisons:    group.MapOnAllCores(found.comparisons, comparison),
		Summaries:      group.Map(found.summaries, publicSummary),
		PlanChanges:    publicPlanChanges(found),
		Unmatched:      group.Map(found.unmatched, func(u pairing.Unmatched) Unmatched { return Unmatched(u) }),
		SettingChanges: group.Map(found.changes, publicSettingChange),
	}
}

// publish returns the descriptions as a result has them, and a pointer to each for the later stages, so that a long list is kept once.
func publish(all []describe.Description) ([]Description, []*describe.Description) {
	public := group.Map(all, func(d describe.Description) Description { return Description(d) })
	return public, group.Map(group.Pointers(public), func(d *Description) *describe.Description { return (*describe.Description)(d) })
}

func publicSettingChange(c pairing.SettingChange) SettingChange {
	return SettingChange{c.Name, c.Base, c.Candidate, c.BaseValue, c.CandidateValue, c.Load}
}

func publicChange(c judge.Change) Change { return Change{c.ChangePct, c.CIPct, Verdict(c.Verdict)} }

func publicComparison(c *judge.Comparison, series []measure.Series) Comparison {
	base, candidate := c.TrimmedRuns(series)
	return Comparison{
		Metric: c.Metric.Name, Unit: c.Metric.Unit, Better: c.Better, Labels: c.Labels, Case: c.Case, Base: c.Base, Candidate: c.Candidate,
		Primary: c.Primary, Control: c.Control, Ignored: c.Ignored, MarginPct: c.MarginPct, NBase: c.NBase, NCandidate: c.NCandidate,
		BaseValue: c.BaseValue, CandidateValue: c.CandidateValue, Change: publicChange(c.Change), P: c.P, PAdjusted: c.PAdjusted, Finding: c.Finding,
		RunsNeeded: c.RunsNeeded, Method: Method(c.Method), BreakEvenPct: c.BreakEvenPct, Remark: c.Remark, Worst: (*Stretch)(c.Worst), Best: (*Stretch)(c.Best),
		TrimmedRuns: group.Map(slices.Concat(base, candidate), func(run measure.Sample) measure.Origin { return run.Origin }),
		TrimmedBase: c.TrimmedBase, TrimmedCandidate: c.TrimmedCandidate, ClearGapPct: c.ClearGapPct, ResolvesPct: c.ResolvesPct,
		Rounds:     group.Map(c.Rounds, func(r judge.Round) Round { return Round(r) }),
		BaseSeries: c.BaseSeries, CandidateSeries: c.CandidateSeries, acceptance: c.Acceptance,
	}
}

// judged goes the other way, as far as a check needs it. The comparison may have come from JSON.
func (c Comparison) judged(all []measure.Series) *judge.Comparison {
	series := all[c.CandidateSeries[0]]
	return &judge.Comparison{
		Basis: &judge.Basis{Metric: new(metric.OfSeries(series)), Base: c.Base, Candidate: c.Candidate, Terms: judge.Terms{Better: c.Better}, Acceptance: c.acceptance},
		Case:  c.Case, Origin: series.Runs[0].Origin, NBase: c.NBase, NCandidate: c.NCandidate, Primary: c.Primary, Finding: c.Finding, ClearGapPct: c.ClearGapPct, Remark: c.Remark,
		Judgement: judge.Judgement{
			Change: judge.Change{ChangePct: c.ChangePct, CIPct: c.CIPct, Verdict: judge.Verdict(c.Verdict)},
			Method: judge.Method(c.Method), P: c.P, BaseValue: c.BaseValue, CandidateValue: c.CandidateValue,
		},
	}
}

func publicSummary(s judge.Summary) Summary {
	c := s.First
	return Summary{
		Metric: c.Metric.Name, Better: c.Better, Base: c.Base, Candidate: c.Candidate, Section: c.Case[label.Section], Factor: s.Factor, Value: s.Value,
		Cases: s.Cases, Change: publicChange(s.Change), P: s.P, Unconfirmed: s.Standing() != s.Verdict, Remark: wording.MeanRemark(s),
	}
}

func publicCheck(c gate.Check) GateCheck {
	return GateCheck{Kind: c.Kind, Name: c.Name, Outcome: Outcome(c.Outcome), Message: c.Message, Origin: c.Origin}
}

func publicProfile(p explain.Profile) IOProfile {
	figures := func(f explain.Figures) IOFigures { return IOFigures(f) }
	return IOProfile{
		Variant: p.Variant, Case: p.Case, Runs: p.Runs, Origin: p.Origin, SinceReset: p.SinceReset, ReadsWait: p.ReadsWait, RunTime: p.RunTime,
		Transactions: p.Transactions, Rows: group.Map(p.Rows, figures), Objects: group.Map(p.Objects, figures), Total: figures(p.Total),
		Backends: group.Map(p.Backends, figures),
	}
}

func publicLatency(l latency.Latency) Latency {
	slower := group.Map(l.Slower, func(t latency.Tail) Tail { return Tail(t) })
	return Latency{Variant: l.Variant, Case: l.Case, Runs: l.Runs, Pooled: l.Pooled, Slower: slower, Unsupported: l.Unsupported, Story: l.Story}
}
