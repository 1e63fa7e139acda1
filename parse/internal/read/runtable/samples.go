package runtable

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

var (
	plainWord = regexp.MustCompile(`^\w[\w.+/-]*$`)
	hash      = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
	namesRef  = anyWord(`git|ref|tag|changeset`)
)

func (s *sheet) mayFold() bool { return s.given.FoldDates && len(s.rows) > block.MostPastedRows }

// foldableBuilds returns the factors of a long history that name the build of each night: they are
// new on many nights, or the table is that of one night. Their cells are empty or words, in which nothing is to hide.
func (s *sheet) foldableBuilds() []*column {
	const many = 10
	clock := s.firstOfKind(moment)
	return group.Filter(s.withRole(factorRole), func(c *column) bool {
		if !s.mayFold() || c == clock {
			return false
		}
		cells, nights := s.distinct(c), len(s.rows)
		if !lex.NamesBuild(c.name) && !namesRef.MatchString(c.name) && (clock == nil || !s.hasHashOfEachNight(c, clock)) {
			return false
		}
		if clock != nil {
			nights = len(s.distinct(clock))
		}
		return (len(cells) >= many && len(cells) <= 2*nights || len(cells) == 1 && (clock == nil || nights == 1)) &&
			!slices.ContainsFunc(cells, func(cell string) bool { return !plainWord.MatchString(cell) && !table.IsNull(cell) })
	})
}

// hasHashOfEachNight knows a column of commits under any name: its cells are hashes, and a night has only one.
func (s *sheet) hasHashOfEachNight(c, clock *column) bool {
	cells := s.distinct(c)
	if c == s.variantColumn() || slices.Contains(append(label.Identity(), label.Variant, label.Benchmark), c.name) {
		return false
	}
	if slices.ContainsFunc(cells, func(cell string) bool { return !hash.MatchString(cell) }) || !slices.ContainsFunc(cells, func(cell string) bool { return !lex.IsNumber(cell) }) {
		return false
	}
	ofNight := map[string]string{}
	for row := range s.rows {
		night, cell := s.cell(row, clock), s.cell(row, c)
		if cmp.Or(ofNight[night], cell) != cell {
			return false
		}
		ofNight[night] = cell
	}
	return true
}

// foldableClock returns the column of dates of a long history, if they can be kept with the runs and not among their labels.
func (s *sheet) foldableClock() *column {
	clock := s.firstOfKind(moment)
	if !s.mayFold() || clock == nil || clock.role != factorRole {
		return nil
	}
	if slices.Contains(group.MapOnAllCores(s.distinct(clock), func(cell string) bool { return lex.LooksLikeDate(cell) && !lex.IsNumber(cell) }), false) {
		return nil
	}
	return clock
}

// addSamples makes one of each value in each row.
func (s *sheet) addSamples(b *block.Block, values []*valueColumn) error {
	clock := s.foldableClock()
	if clock != nil {
		s.noteSimilarLabels(clock, s.distinct(clock))
		b.Along = clock.name
	}
	folded := s.foldableBuilds()
	b.Builds = namesOf(folded)
	labels, kinds := s.labelRows(slices.DeleteFunc(s.withRole(factorRole), func(c *column) bool { return c == clock || slices.Contains(folded, c) }))
	var builds []measure.Labels
	var buildOfRow []int32
	if len(folded) > 0 {
		builds, buildOfRow = s.labelRows(folded)
	}
	b.Samples.Grow(len(s.rows) * len(values))
	return s.eachSample(values, func(row int, sample *block.Sample) {
		if builds != nil {
			sample.Build = &builds[buildOfRow[row]]
		}
		if sample.Labels = labels[kinds[row]]; !b.MayBePasted() && b.Samples.Len() >= block.MostPastedRows {
			sample.Text = "" // the ledger reads no further
		}
		b.Samples.Add(*sample)
	})
}
