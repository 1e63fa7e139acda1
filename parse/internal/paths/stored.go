package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// AddPart records a raw file that a stored result was made from, by the Name
// that it had. Its case depends on the files that it now stands among.
func (f *File) AddPart(part *File, words string) {
	for word := range strings.SplitSeq(words, "/") {
		part.names = append(part.names, name{words: word})
	}
	f.parts = append(f.parts, part)
}

// Name is what is left of the path of a file, or of its leader, to name a case.
func (f *File) Name() string {
	if f.Leader != nil {
		return f.Leader.caseName()
	}
	return f.caseName()
}

// withParts puts the parts of stored results in their place.
func withParts(files []*File) []*File {
	dropStoredOwners(files)
	var all []*File
	for _, side := range group.By(files, func(f *File) string { return f.Labels[label.Variant] }) {
		// A stored file's own name counts only where it tells the file from others.
		named := len(group.By(group.Filter(side, func(f *File) bool { return f.Kind == Results }), (*File).caseName)) > 1
		for _, file := range side {
			if len(file.parts) == 0 {
				all = append(all, file)
				continue
			}
			several := len(group.By(file.parts, (*File).caseName)) > 1
			for _, part := range file.parts {
				if part.Labels = label.Merge(file.Labels); named && (several || file.caseName() == "") {
					part.names = slices.Concat(file.names, part.names)
				} else if named {
					part.names = file.names
				}
			}
			all = append(all, file.parts...)
		}
	}
	return all
}

// dropStoredOwners takes their folders' names out of the parts' names, as in
// master/master-q1.txt, unless the names pair with another side's as they are.
func dropStoredOwners(files []*File) {
	sidesWith := map[string]map[string]bool{}
	for _, file := range files {
		for _, each := range append([]*File{file}, file.parts...) {
			if sidesWith[each.caseName()] == nil {
				sidesWith[each.caseName()] = map[string]bool{}
			}
			sidesWith[each.caseName()][file.Labels[label.Variant]] = true
		}
	}
	for _, file := range files {
		if len(file.parts) == 0 || file.Labels[label.Variant] == "" ||
			slices.ContainsFunc(file.parts, func(part *File) bool { return len(sidesWith[part.caseName()]) > 1 }) {
			continue
		}
		for _, folder := range components(path.Dir(file.parts[0].Path)) {
			if slices.ContainsFunc(file.parts, func(part *File) bool { return !slices.Contains(components(part.Path), folder) }) {
				break
			}
			owner := ownerPattern(Stem(folder))
			for _, part := range file.parts {
				part.own().takeOwner(owner)
			}
		}
	}
}
