package assemble

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/cumulative"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// reading is one or more snapshots of the same rows, and the run they belong to.
type reading struct {
	file      *File
	labels    measure.Labels
	snapshots []block.Snapshot
	excluded  string
}

var sideValue = regexp.MustCompile(`(?i)^(before|after|pre|post|start|end)$`)

func (a *assembly) addSnapshots() {
	var singles []reading
	// paired says, for pg_stat_io and for histograms, whether any files are a named pair.
	paired := map[bool]bool{}
	for _, r := range a.readings() {
		var totals []block.Snapshot
		for _, snapshot := range r.snapshots {
			if snapshot.Whole {
				a.addReading(reading{file: r.file, labels: r.labels, snapshots: []block.Snapshot{snapshot}})
			} else {
				totals = append(totals, snapshot)
			}
		}
		families := cumulative.Families(totals)
		// A filter on the counts can leave a named pair without a row in common.
		if len(totals) == 2 && totals[0].Source != totals[1].Source && len(totals[0].IO) > 0 == (len(totals[1].IO) > 0) {
			families = [][]block.Snapshot{totals}
		}
		for _, family := range families {
			if r.snapshots = family; len(family) == 1 {
				singles = append(singles, r)
			} else {
				paired[len(family[0].IO) > 0] = paired[len(family[0].IO) > 0] || r.file.Side != paths.Unpaired
				a.addReading(r)
			}
		}
	}
	singles = slices.DeleteFunc(singles, func(r reading) bool {
		half := r.file.Side != paths.Unpaired && paired[len(r.snapshots[0].IO) > 0]
		if half {
			a.addHalfPair(r)
		}
		return half
	})
	for _, server := range byServer(singles) {
		a.addRunningTotals(server)
	}
}

// addHalfPair keeps a lifetime's totals out of the statistics over differences.
func (a *assembly) addHalfPair(r reading) {
	r.excluded = "half a pair"
	a.addReading(r)
	a.set.Notes = append(a.set.Notes, measure.Note{
		Code: "half-pair", Severity: measure.Warning, Origin: r.snapshots[0].Origin, Labels: label.Only(r.labels, label.Variant, label.Case),
		Message: "This snapshot is named as one of a pair, but the other is missing. It is left out, since it counts from the last reset and the other runs do not.",
		Advice:  "Look for the other snapshot, or repeat the run.",
	})
}

// readings gathers the snapshots of each file, or pair of files, under each heading.
func (a *assembly) readings() []reading {
	files := slices.Clone(a.files)
	slices.SortStableFunc(files, func(x, y *File) int { return cmp.Compare(x.Side, y.Side) })
	index := map[string]int{}
	var all []reading
	for _, file := range files {
		for _, block := range file.Blocks {
			if len(block.Snapshots) == 0 {
				continue
			}
			labels := label.Merge(file.run.Labels, a.labelsAt(file, block.FirstLine, block.Labels))
			if file.OneRun {
				labels = label.Merge(labels, file.run.Labels)
			}
			maps.DeleteFunc(labels, func(name, value string) bool { return file.Labels[name] == "" && sideValue.MatchString(value) })
			key := file.Group + label.Key(labels)
			if file.Side == paths.Unpaired {
				key += file.Source
			}
			if _, seen := index[key]; !seen {
				index[key] = len(all)
				all = append(all, reading{file: file, labels: labels})
			}
			all[index[key]].snapshots = append(all[index[key]].snapshots, block.Snapshots...)
		}
	}
	slices.SortStableFunc(all, func(x, y reading) int { return label.Compare(x.file.Source, y.file.Source) })
	return all
}

func (a *assembly) addReading(r reading) {
	reduced := cumulative.Reduce(r.snapshots, a.options.Percentiles)
	run := *r.file.run
	run.Excluded = cmp.Or(run.Excluded, r.excluded)
	for _, row := range reduced.IO {
		row.Labels, row.Run, row.Excluded = label.Merge(r.labels, row.Labels), run.ID, run.Excluded
		a.set.IO = append(a.set.IO, row)
	}
	for _, d := range reduced.Distributions {
		d.Labels, d.Run, d.Excluded = label.Merge(r.labels, d.Labels), run.ID, run.Excluded
		a.set.Distributions = append(a.set.Distributions, d)
	}
	for _, timeline := range reduced.Timelines {
		timeline.Labels, timeline.Run = label.Merge(r.labels, timeline.Labels), run.ID
		a.set.Timelines = append(a.set.Timelines, timeline)
	}
	for _, note := range reduced.Notes {
		note.Labels = label.Only(r.labels, label.Variant, label.Case)
		a.set.Notes = append(a.set.Notes, note)
	}
}
