package pairing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Incidentals notes each pair of results whose labels do not quite agree.
func (s Sides) Incidentals(pair scope.Pair, m Match) []measure.Note {
	var notes []measure.Note
	for _, cases := range m.Metrics {
		// A history is there to be set against another build, and its cases need not all end on the same one.
		if !pair.Base.History || !lex.NamesBuild(cases.outcome) {
			notes = append(notes, s.doubtOutcome(cases)...)
		}
		for _, cell := range group.Filter(cases.loose, func(c Cell) bool { return s.series[c.Base].Role == measure.Primary }) {
			base, candidate := s.series[cell.Base], s.series[cell.Candidate]
			own, other := label.Only(base.Labels, cases.Separating...), label.Only(candidate.Labels, cases.Separating...)
			changed := differing(own, other)
			words := group.Map(slices.Sorted(maps.Keys(changed)), func(name string) string {
				return SettingChange{Name: name, BaseValue: changed[name][0], CandidateValue: changed[name][1]}.Words()
			})
			kind := note.SettingsDiffer
			if differIn(own, other, []string{label.Benchmark}) {
				kind = note.StatementsDiffer
			}
			notes = append(notes, kind.Say("%s is paired, though %s differs from %s in %s.", phrase.Subject(base.Metric, label.Shared(own, other)),
				sets.VariantOf(candidate), sets.VariantOf(base), phrase.Listed(words, 4)).At(candidate.Runs[0].Origin))
		}
	}
	return notes
}

// doubtOutcome questions a column of words that was passed over, since words may as well say what was run.
func (s Sides) doubtOutcome(cases Cases) []measure.Note {
	if cases.outcome == "" {
		return nil
	}
	cell := cases.loose[len(cases.loose)-1]
	base, candidate := s.series[cell.Base], s.series[cell.Candidate]
	own, other := base.Labels[cases.outcome], candidate.Labels[cases.outcome]
	if base.Role != measure.Primary || lex.IsNumber(own) && lex.IsNumber(other) {
		return nil
	}
	return []measure.Note{note.GroupingDoubt.Say("The cases were paired without regard to %s, as with %s and %s. It may be an outcome of the runs, or say what was run.",
		cases.outcome, cmp.Or(own, "no value"), cmp.Or(other, "no value")).Advise("If it is an outcome, pass --merge " + label.ShellWord(cases.outcome) + ". If not, the sides have nothing in common.").At(candidate.Runs[0].Origin)}
}
