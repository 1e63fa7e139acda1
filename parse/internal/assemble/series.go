package assemble

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// addBlocks adds a file's samples, timelines and settings.
func (a *assembly) addBlocks(file *File) {
	for _, block := range file.Blocks {
		run := file.runOf(block)
		for _, sample := range block.Samples {
			sample.Labels = a.labelsAt(file, sample.Line, block.Labels, sample.Labels)
			sample.Run = run.ID
			if block.Run != nil {
				sample.Excluded = cmp.Or(sample.Excluded, run.Excluded)
			}
			a.addSample(sample)
		}
		for _, timeline := range block.Timelines {
			timeline.Labels, timeline.Run = label.Merge(run.Labels, timeline.Labels), run.ID
			a.set.Timelines = append(a.set.Timelines, timeline)
		}
		for _, d := range block.Distributions {
			d.Labels, d.Run, d.Excluded = label.Merge(run.Labels, d.Labels), run.ID, run.Excluded
			a.set.Distributions = append(a.set.Distributions, d)
		}
		if len(block.Settings) > 0 {
			a.addSettings(file, block.FirstLine, block.Settings)
		}
	}
	if states := file.headings.states; len(states) > 0 {
		a.addSettings(file, states[0].line, label.Without(file.inForce()[0], a.headingKeys...))
	}
}

func (a *assembly) addSample(sample block.Sample) {
	key := sample.Metric + "\x00" + sample.Unit + "\x00" + label.Key(sample.Labels)
	index, seen := a.seriesIndex[key]
	if !seen {
		index = len(a.set.Series)
		a.seriesIndex[key] = index
		a.set.Series = append(a.set.Series, measure.Series{
			Metric: sample.Metric, Unit: sample.Unit, Better: sample.Better, Role: sample.Role, Labels: sample.Labels,
		})
	}
	series := &a.set.Series[index]
	if sample.Role == measure.Primary {
		series.Role = measure.Primary
	}
	series.Runs = append(series.Runs, sample.Sample)
	if sample.Unechoed {
		a.unechoed[index], series.Unechoed = true, true
	}
}
