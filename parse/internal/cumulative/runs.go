package cumulative

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// stretch is the results of a file that no snapshot parts, and the snapshots on either side.
type stretch struct {
	blocks        []*block.Block
	before, after []block.Snapshot
}

// addAppended subtracts the snapshots that stand among the runs of one file. It returns
// the lines of those it has dealt with, and the single ones, which may be running totals.
//
//	reads 100 / tps = 812 / reads 150    the first run made 50 reads
//	reads 170 / tps = 840 / reads 230    the second made 60, and the 20 between are nobody's
func (s *subtraction) addAppended(file *block.File) (done map[int]bool, singles []reading) {
	var snapshots []block.Snapshot
	for _, b := range file.Blocks {
		snapshots = append(snapshots, group.Filter(b.Snapshots, func(s block.Snapshot) bool { return !s.Whole })...)
	}
	done = map[int]bool{}
	for _, family := range familiesOf(snapshots) {
		stretches := stretchesOf(file, family)
		spans := spansOf(file, stretches)
		if spans == nil {
			continue
		}
		for _, snapshot := range family {
			done[snapshot.Line] = true
		}
		for i, st := range stretches {
			if st.prepares() {
				continue
			}
			r := reading{file: file, labels: st.labels(file), snapshots: spans[i]}
			if len(spans[i]) == 0 {
				s.Notes = append(s.Notes, note.HalfPair.Say("This run has a snapshot on one side only, so its counters are not known.").
					Advise("Take a snapshot before and after each run.").
					About("", label.Only(r.labels, label.Variant, label.Case)).At(st.origin(file)))
				continue
			}
			if slices.ContainsFunc(st.blocks, func(b *block.Block) bool { return b.Part.Prepares != 0 }) {
				s.Notes = append(s.Notes, note.WideSnapshots.Say("The counters of this run include its warm-up.").At(st.origin(file)))
			}
			if r.run = s.runOf(file, st); len(spans[i]) == 1 {
				singles = append(singles, r)
			} else {
				s.addReading(r)
			}
		}
	}
	return done, singles
}

// stretchesOf cuts a file's results at each snapshot of a family.
func stretchesOf(file *block.File, family []block.Snapshot) []stretch {
	var all []stretch
	for _, b := range file.Blocks {
		first, last := b.FirstLine, b.LastLine
		if b.Run == nil && b.Part.Prepares == 0 {
			// A session goes on across its snapshots, whose queries it times too.
			counted := b.Samples.Filter(func(s block.Sample) bool { return s.Counts() })
			if len(counted) == 0 {
				continue
			}
			first, last = counted[0].Line, counted[len(counted)-1].Line
		}
		above := 0
		for above < len(family) && family[above].Line < first {
			above++
		}
		if above < len(family) && family[above].Line < last {
			return nil // it was taken while the block ran
		}
		if len(all) == 0 || above > 0 {
			all = append(all, stretch{before: family[:above]})
		}
		family, all[len(all)-1].blocks = family[above:], append(all[len(all)-1].blocks, b)
	}
	for i := range all {
		if all[i].after = family; i+1 < len(all) {
			all[i].after = all[i+1].before
		}
	}
	return all
}

// spansOf returns the snapshots that tell each stretch's counts: two to subtract, one that
// counts from a reset, or none. It returns nil if the layout is none of these, where R is a
// stretch and S a snapshot. More snapshots in a row are those of a polling loop.
//
//	S R S S R S    or S R S R S: the nearest on either side
//	S S R S S R    or R S S R S S: the pair beside it
//	R S R S        each minus the one before, unless the counters were reset
//	S R S R        the next minus each
func spansOf(file *block.File, stretches []stretch) [][]block.Snapshot {
	if len(stretches) < 2 || !areRuns(file, stretches) {
		return nil
	}
	between := group.Map(stretches[1:], func(st stretch) int { return len(st.before) })
	first, last := len(stretches[0].before), len(stretches[len(stretches)-1].after)
	inPairs := slices.Min(between) == 2
	oneSide := len(group.By(stretches, func(st stretch) string { return st.labels(file)[label.Variant] })) == 1
	wasReset := slices.Contains(resetSteps(slices.Concat(stretches[0].before, slices.Concat(group.Map(stretches, func(st stretch) []block.Snapshot { return st.after })...))), true)
	switch {
	case slices.Max(between) > 2, first == 0 && last == 0:
		return nil
	case inPairs && first == 2 && last == 0:
		return group.Map(stretches, func(st stretch) []block.Snapshot { return st.before })
	case inPairs && first == 0 && last == 2:
		return group.Map(stretches, func(st stretch) []block.Snapshot { return st.after })
	case slices.Max(between) == 1 && first == 0 && (wasReset || !oneSide):
		return group.Map(stretches, func(st stretch) []block.Snapshot { return st.after[:min(1, len(st.after))] })
	case slices.Max(between) == 1 && last == 0 && (wasReset || !oneSide):
		return nil // as likely each run's own counts, printed above it
	}
	return group.Map(stretches, func(st stretch) []block.Snapshot {
		if len(st.before) == 0 || len(st.after) == 0 {
			return nil
		}
		return []block.Snapshot{st.before[len(st.before)-1], st.after[0]}
	})
}

// areRuns tells runs, or cases, from the statements of one session with snapshots between them.
func areRuns(file *block.File, stretches []stretch) bool {
	return slices.ContainsFunc(stretches, func(st stretch) bool {
		return st.blocks[0].Run != nil || st.blocks[0].OtherRuns || !maps.Equal(st.labels(file), stretches[0].labels(file))
	})
}

func (st stretch) prepares() bool {
	return !slices.ContainsFunc(st.blocks, func(b *block.Block) bool { return b.Part.Prepares == 0 })
}

func (st stretch) origin(file *block.File) measure.Origin {
	return measure.Origin{Source: file.Source, Line: st.blocks[0].FirstLine}
}

// labels are those that all of its measured blocks have.
func (st stretch) labels(file *block.File) measure.Labels {
	var shared measure.Labels
	for _, b := range group.Filter(st.blocks, func(b *block.Block) bool { return b.Part.Prepares == 0 }) {
		if labels := file.LabelsAt(b.LastLine, b.Labels); shared == nil {
			shared = labels
		} else {
			shared = label.Shared(shared, labels)
		}
	}
	return label.Merge(shared, file.Labels)
}

// runOf returns the invocation that a stretch is. Any other gets a run of its own,
// whose transactions are not known.
func (s *subtraction) runOf(file *block.File, st stretch) *measure.Run {
	if len(st.blocks) == 1 && st.blocks[0].Run != nil {
		return st.blocks[0].Run
	}
	run := measure.Run{ID: fmt.Sprintf("%s, from line %d", file.Run.ID, st.blocks[0].FirstLine), Labels: st.labels(file), Origin: st.origin(file)}
	if !slices.ContainsFunc(s.Runs, func(known measure.Run) bool { return known.ID == run.ID }) {
		s.Runs = append(s.Runs, run)
	}
	return &run
}
