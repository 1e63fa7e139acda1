package assemble

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/positions"
)

// gatherer makes series in two passes over the same blocks. It counts their runs first, since lists that grew to millions would take thrice the room.
type gatherer struct {
	labels   *labeller
	pool     sets.Pool
	unechoed positions.Timings
	// places has the series of each run that is yet to be filled in.
	places []int32
}

func newGatherer(files []*block.File, labels *labeller) *gatherer {
	g, echoed, unechoed := &gatherer{labels: labels}, 0, 0
	for _, file := range files {
		for _, b := range file.Blocks {
			if b.Samples.Any(func(t block.Traits) bool { return t.Unechoed }) {
				unechoed += b.Samples.Len()
			} else {
				echoed += b.Samples.Len()
			}
		}
	}
	g.unechoed.Grow(unechoed)
	g.places = make([]int32, 0, echoed)
	return g
}

// count is the first pass. It also gives the set the block's plans.
func (g *gatherer) count(set *measure.Set, file *block.File, b *block.Block) {
	if slices.ContainsFunc(b.Folded(), func(name string) bool { return file.LabelsAt(b.FirstLine, b.Labels)[name] != "" }) {
		b.Unfold() // a path or a heading has that label too, in which each row's is nested
	}
	for i := range b.Samples.Len() {
		s := b.Samples.At(i)
		placeInRun(&s.Sample, file, b)
		s.Labels = g.labels.at(file, b, s.Line, s.Labels)
		if s.Metric != block.Untimed {
			g.expect(&s, b.Along)
		}
		if s.Tree != nil {
			addPlan(set, s)
			eachCount(&s, func(count block.Sample) { g.expect(&count, "") })
		}
	}
}

func (g *gatherer) expect(s *block.Sample, along string) {
	if s.Unechoed {
		g.unechoed.Add(*s, g.pool.Expected())
		return
	}
	like := s.Series()
	like.Along = along
	g.places = append(g.places, int32(g.pool.Expect(&like, 1)))
}

// fill is the second pass.
func (g *gatherer) fill(file *block.File, b *block.Block) {
	put := func(run measure.Sample) {
		g.pool.Put(int(g.places[0]), run)
		g.places = g.places[1:]
	}
	for i := range b.Samples.Len() {
		s := b.Samples.At(i)
		if s.Unechoed {
			continue
		}
		if placeInRun(&s.Sample, file, b); s.Metric != block.Untimed {
			put(s.Sample)
		}
		if s.Tree != nil {
			eachCount(&s, func(count block.Sample) { put(count.Sample) })
		}
	}
}

// placeInRun fills in what the file says of a sample.
func placeInRun(s *measure.Sample, file *block.File, b *block.Block) {
	s.Run, s.Commit = file.RunOf(b).ID, cmp.Or(s.Commit, file.Commit)
	if b.Run != nil {
		s.Excluded = cmp.Or(s.Excluded, b.Run.Excluded)
	}
}
