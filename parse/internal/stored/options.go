package stored

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Options are those of the call that also bear on stored results.
type Options struct {
	Percentiles []float64
	Skip        time.Duration
}

// applyTo gives stored histograms the percentiles that are asked for, and
// tells of the options that only raw files can follow.
func (o Options) applyTo(file *block.File) {
	s, lacking := file.Stored, map[string]bool{}
	for _, d := range s.Distributions {
		for _, percent := range o.Percentiles {
			switch _, has := d.Percentiles[hist.Name(percent)]; {
			case has || len(d.Percentiles) == 0:
			case d.MeanBounds != nil:
				d.Percentiles[hist.Name(percent)] = hist.Percentile(d.Buckets, percent)
			default:
				lacking[hist.Name(percent)] = true
			}
		}
	}
	if len(lacking) > 0 {
		s.Notes = append(s.Notes, note.StoredOptions.Say("This result was stored without %s, which only the raw logs can give.",
			strings.Join(slices.Sorted(maps.Keys(lacking)), ", ")).In(file.Source))
	}
	if o.Skip > 0 && len(s.Timelines) > 0 && note.Count(s.Notes, note.StartSkipped) == 0 {
		s.Notes = append(s.Notes, note.StoredOptions.Say("--skip cannot change a stored result; its runs count as they did when it was stored.").In(file.Source))
	}
}
