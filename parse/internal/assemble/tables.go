package assemble

import (
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// pool counts the runs of tables beforehand, since lists that grew to millions would take thrice the room.
type pool struct {
	sets.Pool
	labels   *labeller
	expected map[seriesID]int
}

// seriesID goes by the map that the labeller gives.
type seriesID struct {
	labels        uintptr
	metric, along string
}

func idOf(s measure.Series) seriesID { return seriesID{label.Place(s.Labels), s.Metric, s.Along} }

func isTable(b *block.Block) bool { return b.IsTable }

func newPool(files []*block.File, labels *labeller) *pool {
	p, runs, unechoed := &pool{labels: labels, expected: map[seriesID]int{}}, 0, 0
	for _, file := range files {
		for _, b := range file.Blocks {
			unechoed += group.Count(b.Samples, func(s block.Sample) bool { return s.Unechoed })
		}
		for _, b := range group.Filter(file.Blocks, isTable) {
			runs += b.Len()
			for i, count := range b.RunsOfSamples() {
				p.expected[idOf(p.seriesOf(file, b, i))] += count
			}
		}
	}
	const others = 64
	p.Reserve(len(p.expected)+unechoed+others, runs+unechoed)
	return p
}

func (p *pool) seriesOf(file *block.File, b *block.Block, sample int) measure.Series {
	s := &b.Samples[sample]
	series := seriesOf(*s, p.labels.at(file, b, s.Line, s.Labels))
	if b.IsFolded() {
		series.Along = b.Fold.Along
	}
	return series
}

// addTable lets place fill in what the file says of each run.
func (p *pool) addTable(file *block.File, b *block.Block, place func(*measure.Sample)) {
	places := make([]int, len(b.Samples))
	for i := range places {
		series := p.seriesOf(file, b, i)
		places[i] = p.Expect(series, p.expected[idOf(series)])
	}
	var run measure.Sample
	for i := range b.Len() {
		var sample int
		sample, run = b.RunAt(i)
		place(&run)
		p.Series[places[sample]].Runs = append(p.Series[places[sample]].Runs, run)
	}
}

// unfoldNested unfolds the tables whose dates a path or a heading has a label for too, since each row's is then nested in that.
func unfoldNested(files []*block.File) {
	for _, file := range files {
		for _, b := range file.Blocks {
			if b.IsFolded() && file.LabelsAt(b.FirstLine, b.Labels)[b.Fold.Along] != "" {
				b.Unfold()
			}
		}
	}
}
