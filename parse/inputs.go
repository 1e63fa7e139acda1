package parse

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/witness"
)

// loaded is an Input with its files.
type loaded struct {
	Input
	files []*block.File
}

func isWitness(f *block.File) bool { return f.Skipped == "" && f.Kind() == block.Witness }

func (in loaded) measures() bool { return slices.ContainsFunc(in.files, (*block.File).Measures) }

func (in loaded) onlyWatches() bool {
	return !in.measures() && slices.ContainsFunc(in.files, isWitness)
}

// arrangeInputs numbers the inputs that may be variants, and lists all files. A log, samples or a monitor may
// be named beside the runs that they watched, and are then no variant. If there are no runs, they are the results.
func (r *reading) arrangeInputs(inputs []loaded) (places []paths.Input, files []*block.File, err error) {
	hasRuns := slices.ContainsFunc(inputs, loaded.measures)
	if hasRuns { // "compare results/*" names collect's own file too
		inputs = group.Filter(inputs, func(in loaded) bool {
			return len(in.files) > 1 || !in.files[0].Has(func(b *block.Block) bool { return b.Format == runrecord.Format })
		})
	}
	for _, in := range inputs {
		number := len(places)
		if hasRuns && in.onlyWatches() {
			if number = -1; in.Name != "" && !slices.ContainsFunc(inputs, func(other loaded) bool { return other.Name == in.Name && other.measures() }) {
				return nil, nil, in.onlyWatchedError()
			}
		} else {
			places = append(places, paths.Input{Name: in.Name, Path: in.Path})
		}
		for _, file := range in.files {
			if file.Input = number; in.Name != "" && isWitness(file) {
				file.Labels = measure.Labels{label.Variant: in.Name}
			}
		}
		if files = append(files, in.files...); !hasRuns && in.onlyWatches() && !r.mayLead(in) {
			return nil, nil, fmt.Errorf("%s: none of its %d files holds a result; to use its logs or samples alone, name them.\n%s",
				in.Path, len(in.files), whyUnread(rank.Likeliest(group.Filter(in.files, mayBeResult))))
		}
	}
	if !hasRuns {
		isNamed := slices.ContainsFunc(inputs, func(in loaded) bool { return in.Name != "" })
		witness.Promote(files, r.Compare && len(inputs) > 1 || isNamed, r.History)
	}
	for i, in := range inputs {
		// Settings may be named beside the runs that they belong to, but are no variant.
		alone := r.Compare && in.Name == "" || i == len(inputs)-1 && !slices.ContainsFunc(files, (*block.File).Measures)
		if alone && !in.measures() && !in.onlyWatches() {
			return nil, nil, fmt.Errorf("%s: it holds settings, but no measurement.\n%s", in.Path, formatHint)
		}
	}
	return places, files, nil
}

// mayLead reports whether a folder's witnesses may stand for it. Results that could not be read must not
// be passed over for them, other than to describe a server's log.
func (r *reading) mayLead(in loaded) bool {
	isLog := func(f *block.File) bool { return r.serverLogOf[f] != nil }
	return !slices.ContainsFunc(in.files, mayBeResult) || !r.Compare && !r.History && slices.ContainsFunc(in.files, isLog)
}

func mayBeResult(f *block.File) bool {
	return f.Skipped != "" && !rank.IsToldByName(f) && !rank.NamesWatcher(f)
}

func (in loaded) onlyWatchedError() error {
	return fmt.Errorf("%s: it holds a log or samples, but no results, and is not of the time of the other runs", in.Path)
}

// refuseLostSides keeps a variant whose runs left nothing but a log from passing for a witness of the others.
func (r *reading) refuseLostSides(inputs []loaded, set *measure.Set) error {
	watching := group.Filter(inputs, func(in loaded) bool { return in.onlyWatches() && in.Name == "" && in.files[0].Path != "" })
	if !r.Compare || len(watching) == 0 {
		return nil
	}
	used := map[string]bool{}
	sets.Visit(set, func(item sets.Item) {
		if item.Run != nil && *item.Run != "" && item.Origin != nil {
			used[item.Origin.Source] = true
		}
	})
	for _, in := range watching {
		if !slices.ContainsFunc(in.files, func(f *block.File) bool { return used[f.Source] }) {
			return in.onlyWatchedError()
		}
	}
	return nil
}
