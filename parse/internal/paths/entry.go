package paths

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// entry is a file with its path taken apart.
type entry struct {
	*block.File
	kind block.Kind
	// names are the components that are not part of the variant's name.
	names []name
	// folder is equal for the files of one variant that lie side by side.
	folder string
	// leader is the file of results that this one accompanies, or nil.
	leader *entry
	// known is its content, once that has been asked for.
	known *content
	// siblings has what is left of every path beside it.
	siblings map[string]bool
}

// isCumulative reports whether the file holds running totals, so that it can be one of a pair.
func (f *entry) isCumulative() bool {
	return f.Has(func(b *block.Block) bool {
		return slices.ContainsFunc(b.Snapshots, func(s block.Snapshot) bool { return !s.Whole })
	})
}

// splitPaths gives each file its names. The folders that all inputs share are
// left out, and so is the input itself if it is a variant or the only one.
//
//	inputs             file               names
//	out/               out/master/q1.txt  master, q1
//	out/a/ and out/b/  out/a/q1.txt       a, q1; only q1 if a is a variant
func splitPaths(inputs []Input, files []*entry, variants []string) {
	shared := sharedDepth(inputs)
	ofInputs := group.Map(inputs, func(input Input) measure.Labels { return label.Merge(parseName(path.Base(input.Path), false).labels) })
	for i, variant := range variants {
		ofInputs[i][label.Variant] = variant
	}
	group.InParts(len(files), func(from, to int) {
		for _, file := range files[from:to] {
			input := inputs[file.Input]
			whole := path.Join(input.Path, file.Path)
			file.folder = path.Dir(whole)
			if file.Labels = ofInputs[file.Input]; file.Path == "" {
				file.Labels = label.Merge(folderName(path.Base(file.folder)).labels, file.Labels)
			}
			var below []string
			switch {
			case variants == nil && len(inputs) > 1:
				below = components(whole)[min(shared, len(components(whole))-1):]
			case file.Path == "":
				below = []string{path.Base(whole)}
			default:
				below = components(file.Path)
			}
			if file.LogPrefix != "" {
				below[len(below)-1] = file.LogPrefix
			}
			file.names = make([]name, len(below))
			for i, component := range below {
				if i < len(below)-1 {
					file.names[i] = folderName(component)
				} else {
					file.names[i] = parseName(component, file.kind == block.Snapshots && file.isCumulative())
				}
			}
			if variants != nil {
				file.folder = variants[file.Input] + "\x00" + file.folder
			}
		}
	})
	dropVariantNames(files)
}

// setLabel leaves files with equal labels one map of them.
func (a *arrangement) setLabel(labels *measure.Labels, name, value string) {
	*labels = a.labels.With(*labels, name, value)
}

// fillPlaces gathers what the names say into each file's Place. An inner name overrides an outer one.
func (a *arrangement) fillPlaces() {
	for _, file := range a.files {
		for i := range file.names {
			for name, value := range file.names[i].labels {
				a.setLabel(&file.Labels, name, value)
			}
		}
	}
	group.InParts(len(a.files), func(from, to int) {
		keyOf := group.Remember(label.Key)
		for _, f := range a.files[from:to] {
			words, repeats := make([]string, 0, usualDepth), make([]string, 0, usualDepth)
			for i := range f.names {
				n := &f.names[i]
				f.Side, f.Date = cmp.Or(n.side, f.Side), cmp.Or(n.date, f.Date)
				words, repeats = append(words, n.words), append(repeats, n.repeat+n.date)
			}
			f.Order += strings.Join(repeats, "/") + f.LogProcess
			f.Group = strings.Join([]string{f.folder, keyOf(f.Labels), strings.Join(words, "/"), f.Order}, "\x00")
		}
	})
}

// usualDepth is the most names that need no memory but the stack.
const usualDepth = 8

// byWords calls work on all cores, but once only for neighbours whose names have the same words and labels, as a case's runs do.
func byWords[T any](files []*entry, work func(*entry) T) []T {
	results := make([]T, len(files))
	group.InParts(len(files), func(from, to int) {
		for i := from; i < to; i++ {
			if i > from && files[i].isWordedLike(files[i-1]) {
				results[i] = results[i-1]
			} else {
				results[i] = work(files[i])
			}
		}
	})
	return results
}

func (f *entry) isWordedLike(other *entry) bool {
	alike := len(f.names) == len(other.names)
	for i := 0; alike && i < len(f.names); i++ {
		alike = f.names[i].words == other.names[i].words && maps.Equal(f.names[i].labels, other.names[i].labels)
	}
	return alike
}

// finishPlace gives a companion its leader's place, and skips a file that the pattern does not fit.
func (f *entry) finishPlace(options Options) {
	leader := cmp.Or(f.leader, f)
	if options.History {
		f.Point, f.Commit = cmp.Or(leader.Point, f.Date), leader.Commit
	}
	if options.Pattern == "" {
		f.CaseName = leader.caseName()
	}
	if f.leader != nil {
		f.Leader, f.Labels, f.Order, f.Unmatched = leader.File, leader.Labels, leader.Order, leader.Unmatched
	}
	// A stored result that was given by name holds paths of its own.
	if f.Unmatched && (f.Stored == nil || f.Path != "") {
		f.Skipped = "its path does not fit --pattern"
	}
}

// own is the file's own name, as opposed to those of its folders.
func (f *entry) own() *name { return &f.names[len(f.names)-1] }

func (f *entry) variant() string { return f.Labels[label.Variant] }

func (f *entry) isResults() bool { return f.kind == block.Results }

// reachingLevel returns the files that have a name at that level of the tree, the top being 0.
func reachingLevel(files []*entry, level int) []*entry {
	return group.Filter(files, func(f *entry) bool { return len(f.names) > level })
}

func components(file string) []string {
	return strings.FieldsFunc(path.Clean(file), func(r rune) bool { return r == '/' })
}

// sharedDepth counts the leading components that all inputs have in common.
func sharedDepth(inputs []Input) int {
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

func (f *entry) hasVariant() bool { return f.variant() != "" }

func (f *entry) hasRepeat() bool {
	return slices.ContainsFunc(f.names, func(n name) bool { return slices.ContainsFunc(n.taken, func(s span) bool { return s.role == asRun }) })
}
