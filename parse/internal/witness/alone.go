package witness

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// logEnding tells the formats apart in which a server may write one log.
var logEnding = regexp.MustCompile(`\.(log|csv|json)$`)

// Promote makes witnesses the results of a call that has no others. The logs lead if there are any, else the wait
// samples, else one kind of monitor. Rotated files follow the first of them, unless dates are points of a history.
func Promote(files []*block.File, inputsAreVariants, history bool) {
	watching := group.Filter(files, func(f *block.File) bool { return f.Skipped == "" && f.Kind() == block.Witness })
	if len(watching) == 0 {
		return
	}
	partOf := func(f *block.File) part { return part{f, f.Blocks[slices.IndexFunc(f.Blocks, isWatch)]} }
	best := slices.MinFunc(watching, func(x, y *block.File) int { return partOf(x).Watch.Rank() - partOf(y).Watch.Rank() })
	leading := group.Filter(watching, func(f *block.File) bool { return partOf(f).family() == partOf(best).family() })
	for _, rotated := range group.By(leading, func(f *block.File) string {
		switch name := logEnding.ReplaceAllString(rotationOf(f), ""); {
		case history:
			return fmt.Sprint(f.Input, f.Source)
		case inputsAreVariants:
			return fmt.Sprint(f.Input, name)
		default:
			return name
		}
	}) {
		for _, b := range group.Filter(rotated[0].Blocks, isWatch) {
			b.Kind = block.Results
		}
		for _, file := range rotated[1:] {
			file.Leader = rotated[0]
		}
	}
}

func isWatch(b *block.Block) bool { return b.Watch != nil }

// observe gives a run that is no benchmark the time for which its server was watched, so that other files can be set beside it.
func (j *joining) observe(c *chain) {
	if len(c.near) != 1 || c.near[0].Pace != nil || c.near[0].isBenchmark() {
		return
	}
	run, times := c.near[0], c.times()
	if settled := clock.Settle(times, nil, j.Zone); settled.Known && !times.First.IsZero() {
		span := settled.Span(times)
		run.Pace = &pace.Run{Source: times.Source, Start: &span.From, Length: float64(span.To-span.From) / 1000}
	}
}

func (r *Run) isBenchmark() bool {
	return r.File.Has(func(b *block.Block) bool { return b.Kind == block.Results && !isWatch(b) })
}

// IsObserved reports a run that is only the time for which a server was watched.
func (r *Run) IsObserved() bool { return r.Pace != nil && len(r.Pace.Steps) == 0 }

// leads reports whether the chain is all that its run is.
func (c *chain) leads() bool {
	return len(c.near) == 1 && c.near[0].File == cmp.Or(c.file().Leader, c.file()) && !c.near[0].isBenchmark()
}
