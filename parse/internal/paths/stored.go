package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// storedCaseFiles returns the raw files that the stored results remember, so that
// they get their cases as if they lay here: old.json, made from q1.txt and
// q2.txt, then pairs with new/q1.txt and new/q2.txt.
func storedCaseFiles(files []*entry) []caseFile {
	if !slices.ContainsFunc(files, isStored) {
		return nil
	}
	dropStoredVariantNames(files)
	var all []caseFile
	for _, side := range group.By(files, (*entry).variant) {
		// A stored file's own name counts only where it tells the file from others, as in kept/q1.json and kept/q2.json.
		named := countDistinct(group.Filter(side, (*entry).isResults), (*entry).caseName) > 1
		for _, file := range group.Filter(side, isStored) {
			sources := file.Stored.Sources
			several := countDistinct(sources, func(s block.Source) string { return s.Name }) > 1
			for i := range sources {
				source := &sources[i]
				if named && (several || file.caseName() == "") {
					source.Name = path.Join(file.caseName(), source.Name)
				} else if named {
					source.Name = file.caseName()
				}
				source.Labels = file.Labels
				words := strings.FieldsFunc(source.Name, func(r rune) bool { return r == '/' })
				all = append(all, caseFile{source.Kind, words, source.Given, &source.Labels})
			}
		}
	}
	return all
}

func (f *entry) caseName() (name string) {
	for i := range f.names {
		if name != "" && f.names[i].words != "" {
			name += "/"
		}
		name += f.names[i].words
	}
	return name
}

// dropStoredVariantNames does for stored results what dropVariantNames does for
// files. One that was made from master/master-q1.txt had no variant then, and
// remembers the name "master-q1"; that becomes "q1". The names stay if another
// side has one of them as it is.
func dropStoredVariantNames(files []*entry) {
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
			for i, source := range sources {
				above, last := path.Split(source.Name)
				own := plainName(last)
				if at, found := findWord(own.words, Stem(folder)); found {
					own.take(span{at.start, at.end + len(runNumber.FindString(own.words[at.end:])), incidental})
				}
				sources[i].Name = strings.TrimSuffix(above+own.words, "/")
			}
		}
	}
}

var runNumber = regexp.MustCompile(`^[-_. ]?\d+\b`)

// storedCases tells how many numbers the cases of stored results have in their names, by the rest of each name.
type storedCases map[string]int

func storedCasesOf(files []*block.File) storedCases {
	cases := storedCases{}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Stored != nil }) {
		for _, source := range file.Stored.Sources {
			words, numbers := countNumbers(source.Name)
			cases[words] = max(cases[words], numbers)
		}
	}
	return cases
}

func countNumbers(caseName string) (words string, numbers int) {
	fields := fieldsOf(strings.ReplaceAll(caseName, "/", " "))
	others := group.Filter(fields, func(f field) bool { return !f.isNumber() })
	return spell(others, false), len(fields) - len(others)
}

// keeps reports whether a raw file needs all the numbers that are left in its path to be named as a stored case is.
func (cases storedCases) keeps(n *number) (kept, known bool) {
	words, numbers := countNumbers(n.file.caseName())
	stored, known := cases[words]
	return numbers <= stored, known && n.file.Stored == nil
}
