package witness

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Places finds the runs that a file may be of, by where it lies and what it is called.
type Places struct {
	// below has the runs in and under each folder of each input. The empty folder is the whole input.
	below  map[place][]*Run
	ofFile map[*block.File][]*Run
	all    []*Run
	words  map[*block.File][]string
}

type place struct {
	input  int
	folder string
}

// PlacesOf indexes some runs.
func PlacesOf(runs []*Run) Places {
	p := Places{below: map[place][]*Run{}, ofFile: map[*block.File][]*Run{}, all: runs, words: map[*block.File][]string{}}
	for _, run := range runs {
		p.ofFile[run.File] = append(p.ofFile[run.File], run)
		for _, at := range placesOf(run.File) {
			p.below[at] = append(p.below[at], run)
		}
	}
	return p
}

// placesOf lists the folders that hold a file, from its own up.
func placesOf(file *block.File) []place {
	var all []place
	for folder := path.Dir(file.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		all = append(all, place{file.Input, folder})
	}
	return append(all, place{input: file.Input})
}

// Near returns the runs of the nearest folder that has any, or only those of one variant if the file is named for it.
// named are those whose own file's name it has too, as run2.vmstat has that of run2.txt.
func (p Places) Near(file *block.File) (near, named []*Run) {
	if own := p.ofFile[cmp.Or(file.Leader, file)]; file.Watches() && len(own) > 0 {
		return own, nil
	}
	near = p.all
	for _, at := range slices.Backward(placesOf(file)) {
		if len(p.below[at]) > 0 {
			near = p.below[at]
		}
	}
	words := wordsOf(strings.TrimPrefix(rotationOf(file), strings.TrimSuffix(file.Source, cmp.Or(file.Path, path.Base(file.Source)))))
	ofVariant := map[string][]string{}
	for _, run := range near {
		if variant := run.Labels[label.Variant]; ofVariant[variant] == nil {
			ofVariant[variant] = wordsOf(variant)
		}
	}
	if variant := file.Labels[label.Variant]; variant != "" {
		near = group.Filter(near, func(run *Run) bool { return run.Labels[label.Variant] == variant })
	} else if side := bestNamed(near, words, func(run *Run) []string { return ofVariant[run.Labels[label.Variant]] }); side != nil {
		near = side
	}
	return near, bestNamed(near, words, p.stemWords)
}

func (p Places) stemWords(run *Run) []string {
	if p.words[run.File] == nil {
		name := compression.ReplaceAllString(path.Base(run.File.Source), "")
		p.words[run.File] = wordsOf(strings.TrimSuffix(name, path.Ext(name)))
	}
	return p.words[run.File]
}

// bestNamed returns the runs with the longest name that stands among the words. A bare number is no name.
func bestNamed(runs []*Run, words []string, nameOf func(*Run) []string) (best []*Run) {
	longest := 0
	for _, run := range runs {
		name := nameOf(run)
		if len(name) < max(1, longest) || len(name) == 1 && lex.StartsWithDigit(name[0]) || !holds(words, name) {
			continue
		}
		if len(name) > longest {
			best, longest = nil, len(name)
		}
		best = append(best, run)
	}
	return best
}

func holds(words, name []string) bool {
	for i := 0; i+len(name) <= len(words); i++ {
		if slices.Equal(words[i:i+len(name)], name) {
			return true
		}
	}
	return false
}

var word = regexp.MustCompile(`\pL+|\d+`)

func wordsOf(name string) []string { return word.FindAllString(strings.ToLower(name), -1) }
