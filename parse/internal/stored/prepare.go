package stored

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

func variantNames(s *block.Stored) []string {
	return group.Unique(group.Map(s.Variants, func(v measure.Variant) string { return v.Name }))
}

// Pick keeps one variant of a stored result, as "old.json#master" asks, and what
// all variants share.
func Pick(file *block.File, name string) error {
	s := file.Stored
	kept := group.Filter(s.Variants, func(v measure.Variant) bool { return v.Name == name })
	if len(s.Variants) == 0 {
		return fmt.Errorf("%s#%s: this stored result has no variants; give the file alone", file.Source, name)
	}
	if len(kept) == 0 {
		return fmt.Errorf("%s#%s: there is no such variant; the variants are %s", file.Source, name, strings.Join(variantNames(s), ", "))
	}
	isOurs := func(labels measure.Labels) bool { return cmp.Or(labels[label.Variant], name) == name }
	theirs := map[string]bool{}
	for _, record := range s.Files {
		theirs[record.Source] = true
	}
	s.Files = group.Filter(s.Files, func(record measure.File) bool { return isOurs(record.Labels) })
	for _, record := range s.Files {
		delete(theirs, record.Source)
	}
	sets.Keep(&s.Set, func(item sets.Item) bool {
		if len(kept) == 1 && kept[0].Section != "" {
			*item.Labels = label.Without(*item.Labels, label.Section)
		}
		if item.Origin == nil { // a series
			return (*item.Labels)[label.Variant] == name
		}
		return isOurs(*item.Labels) && !theirs[item.Origin.Source]
	})
	s.Variants, s.Picked = []measure.Variant{{Name: name}}, name
	return nil
}

// Alone returns the set of a stored result that is a call's only input, as it was.
func Alone(file *block.File, options Options) *measure.Set {
	s := file.Stored
	for i := range s.Files {
		s.Files[i].Stored = cmp.Or(s.Files[i].Stored, file.Source)
	}
	if slices.Equal(options.Percentiles, hist.DefaultPercentiles()) {
		options.Percentiles = nil
	}
	options.applyTo(file)
	return &s.Set
}

// Prepare gives a stored result what it takes to be placed among other files: its date and its sources.
func Prepare(file *block.File) {
	s := file.Stored
	sets.DropHistory(&s.Set)
	file.Point = dateOf(s)
	used := group.Filter(s.Files, func(record measure.File) bool {
		return record.Skipped == "" && record.Source != "" && !onlyWatched(record)
	})
	// A companion has its leader's name, and so counts as one of its kind.
	kinds := map[string]block.Kind{}
	for _, same := range group.By(used, func(record measure.File) string { return record.Name }) {
		kinds[same[0].Name] = slices.Min(group.Map(same, kindOf))
	}
	for _, record := range used {
		source := block.Source{File: record, Kind: kinds[record.Name]}
		source.Name, source.Labels = cmp.Or(record.Name, record.Labels[label.Case]), nil
		s.Sources = append(s.Sources, source)
	}
}

// onlyWatched reports a log or samples beside the results, which took no part in naming their cases.
func onlyWatched(record measure.File) bool {
	return record.Name == "" && len(record.Blocks) > 0 && !slices.ContainsFunc(record.Blocks, func(b measure.Block) bool {
		return !slices.Contains([]string{"server-log", "csvlog", "jsonlog", "pg_stat_activity", "iostat", "vmstat"}, b.Format)
	})
}

// kindOf is block.File.Kind for a stored record, which has only its blocks' formats to go by.
func kindOf(record measure.File) block.Kind {
	kind := block.Settings
	for _, b := range record.Blocks {
		kind = min(kind, kindOfFormat(b.Format))
	}
	return kind
}

func kindOfFormat(format string) block.Kind {
	switch {
	case format == "pgbench-log":
		return block.Log
	case format == "histogram" || format == "trace" || metric.ViewNamed(format) != nil:
		return block.Snapshots
	case format == "settings":
		return block.Settings
	}
	return block.Results
}

// dateOf is the date of the first run. It is "" if the runs span more than two
// days in a row, since they are then a history by themselves.
func dateOf(s *block.Stored) string {
	var dates []string
	for _, run := range s.Runs {
		if run.Date != nil && len(*run.Date) >= len(time.DateOnly) {
			dates = append(dates, *run.Date)
		}
	}
	if len(dates) == 0 || s.History {
		return ""
	}
	first, errFirst := time.Parse(time.DateOnly, slices.Min(dates)[:len(time.DateOnly)])
	last, errLast := time.Parse(time.DateOnly, slices.Max(dates)[:len(time.DateOnly)])
	if errFirst != nil || errLast != nil || last.Sub(first) > 24*time.Hour {
		return ""
	}
	return slices.Min(dates)
}
