// Package paths reads meaning from the names of files and folders: which
// variant and case a file belongs to, and which files make up one run.
package paths

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// Kind tells what part a file plays in a run.
type Kind int

// The kinds. All but Results accompany a file of results, if there is one.
const (
	Results Kind = iota
	Progress
	Logs
	Snapshots
	Settings
)

// Side tells the two snapshots of a pair apart.
type Side int

// The sides, in order.
const (
	Before Side = iota - 1
	Unpaired
	After
)

// Input is one argument of the command.
type Input struct {
	// Name is empty unless the user gave one.
	Name string
	Path string
}

// File is a file to be placed. Arrange fills in its Place.
type File struct {
	Input int
	// Path is the place inside the input; empty if the file is the input.
	Path string
	Kind Kind
	// OneRun says that the file holds exactly one invocation.
	OneRun bool
	// OwnVariants says that the file compares variants itself, as a post does.
	OwnVariants bool
	// Cumulative says that the file holds running totals, so that it can be one of a pair.
	Cumulative bool
	// LogPrefix and LogProcess are the parts of a log's name: PREFIX.PID[.THREAD].
	LogPrefix, LogProcess string
	Place

	// names are the components that are not part of the variant's name.
	names  []name
	folder string
	// parts are the raw files of a stored result.
	parts []*File
}

// Place is what a file's name says about it.
type Place struct {
	// Labels include the variant and the case, where there is one.
	Labels measure.Labels
	// Leader is the file of results that this one accompanies, or nil.
	Leader *File
	// Group is equal for files that continue each other, such as a pair of snapshots.
	Group string
	Side  Side
	Date  string
	// Point is the date or the build in a history.
	Point string
	// Order sorts repeats, by label.Compare.
	Order string
	// Unmatched says that a pattern was given and does not fit the file.
	Unmatched bool
}

// Options steer Arrange.
type Options struct {
	// Compare makes each of several inputs a variant, or finds the variants inside one.
	Compare bool
	// Base is the baseline's name, if the user gave it.
	Base    string
	Pattern string
	// History takes dates and numbers in the paths for points in time.
	History bool
}

// Arrange places the files. It returns the variants that the inputs stand
// for, one each, or nil if they stand for none.
func Arrange(inputs []Input, files []*File, options Options) ([]string, error) {
	var variants []string
	switch {
	case options.Compare && len(inputs) > 1:
		variants = inputNames(inputs)
	case slices.ContainsFunc(inputs, func(in Input) bool { return in.Name != "" }) && (len(inputs) > 1 || !options.Compare):
		variants = inputNames(inputs)
	}
	splitPaths(inputs, files, variants)
	findSideFolders(files, options.Compare && variants == nil)
	if options.Pattern != "" {
		if err := applyPattern(options.Pattern, inputs, files); err != nil {
			return nil, err
		}
	} else {
		if options.History {
			findPoints(files)
		}
		if variants == nil {
			findVariants(files, options)
		}
		findLoneNumbers(files)
		findNumberedRepeats(files)
	}
	for _, file := range files {
		file.collect()
	}
	pairByDate(files)
	join(files)
	if options.Pattern == "" {
		findCases(withParts(files))
	}
	for _, file := range files {
		if options.History {
			file.Point = cmp.Or(cmp.Or(file.Leader, file).Point, file.Date)
		}
		if file.Leader != nil {
			file.Labels, file.Order, file.Unmatched = file.Leader.Labels, file.Leader.Order, file.Leader.Unmatched
		}
	}
	return variants, nil
}

func splitPaths(inputs []Input, files []*File, variants []string) {
	shared := sharedFolder(inputs)
	for _, file := range files {
		input := inputs[file.Input]
		whole := path.Join(input.Path, file.Path)
		file.folder = path.Dir(whole)
		file.Labels = parseName(path.Base(input.Path), false).labels
		if file.Path == "" {
			file.Labels = label.Merge(parseName(path.Base(file.folder), false).labels, file.Labels)
		}
		below := components(whole)[min(shared, len(components(whole))-1):]
		if variants != nil || len(inputs) == 1 {
			below = components(file.Path)
			if file.Path == "" {
				below = []string{path.Base(whole)}
			}
		}
		if file.LogPrefix != "" {
			below[len(below)-1] = file.LogPrefix
		}
		for i, component := range below {
			file.names = append(file.names, parseName(component, file.Kind == Snapshots && file.Cumulative && i == len(below)-1))
		}
		if variants != nil {
			file.Labels[label.Variant] = variants[file.Input]
			file.folder = variants[file.Input] + "\x00" + file.folder
		}
	}
	dropOwners(files)
}

// dropOwners takes each file's variant out of its names, so that
// master/master-q1.txt pairs with patch/patch-q1.txt.
func dropOwners(files []*File) {
	for _, owned := range group.By(files, func(f *File) string { return f.Labels[label.Variant] }) {
		if variant := owned[0].Labels[label.Variant]; variant != "" {
			owner := ownerPattern(variant)
			for _, file := range owned {
				for i := range file.names {
					file.names[i].takeOwner(owner)
				}
			}
		}
	}
}

// collect gathers what the components say into the file's Place.
func (f *File) collect() {
	var words, repeats []string
	for _, n := range f.names {
		f.Labels = label.Merge(f.Labels, n.labels)
		f.Side = cmp.Or(n.side, f.Side)
		if n.date != "" {
			f.Date = n.date
		}
		words, repeats = append(words, n.words), append(repeats, n.repeat+n.date)
	}
	f.Order += strings.Join(repeats, "/") + f.LogProcess
	f.Group = strings.Join([]string{f.folder, label.Key(f.Labels), strings.Join(words, "/"), f.Order}, "\x00")
}

func (f *File) own() *name { return &f.names[len(f.names)-1] }

func components(file string) []string {
	return strings.FieldsFunc(path.Clean(file), func(r rune) bool { return r == '/' })
}

// sharedFolder counts the leading components that all inputs have in common.
func sharedFolder(inputs []Input) int {
	first := components(inputs[0].Path)
	shared := len(first)
	for _, input := range inputs {
		parts := components(input.Path)
		shared = min(shared, len(parts))
		for shared > 0 && !slices.Equal(parts[:shared], first[:shared]) {
			shared--
		}
	}
	return shared
}
