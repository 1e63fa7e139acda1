package assemble

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// Stored is a result that pgverdict wrote, without what its analysis derived.
type Stored struct {
	measure.Set
	// History says that it holds a whole trend.
	History bool
	// Err is set if the file cannot be used.
	Err error

	picked string
	// parts stand for the raw files, by their sources.
	parts map[string]*part
}

// part is one raw file of a stored result. Its File has the labels that it gets now.
type part struct {
	File
	was measure.File
}

// eachItem visits all but the series and files, and drops an item where visit says so.
func (s *Stored) eachItem(visit func(labels *measure.Labels, origin *measure.Origin, run *string) (keep bool)) {
	s.Distributions = keepIf(s.Distributions, func(d *measure.Distribution) bool { return visit(&d.Labels, &d.Origin, &d.Run) })
	s.IO = keepIf(s.IO, func(r *measure.IO) bool { return visit(&r.Labels, &r.Origin, &r.Run) })
	s.Timelines = keepIf(s.Timelines, func(t *measure.Timeline) bool { return visit(&t.Labels, &t.Origin, &t.Run) })
	s.Runs = keepIf(s.Runs, func(r *measure.Run) bool { return visit(&r.Labels, &r.Origin, &r.ID) })
	s.Settings = keepIf(s.Settings, func(x *measure.Settings) bool { return visit(&x.Labels, &x.Origin, new(string)) })
	s.Notes = keepIf(s.Notes, func(n *measure.Note) bool { return visit(&n.Labels, &n.Origin, new(string)) })
}

func keepIf[T any](items []T, keep func(*T) bool) []T {
	kept := items[:0]
	for i := range items {
		if keep(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (s *Stored) variantNames() []string {
	return group.Map(group.By(s.Variants, func(v measure.Variant) string { return v.Name }), func(same []measure.Variant) string { return same[0].Name })
}

// KeepVariant drops all of a stored result but one variant, and what all variants share.
func (f *File) KeepVariant(name string) error {
	s := f.Stored
	kept := group.Filter(s.Variants, func(v measure.Variant) bool { return v.Name == name })
	if len(s.Variants) == 0 {
		return fmt.Errorf("%s#%s: this stored result has no variants; give the file alone", f.Source, name)
	} else if len(kept) == 0 {
		return fmt.Errorf("%s#%s: there is no such variant; the variants are %s", f.Source, name, strings.Join(s.variantNames(), ", "))
	}
	ours := func(labels *measure.Labels) bool {
		if len(kept) == 1 && kept[0].Section != "" {
			*labels = label.Without(*labels, label.Section)
		}
		return (*labels)[label.Variant] == name || (*labels)[label.Variant] == ""
	}
	s.Series = keepIf(s.Series, func(x *measure.Series) bool { return ours(&x.Labels) && x.Labels[label.Variant] != "" })
	theirs := map[string]bool{}
	for _, file := range s.Files {
		theirs[file.Source] = true
	}
	s.Files = keepIf(s.Files, func(x *measure.File) bool { return ours(&x.Labels) })
	for _, file := range s.Files {
		delete(theirs, file.Source)
	}
	s.eachItem(func(labels *measure.Labels, origin *measure.Origin, _ *string) bool {
		return ours(labels) && !theirs[origin.Source]
	})
	s.Variants, s.picked = []measure.Variant{{Name: name}}, name
	return nil
}

// storedAlone returns the set of a stored result that is the only input, as it was.
func storedAlone(inputs []paths.Input, files []*File, options Options) *measure.Set {
	if len(files) > 1 || files[0].Stored == nil || inputs[0].Name != "" || options.Layout.History && !files[0].Stored.History {
		return nil
	}
	s := files[0].Stored
	for i := range s.Files {
		if s.Files[i].Stored == "" {
			s.Files[i].Stored = files[0].Source
		}
	}
	files[0].applyOptions(options, true)
	return &s.Set
}

// openStored gives layout the raw files behind each stored result, and names
// the inputs that pick a variant after it.
func openStored(inputs []paths.Input, files []*File) {
	picks := map[string]map[int]bool{}
	stored := group.Filter(files, func(f *File) bool { return f.Stored != nil })
	for _, file := range stored {
		file.run, file.Point = &measure.Run{}, file.Stored.date()
		file.addParts()
		if picks[file.Stored.picked] == nil {
			picks[file.Stored.picked] = map[int]bool{}
		}
		picks[file.Stored.picked][file.Input] = true
	}
	for _, file := range stored {
		name := file.Stored.picked
		if len(inputs) > 1 && inputs[file.Input].Name == "" && len(picks[name]) == 1 &&
			!slices.ContainsFunc(inputs, func(in paths.Input) bool { return in.Name == name }) {
			inputs[file.Input].Name = name
		}
	}
}

// date is that of the first run, unless the runs are a history by themselves.
func (s *Stored) date() string {
	var dates []string
	for _, run := range s.Runs {
		if run.Date != nil && len(*run.Date) >= len(time.DateOnly) {
			dates = append(dates, *run.Date)
		}
	}
	if len(dates) == 0 || s.History {
		return ""
	}
	first, errFirst := time.Parse(time.DateOnly, slices.Min(dates)[:len(time.DateOnly)])
	last, errLast := time.Parse(time.DateOnly, slices.Max(dates)[:len(time.DateOnly)])
	if errFirst != nil || errLast != nil || last.Sub(first) > 24*time.Hour {
		return ""
	}
	return slices.Min(dates)
}

func (f *File) addParts() {
	s := f.Stored
	s.parts = map[string]*part{}
	kinds := map[string]paths.Kind{}
	for _, was := range s.Files {
		if kind, seen := kinds[was.Name]; was.Skipped == "" && (!seen || kindOf(was) < kind) {
			kinds[was.Name] = kindOf(was)
		}
	}
	for _, was := range append(slices.Clone(s.Files), measure.File{}) { // the last takes what names no known file
		p := &part{was: was, File: File{Source: was.Source}}
		if s.parts[was.Source] = p; was.Skipped == "" && was.Source != "" {
			// A companion has its leader's name, and so counts as one of its kind.
			if p.Kind = kinds[was.Name]; was.Name == "" && was.Labels[label.Case] != "" {
				was.Name = was.Labels[label.Case]
			}
			if !was.Given {
				p.Path = was.Source
			}
			f.AddPart(&p.File.File, was.Name)
		}
	}
}

func kindOf(file measure.File) paths.Kind {
	kind := paths.Settings
	for _, block := range file.Blocks {
		kind = min(kind, map[string]paths.Kind{
			"pgbench-log": paths.Logs, "pg_stat_io": paths.Snapshots, "histogram": paths.Snapshots, "trace": paths.Snapshots, "settings": paths.Settings,
		}[block.Format])
	}
	return kind
}

func (s *Stored) partAt(source string) *part {
	if p := s.parts[source]; p != nil {
		return p
	}
	return s.parts[""]
}

func (s *Stored) sortedParts() []*part {
	return group.Map(slices.SortedFunc(maps.Keys(s.parts), label.Compare), s.partAt)
}

// recordName is the Name that lets a stored file's case be found anew.
func (a *assembly) recordName(file *File) string {
	if a.options.Layout.Pattern != "" {
		return ""
	}
	return file.Name()
}
