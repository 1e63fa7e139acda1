package trend

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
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
		if dates := group.Count(group.MapOnAllCores(values[name], lex.LooksLikeDate), func(isDate bool) bool { return isDate }); 2*dates > len(values[name]) && dates > 1 {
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

// rank orders the places along the axis, and returns its name. It takes the first run of each place.
func (t *Trend) rank(x string, table *timetable, firsts []runNumber) (string, error) {
	const advice = "Put a date such as 2026-03-02 or a build's number in the name of each folder or file, or name a table's column with --x."
	table.sortAsInput(firsts)
	all, first := group.Map(firsts, table.place), table.run(firsts[0]).sample
	spellings, ofPlaces := spell(all)
	if len(spellings) == 0 && first.When != "" {
		return "", fmt.Errorf("%s: %q cannot be read as a date; write it as 2026-03-02, or name the column with --x to take the rows as they stand",
			phrase.Place(first.Origin), first.When)
	} else if len(spellings) == 0 {
		return "", fmt.Errorf("%s: nothing tells when this run was made. %s", phrase.Place(first.Origin), advice)
	}
	position, dated, err := positions(x, spellings)
	if err != nil {
		return "", fmt.Errorf("%s: %w", first.Source, err)
	}
	x = cmp.Or(x, map[bool]string{true: dateAxis, false: buildAxis}[dated])
	if position == nil {
		position = t.placeUnordered(x, spellings, all, first)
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
	for i, p := range all {
		if p.rank = unplaced; ofPlaces[i] != unplaced {
			p.rank = ranks[ofPlaces[i]]
		}
	}
	if at := slices.IndexFunc(all, func(p *place) bool { return p.rank == unplaced }); at >= 0 {
		count := group.Count(table.placeOf, func(at int32) bool { return at > 0 && table.places[at].rank == unplaced })
		t.noteLeftOut(count, table.run(firsts[at]).sample.Origin, note.NoDate, "the "+x+" is missing or cannot be read", advice)
	}
	return x, nil
}

// spell returns the values on the axis, and the index of each place's among them, or unplaced.
func spell(all []*place) (spellings []string, ofPlaces []int32) {
	indexes := make(map[string]int32, len(all))
	indexes[""] = unplaced
	ofPlaces = group.Map(all, func(p *place) int32 {
		index, known := indexes[p.at]
		if !known {
			index = int32(len(spellings))
			indexes[p.at], spellings = index, group.Append(spellings, p.at)
		}
		return index
	})
	return spellings, ofPlaces
}
