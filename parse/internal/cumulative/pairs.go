package cumulative

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/witness"
)

// reading is one or more snapshots of the same rows, and the run they belong to.
type reading struct {
	file *block.File
	// run is nil for that of the file.
	run       *measure.Run
	labels    measure.Labels
	snapshots []block.Snapshot
	excluded  string
}

// sideValue matches the value of a heading such as "phase=before", which must not part a pair.
var sideValue = regexp.MustCompile(`(?i)^(` + lex.BeforeWords + `|` + lex.AfterWords + `)$`)

// subtraction gathers what the snapshots of some files counted.
type subtraction struct {
	measure.Set
	Options
	runs   map[*measure.Run]*witness.Run
	places witness.Places
	// unmoved has the difference of each idle row with itself, and labelled the labels that rows share over the runs.
	unmoved  map[uintptr]map[string]float64
	labelled map[[2]string]measure.Labels
	keyOf    func(measure.Labels) string
}

// Options steer Subtract.
type Options struct {
	Percentiles []float64
	// Zone is --tz, or nil.
	Zone *time.Location
}

// Subtract returns what the files' snapshots counted. The files must have their runs.
//
//	snapshots among a file's runs    those on either side of each
//	several snapshots in one file    the last minus the first
//	run1.before.csv, run1.after.csv  the second minus the first
//	run1.csv, run2.csv, run3.csv     each minus the one before, if they are one
//	                                 server's totals; otherwise each as it is
func Subtract(files []*block.File, runs []*witness.Run, options Options) measure.Set {
	if !slices.ContainsFunc(files, func(f *block.File) bool { return f.Has(func(b *block.Block) bool { return len(b.Snapshots) > 0 }) }) {
		return measure.Set{}
	}
	s := subtraction{Options: options, runs: map[*measure.Run]*witness.Run{}, places: witness.PlacesOf(runs)}
	s.unmoved, s.labelled = map[uintptr]map[string]float64{}, map[[2]string]measure.Labels{}
	s.IO = slices.Grow(s.IO, mostIORows(files))
	s.keyOf = group.Remember(label.Key)
	for _, run := range runs {
		s.runs[run.Run] = run
	}
	var singles []reading
	// paired says, for each view, whether any files are a named pair.
	paired := map[*metric.View]bool{}
	done := map[*block.File]map[int]bool{}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Leader == nil }) {
		var own []reading
		done[file], own = s.addAppended(file)
		singles = append(singles, own...)
	}
	for _, r := range readingsIn(files, done) {
		var totals []block.Snapshot
		for _, snapshot := range r.snapshots {
			if snapshot.Whole {
				s.addReading(reading{file: r.file, labels: r.labels, snapshots: []block.Snapshot{snapshot}})
			} else {
				totals = append(totals, snapshot)
			}
		}
		var families [][]block.Snapshot
		for _, same := range group.By(totals, func(s block.Snapshot) *metric.View { return s.View }) {
			// A filter on the counts can leave a named pair without a row in common.
			if len(same) == 2 && same[0].Source != same[1].Source {
				families = append(families, same)
			} else {
				families = append(families, familiesOf(same)...)
			}
		}
		for _, family := range families {
			r.snapshots = family
			if len(family) == 1 {
				singles = append(singles, r)
			} else {
				paired[family[0].View] = paired[family[0].View] || r.file.Side != block.Unpaired
				s.addReading(r)
			}
		}
	}
	var unpaired []reading
	for _, r := range singles {
		if r.file.Side != block.Unpaired && paired[r.snapshots[0].View] {
			s.addHalfPair(r)
		} else {
			unpaired = append(unpaired, r)
		}
	}
	for _, server := range byServer(unpaired) {
		s.addRunningTotals(server)
	}
	return s.Set
}

// mostIORows is about how many rows of pg_stat_io the files will give.
func mostIORows(files []*block.File) (rows int) {
	for _, file := range files {
		for _, b := range file.Blocks {
			if len(b.Snapshots) > 0 && b.Snapshots[0].View == metric.StatIO && file.Side != block.Before {
				rows += len(b.Snapshots[0].Rows)
			}
		}
	}
	return rows
}

// addHalfPair excludes a run3.after.csv whose run3.before.csv is missing. It counts
// from the last reset, and would dwarf the differences of the other runs.
func (s *subtraction) addHalfPair(r reading) {
	r.excluded = sets.HalfPair
	s.addReading(r)
	s.Notes = append(s.Notes, note.HalfPair.Say("This snapshot is named as one of a pair, but the other is missing. "+
		"It is left out, since it counts from the last reset and the other runs do not.").
		About("", label.Only(r.labels, label.Variant, label.Case)).At(r.snapshots[0].Origin))
}

// readingsIn gathers the snapshots of each file, or pair of files, under each heading,
// but for those on the lines that are done.
func readingsIn(files []*block.File, done map[*block.File]map[int]bool) []reading {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(x, y *block.File) int { return cmp.Compare(x.Side, y.Side) })
	index := map[string]int{}
	var all []reading
	for _, file := range files {
		for _, b := range file.Blocks {
			snapshots := group.Filter(b.Snapshots, func(s block.Snapshot) bool { return s.Whole || !done[file][s.Line] })
			if len(snapshots) == 0 {
				continue
			}
			labels := label.Merge(file.Run.Labels, file.LabelsAt(b.FirstLine, b.Labels))
			if file.IsOneRun() {
				labels = label.Merge(labels, file.Run.Labels)
			}
			maps.DeleteFunc(labels, func(name, value string) bool { return file.Labels[name] == "" && sideValue.MatchString(value) })
			key := file.Group + label.Key(labels)
			if file.Side == block.Unpaired {
				key += file.Source
			}
			if _, seen := index[key]; !seen {
				index[key] = len(all)
				all = append(all, reading{file: file, labels: labels})
			}
			all[index[key]].snapshots = append(all[index[key]].snapshots, snapshots...)
		}
	}
	slices.SortStableFunc(all, func(x, y reading) int { return label.Compare(x.file.Source, y.file.Source) })
	return all
}

// addReading subtracts a family of snapshots, and gives the result the labels and
// the ID of its run. It is excluded if the run is.
func (s *subtraction) addReading(whole reading) {
	whole.run = cmp.Or(whole.run, whole.file.Run)
	for _, r := range s.align(whole) {
		counted, ofRun := s.subtractFamily(r.snapshots), label.Key(r.labels)
		r.applyTo(&counted)
		sets.Visit(&counted, func(item sets.Item) {
			if item.Run == nil {
				*item.Labels = label.Only(r.labels, label.Variant, label.Case)
				return
			}
			key := [2]string{ofRun, s.keyOf(*item.Labels)}
			if s.labelled[key] == nil {
				s.labelled[key] = label.Merge(r.labels, *item.Labels)
			}
			*item.Labels, *item.Run = s.labelled[key], r.run.ID
			if item.Excluded != nil {
				*item.Excluded = cmp.Or(r.run.Excluded, r.excluded)
			}
		})
		sets.Append(&s.Set, counted)
	}
}
