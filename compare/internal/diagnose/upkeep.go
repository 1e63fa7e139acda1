package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// upkeep tells which runs a checkpoint or a vacuum fell into, of those that a server's log covers.
type upkeep struct {
	covered map[string]bool
	// quiet are the other runs with a clock. A log that ends before them may have had nothing to say, or may be cut.
	quiet map[string]bool
	// fell has, for each name of incident.UpkeepName, the first such event of each run.
	fell map[string]map[string]measure.Event
}

// upkeepOf passes over the vacuums of small tables, of which every run has some.
func upkeepOf(set *measure.Set) upkeep {
	const longVacuum, leastShare = 1000, 0.05 // milliseconds, or a part of the run
	u, lengths := upkeep{map[string]bool{}, map[string]bool{}, map[string]map[string]measure.Event{}}, map[string]float64{}
	for _, run := range set.Runs {
		if run.ServerLog != "" && run.Duration != nil && run.Excluded == "" {
			u.covered[run.ID], lengths[run.ID] = true, *run.Duration
		} else if run.Start != nil && run.Duration != nil && run.Excluded == "" {
			u.quiet[run.ID] = true
		}
	}
	for _, e := range set.Events {
		name := incident.UpkeepName(e)
		if name == "" || !u.covered[e.Run] || name != incident.Checkpoint && *cmp.Or(e.Duration, new(0.0)) < min(longVacuum, leastShare*lengths[e.Run]) {
			continue
		}
		if u.fell[name] == nil {
			u.fell[name] = map[string]measure.Event{}
		}
		if _, known := u.fell[name][e.Run]; !known {
			u.fell[name][e.Run] = e
		}
	}
	return u
}

// Upkeep notes the checkpoints and vacuums that fell into some runs and not into others.
func Upkeep(set *measure.Set) (notes []measure.Note) {
	u := upkeepOf(set)
	for _, name := range slices.Sorted(maps.Keys(u.fell)) {
		hit := group.Filter(set.Runs, func(run measure.Run) bool { _, fell := u.fell[name][run.ID]; return fell })
		if len(hit) == len(u.covered)+len(u.quiet) {
			continue
		}
		which := group.Map(hit, func(run measure.Run) string { return phrase.RunName(run.ID, run.Labels) })
		notes = append(notes, note.UnevenEvents.Say("%s fell into %d of %d runs: %s.%s", withArticle(name), len(hit), len(u.covered)+len(u.quiet), phrase.Listed(which, 4), u.doubt()).At(u.fell[name][hit[0].ID].Origin))
	}
	return notes
}

// behind names the upkeep that fell into all the odd runs of a series, and into under half of the others.
func (u upkeep) behind(runs sets.Runs, odd []int) string {
	for _, name := range slices.Sorted(maps.Keys(u.fell)) {
		var inOdd, inOthers, others int
		for i, run := range runs {
			_, fell := u.fell[name][run.Run]
			switch isOdd := slices.Contains(odd, i); {
			case isOdd && fell:
				inOdd++
			case !isOdd && (u.covered[run.Run] || u.quiet[run.Run]):
				if others++; fell {
					inOthers++
				}
			}
		}
		if inOdd == len(odd) && 2*inOthers < others {
			return fmt.Sprintf(" %s fell into %s, and into %s of the %d others, which may explain it.", withArticle(name),
				phrase.Agree(len(odd), "that run", "each of them"), cmp.Or(strings.TrimPrefix(strconv.Itoa(inOthers), "0"), "none"), others)
		}
	}
	return ""
}

func (u upkeep) doubt() string {
	if len(u.quiet) == 0 {
		return ""
	}
	return fmt.Sprintf(" No log has entries both before and after %d of the others, so theirs may be missing.", len(u.quiet))
}

func withArticle(name string) string {
	if name == incident.Autovacuum {
		return "A long autovacuum"
	}
	return "A " + name
}
