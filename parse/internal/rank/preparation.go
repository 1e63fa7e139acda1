package rank

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// onlyWarmUp is a folder's name that cannot be a variant's, as "fix-warmup" can.
var onlyWarmUp = regexp.MustCompile(`(?i)^[\W\d_]*warm[-_ ]?ups?([-_ ]?runs?)?[\W\d_]*$`)

// setPreparationAside goes by the names of files and of their folders. A plain warm-up is one wherever it lies.
// "load", "init" and "prewarm" may also name what is measured, and do if they are run as often as the rest.
//
//	warmup-1.log, warmup-2.log, run1.log, run2.log   two are set aside
//	load.log, run1.log, run2.log                     one is
//	prewarm/run1.log, baseline/run1.log              none is
func setPreparationAside(files []*block.File, options Options) {
	if !slices.Contains(group.MapOnAllCores(files, func(f *block.File) bool {
		name, _ := preparingName(f, options)
		return name != ""
	}), true) {
		return
	}
	words := map[string]bool{}
	for _, file := range files {
		if name, _ := preparingName(file, options); name == "" {
			for _, word := range letters.FindAllString(strings.ToLower(file.Path), -1) {
				words[word] = true
			}
		}
	}
	var others, doubtful, aside []*block.File
	for _, file := range files {
		switch name, inFolder := preparingName(file, options); {
		case name == "":
			others = append(others, file)
		case lex.NamesWarmUp(name) && !inFolder && warmsUpFor(name, words) || onlyWarmUp.MatchString(name):
			aside = append(aside, file)
		default:
			doubtful = append(doubtful, file)
		}
	}
	others = group.Filter(others, func(f *block.File) bool { return f.Kind() == block.Results && gradeOf(f) <= pasted })
	if len(others) == 0 {
		return
	}
	if len(doubtful) > 0 {
		usual := repeatsOf(others)
		for _, alike := range group.By(doubtful, func(f *block.File) string { return digits.ReplaceAllString(f.Path, "0") }) {
			if !isRunAsOften(repeatsOf(alike), usual) {
				aside = append(aside, alike...)
			}
		}
	}
	for _, file := range aside {
		file.SetAside("its name says that it only prepares the measured runs")
	}
}

var (
	letters = regexp.MustCompile(`\pL+`)
	// anyRun are the words that any run's name may have, and length is the 30 of "warmup30".
	anyRun = regexp.MustCompile(`^(warm\w*|ups?|ramp\w*|burn\w*|in|out|output|log|psql|` + lex.RunWords + `|` + plainWords + `)$`)
	length = regexp.MustCompile(`(?i)up[1-9]\d`)
)

// warmsUpFor reports whether a warm-up's other words are those of measured runs: "master_warmup"
// beside "master_run1", but not "fix-warmup".
func warmsUpFor(name string, measured map[string]bool) bool {
	return !length.MatchString(name) &&
		!slices.ContainsFunc(letters.FindAllString(strings.ToLower(name), -1), func(word string) bool { return !measured[word] && !anyRun.MatchString(word) })
}

// preparingName returns the component of the path that says so, if any. The baseline is measured, and so is a night of a history.
func preparingName(file *block.File, options Options) (name string, inFolder bool) {
	names := strings.Split(strings.TrimSuffix(file.Path, path.Ext(file.Path)), "/")
	at := slices.IndexFunc(names, func(name string) bool {
		if name == options.Base || !lex.NamesPreparation(name) {
			return false
		}
		date, _ := lex.CutDate(name)
		return date == "" || !options.History
	})
	if at < 0 {
		return "", false
	}
	return names[at], at < len(names)-1
}

// repeatsOf tells, for each metric, how many runs a series usually has, if files whose names differ only in numbers are repeats.
func repeatsOf(files []*block.File) map[string]int {
	type series struct{ metric, labels, folder, shape string }
	runs := map[series]int{}
	for _, file := range files {
		for _, b := range file.Blocks {
			for i := range b.Samples.Len() {
				if s := b.Unfolded(b.Samples.At(i)); s.Role == measure.Primary {
					runs[series{s.Metric, label.Key(label.Merge(b.Labels, s.Labels)), digits.ReplaceAllString(path.Dir(file.Path), "0"), shapeOf(file)}]++
				}
			}
		}
	}
	counts, usual := map[string][]int{}, map[string]int{}
	for s, count := range runs {
		counts[s.metric] = append(counts[s.metric], count)
	}
	for metric, all := range counts {
		slices.Sort(all)
		usual[metric] = all[len(all)/2]
	}
	return usual
}

// isRunAsOften takes two runs for enough, however many the rest has.
func isRunAsOften(own, usual map[string]int) bool {
	const enough = 2
	return slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(metric string) bool {
		return usual[metric] > 0 && own[metric] >= min(usual[metric], enough)
	})
}
