package assemble

import (
	"regexp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

var positionName = regexp.MustCompile(`^statement \d+(: |$)`)

// matchStoredHeadings makes a heading a label on all sides if it is one on any:
// a side with one case had no reason to.
func (a *assembly) matchStoredHeadings() {
	labelled := map[string]bool{}
	for _, file := range a.stored {
		for name := range file.Stored.labelNames() {
			labelled[name] = true
		}
	}
	for _, file := range a.files {
		if len(file.headings.states) == 0 || len(labelled) == 0 {
			continue
		}
		for name := range file.inForce()[0] {
			if labelled[name] && !slices.Contains(a.headingKeys, name) {
				a.headingKeys = append(a.headingKeys, name)
			}
		}
	}
	for _, file := range a.stored {
		for _, settings := range file.Stored.Settings {
			p := file.Stored.partAt(settings.Source)
			for name, value := range settings.Values {
				if (labelled[name] || slices.Contains(a.headingKeys, name)) && p.Labels[name] == "" && kindOf(p.was) == paths.Results {
					p.Labels[name] = value
					delete(settings.Values, name)
				}
			}
		}
	}
}

// labelNames are those of the series' labels that are not also settings.
func (s *Stored) labelNames() map[string]bool {
	names := map[string]bool{}
	for _, series := range s.Series {
		for name := range series.Labels {
			names[name] = true
		}
	}
	for _, settings := range s.Settings {
		for name := range settings.Values {
			delete(names, name)
		}
	}
	return names
}

// unnumberStored hands the stored unechoed timings back to their files, so
// that their positions are judged together with those of the raw files.
func (a *assembly) unnumberStored() {
	for _, file := range a.stored {
		s := file.Stored
		for _, series := range group.Filter(s.Series, func(x measure.Series) bool { return x.Unechoed }) {
			header := measure.Labels{}
			if name := positionName.ReplaceAllString(series.Labels[label.Benchmark], ""); name != "" {
				header[label.Benchmark] = name
			}
			for _, run := range series.Runs {
				p, sample := s.partAt(run.Source), sampleOf(series, run)
				sample.Labels = header
				p.Blocks = append(p.Blocks, Block{Block: block.Block{
					FirstLine: run.Line, Labels: label.Without(file.own(series.Labels, p), label.Benchmark), Samples: []block.Sample{sample},
				}})
			}
		}
		for _, p := range s.parts {
			slices.SortStableFunc(p.Blocks, func(x, y Block) int { return x.FirstLine - y.FirstLine })
		}
		s.Notes = slices.DeleteFunc(s.Notes, func(n measure.Note) bool {
			return n.Code == "mixed-statements" || n.Code == "truncated" && n.Advice == echoAdvice
		})
	}
}
