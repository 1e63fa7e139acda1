package rank

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// byChance is how rarely a file's figures may all be found in others without its being a copy.
const byChance = 1e-6

// form says how much of its runs a file keeps. Of two that hold the same runs, the fuller one counts.
type form int

const (
	figures form = iota
	invocations
	oneInvocation
)

func formOf(file *block.File) form {
	switch {
	case file.IsOneRun():
		return oneInvocation
	case file.Has(func(b *block.Block) bool { return b.Run != nil }):
		return invocations
	}
	return figures
}

// value is one figure of a file.
type value struct {
	value float64
	// place keeps equal figures in the order of their files.
	place int
	file  *block.File
}

// index has all the figures of an input, in ascending order.
type index []value

func indexOf(files []*block.File) index {
	count := 0
	for _, file := range files {
		count += file.Len()
	}
	all := make(index, 0, count)
	for _, file := range files {
		for _, b := range file.Blocks {
			for i := range b.Samples.Len() {
				all = append(all, value{b.Samples.ValueAt(i), len(all), file})
			}
		}
	}
	slices.SortFunc(all, func(x, y value) int {
		if x.value == y.value {
			return x.place - y.place
		}
		return cmp.Compare(x.value, y.value)
	})
	return all
}

// EmptyRestating empties the tables and lists of a file that only restate what a benchmark printed in it.
func EmptyRestating(file *block.File) {
	printed := group.Filter(file.Blocks, func(b *block.Block) bool { return b.ByBenchmark })
	if len(printed) == 0 || len(printed) == len(file.Blocks) {
		return
	}
	all := indexOf([]*block.File{{Blocks: printed}})
	for _, b := range file.Blocks {
		if !b.ByBenchmark && !b.Compares && all.originalsOf(&block.File{Blocks: []*block.Block{b}}) != nil {
			file.Notes = append(file.Notes, note.SetAside.Say("Lines %d to %d only restate runs that the file holds in full.", b.FirstLine, b.LastLine).
				Advise("").In(file.Source))
			b.Samples, b.Content, b.Part = block.Samples{}, "a copy of other runs, set aside", block.Part{CountedElsewhere: true}
		}
	}
}

// SetCopiesAside skips each file of one input whose runs, to their printed digits, are all in
// other files. The files must have their variants. stands reports whether a file has a
// case of its own to stand for, as q2.txt has, however like q1.txt it is. The notes tell of those that stay, but look sorted anew.
//
//	master/run1.log, master/run2.log
//	master/tps.txt                    restates both
//	backup/master/run1.log            a copy
func SetCopiesAside(files []*block.File, stands func(file, original *block.File) bool) (notes []measure.Note) {
	files = group.Filter(files, func(f *block.File) bool { return f.Stored == nil && f.Kind() == block.Results && f.Path != "" })
	if len(files) < 2 {
		return nil
	}
	// Setting one aside never makes another a copy.
	all, sizes := indexOf(files), map[*block.File]int{}
	files = slices.DeleteFunc(group.MapOnAllCores(files, func(f *block.File) *block.File {
		if all.originalsOf(f) == nil {
			return nil
		}
		return f
	}), func(f *block.File) bool { return f == nil })
	for _, file := range files {
		sizes[file] = file.Len()
	}
	// The likeliest copies go first: the barest, the longest, the deepest, and the last by name.
	slices.Reverse(files)
	slices.SortStableFunc(files, func(x, y *block.File) int {
		return cmp.Or(int(formOf(x)-formOf(y)), sizes[y]-sizes[x], strings.Count(y.Path, "/")-strings.Count(x.Path, "/"), len(y.Path)-len(x.Path))
	})
	var alike [][2]*block.File
	for _, file := range group.Filter(files, (*block.File).Measures) {
		originals := all.originalsOf(file)
		switch {
		case len(originals) == 0 || isOwnRun(file, originals):
		case len(originals) > 1 || formOf(originals[0]) > formOf(file):
			file.SetAside("it only restates the runs of " + phrase.Listed(group.Map(originals, func(f *block.File) string { return f.Source }), 2))
		case mayCopy(file, originals[0]) && !stands(file, originals[0]):
			file.SetAside("it is a copy of " + originals[0].Source)
		case !slices.Contains(alike, [2]*block.File{originals[0], file}) && isReordered(file, originals[0]):
			alike = append(alike, [2]*block.File{file, originals[0]})
		}
	}
	for _, pair := range alike {
		if pair[1].Skipped == "" {
			notes = append(notes, note.SameRows.Say("Some rows may count twice. This file has those of %s in another order.", pair[1].Source).In(pair[0].Source))
		}
	}
	return notes
}

// isOwnRun reports a file that collect made at another time than the others, so that equal figures are chance.
func isOwnRun(file *block.File, others []*block.File) bool {
	return file.Record != nil && !slices.ContainsFunc(others, func(f *block.File) bool { return f.Record != nil && f.Record.Start.Equal(file.Record.Start) })
}

// mayCopy is false of equal files on two sides, which are somebody's trial of a gate.
func mayCopy(file, original *block.File) bool {
	variant := original.Labels[label.Variant]
	return cmp.Or(file.Labels[label.Variant], variant) == variant || variant != "" && strings.HasSuffix(file.Path, "/"+original.Path)
}

// isReordered reports two files of tables that set variants side by side, and have the same rows in another order.
// Likely one was made from the other. Both stay, since their names, headings or remarks may differ, and a rule may go by those.
func isReordered(file, original *block.File) bool {
	type row struct {
		// what is a hash of the metric, the unit and the labels.
		what  uint64
		value float64
	}
	rowsOf := func(f *block.File) (rows []row) {
		for s := range f.All {
			rows = append(rows, row{label.Hash(s.Labels) + label.HashPair(s.Metric, s.Unit), s.Value})
		}
		return rows
	}
	isOfOneSide := func(b *block.Block) bool { return !b.Compares }
	if file.Len() != original.Len() || file.Has(isOfOneSide) || original.Has(isOfOneSide) {
		return false
	}
	own, other := rowsOf(file), rowsOf(original)
	if slices.Equal(own, other) {
		return false
	}
	order := func(x, y row) int { return cmp.Or(cmp.Compare(x.what, y.what), cmp.Compare(x.value, y.value)) }
	slices.SortFunc(own, order)
	slices.SortFunc(other, order)
	return slices.Equal(own, other)
}

// originalsOf returns the files in which all the figures of one of a file's results are found again.
func (all index) originalsOf(file *block.File) []*block.File {
	tried := make([]string, 0, 4)
	for _, b := range file.Blocks {
		var originals []*block.File
		if b.Samples.Any(func(t block.Traits) bool {
			if t.Role == measure.Primary && !slices.Contains(tried, t.Metric) {
				originals, tried = all.holding(t.Metric, file), append(tried, t.Metric)
			}
			return originals != nil
		}) {
			return originals
		}
	}
	return nil
}

// holding returns nil unless other files have each result of a metric, beyond what chance explains.
func (all index) holding(metric string, file *block.File) []*block.File {
	const around = 0.05
	var originals []*block.File
	chance, counted := 1.0, map[float64]bool{}
	for s := range file.All {
		if s.Role != measure.Primary || s.Metric != metric {
			continue
		}
		step := max(s.Resolution, math.Abs(s.Value)*1e-12)
		original := all.between(s.Value-step/2, s.Value+step*0.999).other(file, originals) // rounded, or cut off
		if original == nil {
			return nil
		}
		if !slices.Contains(originals[max(0, len(originals)-1):], original) {
			originals = append(originals, original)
		}
		if near := all.between(s.Value*(1-around), s.Value*(1+around)); !counted[s.Value] && s.Value != math.Round(s.Value/10)*10 {
			counted[s.Value], chance = true, chance*min(1, float64(len(near))*stepOf(&s)/(around*math.Abs(s.Value)))
		}
	}
	if chance > byChance {
		return nil
	}
	return group.Unique(originals)
}

// stepOf does not count the zeros of "1000.000000" as digits.
func stepOf(s *block.Sample) float64 {
	return max(s.Resolution, lex.Step(strconv.FormatFloat(s.Value, 'f', -1, 64)))
}

func (all index) between(low, high float64) index {
	at := func(limit float64) int {
		return sort.Search(len(all), func(i int) bool { return all[i].value >= limit })
	}
	return all[at(low):max(at(low), at(high))]
}

// other picks a file that still counts: best the last one found, and else one of the same side.
func (all index) other(file *block.File, found []*block.File) *block.File {
	const enough = 64
	var best *block.File
	for _, v := range all[:min(len(all), enough)] {
		switch {
		case v.file == file || v.file.Skipped != "" || formOf(v.file) < formOf(file):
		case len(found) > 0 && v.file == found[len(found)-1]:
			return v.file
		case best == nil || !mayCopy(file, best) && mayCopy(file, v.file):
			best = v.file
		}
	}
	return best
}
