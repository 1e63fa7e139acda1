package trend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
)

// The axes that the names of files give.
const (
	dateAxis  = "date"
	buildAxis = "build"
)

// commitsOfRuns lets the series that the analysis derived share the commits of those that were read.
func commitsOfRuns(all []measure.Series) map[string]string {
	commits := map[string]string{}
	for _, series := range all {
		for _, sample := range series.Runs {
			if sample.Commit != "" {
				commits[sample.Run] = sample.Commit
			}
		}
	}
	return commits
}

func pointsOf(files []measure.File) map[string]string {
	points := map[string]string{}
	for _, file := range files {
		if file.Point != "" {
			points[file.Source] = file.Point
		}
	}
	return points
}

// daysInRows counts the days in the tables' own rows, up to a limit.
func daysInRows(all []measure.Series, limit int) int {
	days, readDay := map[string]bool{}, group.Memo(func(when string) string {
		if !lex.LooksLikeDate(when) {
			return ""
		}
		return dayOf(when)
	})
	for i := range all {
		for run := range all[i].Runs {
			if when := all[i].Runs[run].When; when != "" && readDay(when) != "" {
				if days[readDay(when)] = true; len(days) == limit {
					return limit
				}
			}
		}
	}
	return len(days)
}

// axisLabel returns the label that orders the points, or "" if the files' names
// and the runs' dates do, and all the labels that hold dates.
func axisLabel(values scope.Labels, asked string, filePoints, rowDays int) (x string, clocks []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if dates := group.Count(values[name], lex.LooksLikeDate); 2*dates > len(values[name]) && dates > 1 {
			clocks = append(clocks, name)
		}
	}
	switch {
	case asked != "":
		x, err = values.Find("--x", asked)
		if err != nil && (asked == dateAxis || asked == buildAxis) && filePoints > 0 || asked == dateAxis && rowDays > 0 {
			err = nil
		}
	case filePoints > 0 && (len(clocks) == 0 || daysIn(values[clocks[0]]) <= 2*filePoints): // else each table is a history by itself
	case slices.Contains(clocks, dateAxis):
		x = dateAxis
	case len(clocks) > 1:
		err = fmt.Errorf("%s all hold dates; pick one, as in --x %s", phrase.Listed(clocks, 6), clocks[0])
	case len(clocks) == 1:
		x = clocks[0]
	case len(values[buildAxis]) > 1:
		x = buildAxis
	}
	return x, clocks, err
}

// rank sorts runs along the axis.
func (t *Trend) rank(x string, all []*observation) (string, []*observation, error) {
	const advice = "Put a date such as 2026-03-02 or a build's number in the name of each folder or file, or name a table's column with --x."
	all = inInputOrder(all)
	spellings, ofRuns := spell(all)
	if len(spellings) == 0 && all[0].sample.When != "" {
		return "", nil, fmt.Errorf("%s: %q cannot be read as a date; write it as 2026-03-02, or name the column with --x to take the rows as they stand",
			phrase.Place(all[0].sample.Origin), all[0].sample.When)
	} else if len(spellings) == 0 {
		return "", nil, fmt.Errorf("%s: nothing tells when this run was made. %s", phrase.Place(all[0].sample.Origin), advice)
	}
	position, dated, err := positions(x, spellings)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", all[0].sample.Source, err)
	}
	x = cmp.Or(x, map[bool]string{true: dateAxis, false: buildAxis}[dated])
	if position == nil {
		position = t.placeUnordered(x, spellings, all)
	}
	steps := slices.DeleteFunc(slices.Clone(position), math.IsNaN)
	slices.Sort(steps)
	steps = slices.Compact(steps)
	ranks := group.Map(position, func(at float64) int {
		if rank, found := slices.BinarySearch(steps, at); found {
			return rank
		}
		return unplaced
	})
	for i, o := range all {
		if o.rank = unplaced; ofRuns[i] != unplaced {
			o.rank = ranks[ofRuns[i]]
		}
	}
	isUnplaced := func(o *observation) bool { return o.rank == unplaced }
	t.noteLeftOut(group.Filter(all, isUnplaced), note.NoDate, "the "+x+" is missing or cannot be read", advice)
	return x, sortedBy(slices.DeleteFunc(all, isUnplaced), func(o *observation) int { return o.rank }), nil
}

// spell returns the values on the axis, and the index of each run's among them, or unplaced.
func spell(all []*observation) (spellings []string, ofRuns []int32) {
	indexes := map[string]int32{"": unplaced}
	ofRuns = group.Map(all, func(o *observation) int32 {
		index, known := indexes[o.at]
		if !known {
			index = int32(len(spellings))
			indexes[o.at], spellings = index, group.Append(spellings, o.at)
		}
		return index
	})
	return spellings, ofRuns
}

// inInputOrder sorts by file and line.
func inInputOrder(all []*observation) []*observation {
	files := group.By(sortedBy(all, func(o *observation) int { return o.sample.Line }), func(o *observation) string { return o.sample.Source })
	if len(files) == 1 {
		return files[0]
	}
	slices.SortStableFunc(files, func(p, q []*observation) int { return label.Compare(p[0].sample.Source, q[0].sample.Source) })
	return slices.Concat(files...)
}

// sortedBy is a stable sort that asks for each key once.
func sortedBy(all []*observation, key func(*observation) int) []*observation {
	const indexBits = 32
	keys := make([]int64, len(all))
	for i, o := range all {
		keys[i] = int64(key(o))<<indexBits | int64(i)
	}
	if slices.IsSorted(keys) {
		return all
	}
	slices.Sort(keys)
	return group.Map(keys, func(key int64) *observation { return all[key&(1<<indexBits-1)] })
}
