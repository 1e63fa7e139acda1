// Package positions tells apart the timings of statements that psql did not echo.
// Without -e, all that identifies a statement is the header of its result, its plan, and its
// position among the file's "Time:" lines.
package positions

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// timing is one unechoed run.
type timing struct {
	*setting
	// name is at first the header of its result, if it had one.
	name  string
	value float64
	// at is its place among the Timings.
	at, line int32
	excluded bool
}

func (t *timing) origin() measure.Origin { return measure.Origin{Source: t.source, Line: int(t.line)} }

// setting is what many timings share. place has the labels that their file's path gave, and own the others but "benchmark".
type setting struct {
	context
	own, place      measure.Labels
	variant, header string
	// ofCase is equal for those of one case.
	ofCase string
	named  map[string]measure.Labels
}

// context tells settings apart. labels is the place of their map.
type context struct {
	labels              uintptr
	metric, source, run string
}

// labelsFor returns the labels of a timing of that name.
func (s *setting) labelsFor(name string) measure.Labels {
	if s.named[name] == nil {
		own := s.own
		if name != "" {
			own = label.Merge(own, measure.Labels{label.Benchmark: name})
		}
		s.named[name] = label.Nest([]measure.Labels{own}, s.place)
	}
	return s.named[name]
}

// script is the unechoed statements of one file, for one metric and case, in order.
type script struct {
	variant string
	timings []*timing
}

// Number names the unechoed timings of a set by their position, where their
// results do not tell them apart, and then pools all series that are alike. arePooled says that the others are so already.
//
//	run1.txt  Time: 1.0 ms / Time: 50 ms
//	run2.txt  Time: 1.1 ms / Time: 51 ms    "statement 1" and "statement 2", two runs each
func Number(set *measure.Set, all *Timings, files []*block.File, arePooled bool) {
	all.takeStored(set)
	plans, measured := plansIn(files), all.runs.Len()
	leaders := leadersOf(set.Plans, &all.runs)
	for _, scripts := range scriptsByCase(all.runs, set.Files) {
		namePlans(scripts, plans)
		round := statementNames(scripts)
		for _, s := range scripts {
			if len(round) > 0 && len(s.timings)%len(round) != 0 && s.timings[0].metric != block.Untimed {
				set.Notes = append(set.Notes, s.cutShortNote())
			}
			for i, t := range s.timings {
				if len(round) > 0 {
					t.name = round[i%len(round)]
				}
				all.runs.Relabel(int(t.at), t.labelsFor(t.name))
			}
		}
	}
	follow(set, all.runs, leaders)
	if !arePooled || measured > 0 {
		set.Series = sets.PooledFrom(all.Among(set.Series))
	}
	for _, series := range set.Series {
		set.Notes = append(set.Notes, noteMixedStatements(series)...)
	}
}

func (s script) cutShortNote() measure.Note {
	last := s.timings[len(s.timings)-1]
	return note.Truncated.
		Say("This file has %s, fewer than the other runs. They are taken for the first statements of the script.",
			unit.Plural(len(s.timings), "timing")).
		Advise("Run psql with -e so that each statement is echoed.").
		About("", label.Only(last.place, label.Variant, label.Case)).At(last.origin())
}

// Raised returns a test for the notes that Number left in a set before it was
// stored. They depend on the files around it, so the next Number decides them anew.
func Raised(set *measure.Set) func(measure.Note) bool {
	timed := map[measure.Origin]bool{}
	for _, series := range group.Filter(set.Series, func(s measure.Series) bool { return s.Unechoed && !isCountOfPlan(s.Metric) }) {
		for _, run := range series.Runs {
			timed[run.Origin] = true
		}
	}
	return func(n measure.Note) bool {
		return timed[n.Origin] && (note.Truncated.Is(n) || note.MixedStatements.Is(n))
	}
}

// positionPrefix matches the "statement 2: " that a stored timing got from an earlier Number.
var positionPrefix = regexp.MustCompile(`^statements? \d+(-\d+)?(: |$)`)

// scriptsByCase groups the scripts that should hold the same statements: those of
// one metric and case, from all runs of all variants.
func scriptsByCase(runs block.Samples, files []measure.File) [][]script {
	if runs.Len() == 0 {
		return nil
	}
	places := map[string]measure.Labels{}
	for _, file := range files {
		places[file.Source] = label.Without(file.Labels, label.Variant)
	}
	settings, ofVariant := map[context]*setting{}, variantLabels(files)
	all, s := make([]timing, 0, runs.Len()), &setting{}
	for i := range runs.Len() {
		run := runs.At(i)
		if run.Role == measure.Setup || isCountOfPlan(run.Metric) {
			continue
		}
		if c := (context{label.Place(run.Labels), run.Metric, run.Source, run.Run}); c != s.context || len(all) == 0 {
			if s = settings[c]; s == nil {
				s = settingOf(run.Labels, places[run.Source], ofVariant)
				s.context, settings[c] = c, s
			}
		}
		all = append(all, timing{s, s.header, run.Value, int32(i), int32(run.Line), run.Excluded != ""})
	}
	return group.Map(group.By(group.Pointers(all), func(t *timing) [2]string { return [2]string{t.metric, t.ofCase} }), scriptsOf)
}

func settingOf(labels, ofFile measure.Labels, ofVariant []string) *setting {
	s := &setting{place: label.Merge(ofFile, label.Only(labels, label.Variant)), variant: labels[label.Variant], named: map[string]measure.Labels{}}
	s.own = label.Unnest(labels, s.place)
	s.header = positionPrefix.ReplaceAllString(s.own[label.Benchmark], "")
	delete(s.own, label.Benchmark)
	s.ofCase = label.Key(s.own) + "\x01" + label.Key(label.Without(s.place, ofVariant...))
	return s
}

// scriptsOf sorts the timings of one case into a script for each run.
func scriptsOf(ofCase []*timing) []script {
	runOf := func(t *timing) [3]string { return [3]string{t.variant, t.source, t.run} }
	return group.Map(group.By(ofCase, runOf), func(timings []*timing) script {
		if byLine := func(x, y *timing) int { return int(x.line - y.line) }; !slices.IsSortedFunc(timings, byLine) {
			slices.SortStableFunc(timings, byLine)
		}
		return script{timings[0].variant, timings}
	})
}

// variantLabels lists the labels from paths that have one value in each variant,
// as jit has in jit=on/ and jit=off/. They tell no cases apart.
func variantLabels(files []measure.File) []string {
	files = group.Filter(files, func(f measure.File) bool { return f.Skipped == "" })
	used := group.Map(files, func(f measure.File) measure.Labels { return f.Labels })
	constant := label.Without(label.Merge(used...), label.VaryingWithin(used)...)
	return append(slices.Collect(maps.Keys(constant)), label.Variant)
}

// statementNames names the statements of one round of a script by their headers.
//
//	count, sum, count, sum  "count", "sum", and two rounds in each file
//	count, count, sum       "statement 1: count", "statement 2: count", "sum"
//	two without a header    "statement 1", "statement 2"
//
// It returns nil if positions tell nothing: where the files disagree in a header,
// or most are shorter than the longest.
func statementNames(scripts []script) []string {
	longest := slices.MaxFunc(scripts, func(x, y script) int { return len(x.timings) - len(y.timings) })
	whole := group.Filter(scripts, func(s script) bool { return len(s.timings) == len(longest.timings) })
	if 2*len(whole) <= len(scripts) {
		return nil
	}
	headers := make([]string, len(longest.timings))
	variants := map[string]bool{}
	for _, s := range scripts {
		variants[s.variant] = true
		for i, t := range s.timings {
			header := t.name
			if header != "" && headers[i] != "" && header != headers[i] {
				return nil
			}
			headers[i] = max(headers[i], header) // a failed statement has none
		}
	}
	period := shortestPeriod(headers)
	starts := slices.Repeat([]bool{true}, period)
	if period == 1 || period == len(headers) {
		switch {
		case len(variants) < len(scripts):
			starts = startsOfStatements(headers, whole)
		case len(scripts) > 1 && !slices.ContainsFunc(scripts, func(s script) bool { return !s.hasManyLevels() }):
			starts = slices.Repeat([]bool{true}, len(headers))
		default:
			return nil // one file a side: as likely repeats as different statements
		}
	}
	if !slices.Contains(starts[1:], true) {
		return nil
	}
	return roundOf(headers[:len(starts)], starts)
}

// roundOf names each position by its header, and by its number too if that is not enough.
func roundOf(headers []string, starts []bool) []string {
	uses := map[string]int{}
	for i, header := range headers {
		if starts[i] {
			uses[header]++
		}
	}
	var round []string
	for len(round) < len(headers) {
		first, count := len(round), 1
		for first+count < len(headers) && !starts[first+count] {
			count++
		}
		name := headers[first]
		if name == "" || uses[name] > 1 {
			place := fmt.Sprintf("statement %d", first+1)
			if count > 1 {
				place = fmt.Sprintf("statements %d-%d", first+1, first+count)
			}
			name = strings.TrimSuffix(place+": "+name, ": ")
		}
		round = append(round, slices.Repeat([]string{name}, count)...)
	}
	return round
}

// shortestPeriod is 2 for a, b, a, b, and the whole length where nothing repeats.
func shortestPeriod(headers []string) int {
	for period := 1; period < len(headers); period++ {
		if len(headers)%period == 0 && slices.Equal(headers[period:], headers[:len(headers)-period]) {
			return period
		}
	}
	return len(headers)
}

// noteMixedStatements warns of a series of unechoed timings that spans more than 10x.
func noteMixedStatements(series measure.Series) []measure.Note {
	if !series.Unechoed || series.Role != measure.Primary {
		return nil
	}
	var low, high measure.Sample
	kept := 0
	for _, run := range series.Runs {
		if run.Excluded != "" || run.Value <= 0 {
			continue
		}
		if kept++; kept == 1 || run.Value < low.Value {
			low = run
		}
		if run.Value >= high.Value {
			high = run
		}
	}
	if high.Value <= 10*low.Value {
		return nil
	}
	return []measure.Note{note.MixedStatements.Say("%s that cannot be told apart range from %s to %s. If they are of different statements, "+
		"figures that pool them mean nothing.", unit.Plural(kept, "timing"), unit.Duration(low.Value), unit.Duration(high.Value)).
		About(series.Metric, series.Labels).At(high.Origin)}
}
