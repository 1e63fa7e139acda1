package parse

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/assemble"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/cumulative"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
	"github.com/pgverdict/pgverdict/parse/internal/positions"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/read/headings"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql"
	"github.com/pgverdict/pgverdict/parse/internal/read/settings"
	"github.com/pgverdict/pgverdict/parse/internal/stored"
	"github.com/pgverdict/pgverdict/parse/internal/witness"
)

// join makes one set of the files that were read. Its steps are all that passes between files.
func (r *reading) join(inputs []paths.Input, files []*block.File) (*measure.Set, error) {
	forStored := stored.Options{Percentiles: r.Percentiles, Skip: r.Skip}
	if only := files[0].Stored; len(files) == 1 && only != nil && inputs[0].Name == "" && (!r.History || only.History) {
		set := stored.Alone(files[0], forStored)
		assemble.NameQueries(set, nil, assemble.TakeQueryNames(set))
		return set, nil
	}
	slices.SortStableFunc(files, func(x, y *block.File) int { return label.Compare(x.Source, y.Source) })

	// Witnesses take no part in how the results are read.
	watching := inUse(files, isWitness)
	all, files := files, group.Filter(files, func(f *block.File) bool { return !isWitness(f) })

	continued := rank.DropContinued(inUse(files, nil))

	// The paths give each file its variant, its case and its leader.
	r.logs.NameThreads(files)
	for _, file := range inUse(files, isStored) {
		stored.Prepare(file)
	}
	arranged, err := paths.Arrange(inputs, inUse(files, nil), paths.Options{Compare: r.Compare, Base: r.Base, Pattern: r.Pattern, History: r.History})
	if err != nil {
		return nil, err
	}
	raw, kept := inUse(files, isRaw), inUse(files, isStored)
	storedVariants, err := stored.Variants(kept)
	if err != nil {
		return nil, err
	}

	// Each reader finishes what spans files.
	notes, err := r.logs.Join(raw)
	if err != nil {
		return nil, err
	}
	variants := slices.Concat(arranged.Variants, storedVariants, prose.LabelSections(raw))
	notes = append(notes, psql.PlaceErrors(files)...)
	settings.ApplyAlterSystem(raw)
	labelling := headings.PickLabels(raw, stored.LabelNames(kept))
	if len(distinct(variants)) == 0 {
		variants = headings.NameVariants(raw, r.Base)
	}
	placePlain(files, distinct(variants), labelling)
	plain := group.Filter(files, func(f *block.File) bool { return f.Plain != nil })

	// From here on, only the set changes.
	set, unechoed := assemble.Join(raw, plain)
	set.Variants, set.Pattern, set.Notes = distinct(variants), arranged.Pattern, slices.Concat(arranged.Notes, continued, notes, set.Notes)
	runs, pooled := witness.RunsOf(raw), len(set.Series)
	if err := witness.Join(&set, slices.Concat(raw, watching), runs, witness.Options{Zone: r.zone, MeasureLogs: r.measureLogs}); err != nil {
		return nil, err
	}
	set.Files = assemble.Records(all)
	sets.Append(&set, cumulative.Subtract(raw, runs, cumulative.Options{Percentiles: r.Percentiles, Zone: r.zone}))
	names := map[string]string{}
	for _, file := range kept {
		assemble.MarkCommit(file)
		maps.Copy(names, assemble.TakeQueryNames(&file.Stored.Set))
	}
	stored.Join(&set, unechoed, kept, labelling, forStored)
	read := slices.Concat(raw, group.Map(plain, func(f *block.File) *block.File { return f.Plain }))
	positions.Number(&set, unechoed, read, len(kept) == 0 && len(set.Series) == pooled)
	sets.FoldRest(&set)
	assemble.NameQueries(&set, read, names)
	set.Notes = append(set.Notes, assemble.Notes(all)...)
	return &set, nil
}

func isStored(f *block.File) bool { return f.Stored != nil }
func isRaw(f *block.File) bool    { return f.Stored == nil }

// inUse returns the files that are not skipped, and pass the test if there is one.
func inUse(files []*block.File, test func(*block.File) bool) []*block.File {
	return group.Filter(files, func(f *block.File) bool { return f.Skipped == "" && (test == nil || test(f)) })
}

// distinct keeps the first mention of each variant.
func distinct(variants []measure.Variant) []measure.Variant {
	named := group.Filter(variants, func(v measure.Variant) bool { return v.Name != "" })
	return group.Map(group.By(named, func(v measure.Variant) [2]string { return [2]string{v.Section, v.Name} }),
		func(same []measure.Variant) measure.Variant { return same[0] })
}
