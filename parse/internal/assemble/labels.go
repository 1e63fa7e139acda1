package assemble

import (
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// labeller is File.LabelsAt for thousands of runs of a few cases, which share the maps that it returns.
type labeller struct {
	ofFiles, ofBlocks label.Store
	// nested goes by the places of the maps that went in. The files keep those in use.
	nested map[[4]uintptr]measure.Labels
}

func newLabeller() *labeller { return &labeller{nested: map[[4]uintptr]measure.Labels{}} }

// at returns the labels of something in a block, whose own may be nil.
func (l *labeller) at(file *block.File, b *block.Block, line int, own measure.Labels) measure.Labels {
	heading := file.Headings.At(line)
	if len(own) == 0 {
		own = nil
	} else if len(heading)+len(b.Labels)+len(file.Labels) == 0 {
		return own
	}
	key := [4]uintptr{label.Place(l.ofFiles.Share(file.Labels)), label.Place(heading), label.Place(l.ofBlocks.Share(b.Labels)), label.Place(own)}
	labels, known := l.nested[key]
	if !known {
		labels = file.LabelsAt(line, b.Labels, own)
		l.nested[key] = labels
	}
	return labels
}
