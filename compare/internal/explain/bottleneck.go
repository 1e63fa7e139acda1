package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Bottlenecks looks for I/O time that was saved without the run getting as much shorter.
func Bottlenecks(profiles []Profile, pair scope.Pair) []measure.Note {
	var notes []measure.Note
	for _, base := range group.Filter(profiles, func(p Profile) bool { return p.Variant == pair.Base.Name }) {
		at := slices.IndexFunc(profiles, func(p Profile) bool { return p.Variant == pair.Candidate.Name && maps.Equal(p.Case, base.Case) })
		if at >= 0 {
			notes = append(notes, betweenProfiles(base, profiles[at])...)
		}
	}
	return notes
}

// StatedBottlenecks does the same for results that give their own I/O time, as in "base=9ms patch=8ms io_time=6->1".
func StatedBottlenecks(read []*judge.Comparison) []measure.Note {
	if !slices.ContainsFunc(read, func(c *judge.Comparison) bool { return c.Metric.Name == metric.IOTime.Name }) {
		return nil
	}
	var notes []measure.Note
	stated := group.Filter(read, func(c *judge.Comparison) bool {
		return (c.Metric.Name == metric.Time.Name || c.Metric.Name == metric.IOTime.Name) && c.ChangePct != nil
	})
	for _, both := range group.By(stated, func(c *judge.Comparison) [2]string { return [2]string{c.Candidate, label.Key(c.Labels)} }) {
		if len(both) != 2 || both[0].Metric.Name == both[1].Metric.Name {
			continue
		}
		io, run := both[0], both[1]
		if io.Metric.Name != metric.IOTime.Name {
			io, run = run, io
		}
		notes = append(notes, bottleneck(run.Origin, label.Merge(run.Case, measure.Labels{label.Variant: run.Candidate}), "",
			*run.BaseValue, *run.BaseValue-*run.CandidateValue, *io.BaseValue-*io.CandidateValue)...)
	}
	return notes
}

func betweenProfiles(base, candidate Profile) []measure.Note {
	if cmp.Or(base.clients, "1") != "1" || base.RunTime == nil || candidate.RunTime == nil {
		return nil
	}
	client := measure.Labels{label.BackendType: clientBackend}
	baseIO, candidateIO := base.sum(metric.IOTime.Name, client), candidate.sum(metric.IOTime.Name, client)
	baseTime, candidateTime, per := *base.RunTime, *candidate.RunTime, ""
	if base.Transactions != nil && candidate.Transactions != nil {
		baseIO, baseTime = baseIO / *base.Transactions, baseTime / *base.Transactions
		candidateIO, candidateTime, per = candidateIO / *candidate.Transactions, candidateTime / *candidate.Transactions, " per transaction"
	}
	if candidateIO == 0 { // timing was off
		return nil
	}
	return bottleneck(candidate.Origin, candidate.Labels(), per, baseTime, baseTime-candidateTime, baseIO-candidateIO)
}

func bottleneck(origin measure.Origin, labels measure.Labels, per string, baseTime, timeSaved, ioSaved float64) []measure.Note {
	if ioSaved < baseTime/10 || timeSaved >= ioSaved/2 {
		return nil
	}
	run := "by only " + unit.Duration(timeSaved)
	if timeSaved <= 0 {
		run = "not at all"
	}
	return []measure.Note{note.BottleneckMoved.Say("In %s, I/O time%s fell by %s, but the run time of %s fell %s. The bottleneck has moved, most likely to the CPU.",
		phrase.Title(labels), per, unit.Duration(ioSaved), unit.Duration(baseTime), run).About("", labels).At(origin)}
}
