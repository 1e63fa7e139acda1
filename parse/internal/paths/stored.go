package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// storedSubjects gives the sources of stored results their names and labels among these files.
func storedSubjects(files []*entry) []subject {
	dropStoredOwners(files)
	var all []subject
	for _, side := range group.By(files, func(f *entry) string { return f.Labels[label.Variant] }) {
		// A stored file's own name counts only where it tells the file from others, as in kept/q1.json and kept/q2.json.
		named := len(group.By(group.Filter(side, func(f *entry) bool { return f.kind == block.Results }), (*entry).caseName)) > 1
		for _, file := range group.Filter(side, func(f *entry) bool { return f.Stored != nil }) {
			sources := file.Stored.Sources
			several := len(group.By(sources, func(s block.Source) string { return s.Name })) > 1
			for i := range sources {
				source := &sources[i]
				if named && (several || file.caseName() == "") {
					source.Name = path.Join(file.caseName(), source.Name)
				} else if named {
					source.Name = file.caseName()
				}
				source.Labels = label.Merge(file.Labels)
				all = append(all, subject{source.Kind, strings.FieldsFunc(source.Name, func(r rune) bool { return r == '/' }), source.Given, source.Labels})
			}
		}
	}
	return all
}

func (f *entry) caseName() string { return strings.Join(f.words(), "/") }

// dropStoredOwners takes their folders' names out of the sources' names, as in
// master/master-q1.txt, unless the names pair with another side's as they are.
func dropStoredOwners(files []*entry) {
	sidesWith := map[string][]string{}
	for _, file := range files {
		names := []string{file.caseName()}
		if file.Stored != nil {
			names = append(names, group.Map(file.Stored.Sources, func(s block.Source) string { return s.Name })...)
		}
		for _, name := range names {
			if !slices.Contains(sidesWith[name], file.Labels[label.Variant]) {
				sidesWith[name] = append(sidesWith[name], file.Labels[label.Variant])
			}
		}
	}
	for _, file := range files {
		if file.Stored == nil || len(file.Stored.Sources) == 0 || file.Labels[label.Variant] == "" {
			continue
		}
		sources := file.Stored.Sources
		if slices.ContainsFunc(sources, func(s block.Source) bool { return s.Given || len(sidesWith[s.Name]) > 1 }) {
			continue
		}
		for _, folder := range components(path.Dir(sources[0].Source)) {
			if slices.ContainsFunc(sources, func(s block.Source) bool { return !slices.Contains(components(s.Source), folder) }) {
				break
			}
			owner := ownerPattern(Stem(folder))
			for i, source := range sources {
				above, last := path.Split(source.Name)
				own := name{words: last}
				own.takeOwner(owner)
				sources[i].Name = strings.TrimSuffix(above+own.words, "/")
			}
		}
	}
}
