package paths

import (
	"slices"
	"strings"
	"sync"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
)

// setCopiesAside counts each run once, and leaves out the strays that are no copies.
// A file with the figures of another case stays if a second variant has its case too.
func (a *arrangement) setCopiesAside() {
	placed := sync.OnceValues(a.casesAndSides)
	stands := func(file, original *block.File) bool {
		cases, sides := placed()
		return cases[file] != cases[original] && (len(sides[cases[file]]) > 1 || !strings.Contains(file.Path, Stem(original.Path))) &&
			!strings.HasSuffix(file.Path, "/"+original.Path)
	}
	for _, input := range group.By(a.files, func(f *entry) int { return f.Input }) {
		if !a.History { // a night may well repeat another's figures
			a.notes = append(a.notes, rank.SetCopiesAside(group.Map(input, func(f *entry) *block.File { return f.File }), stands)...)
		}
	}
	strays := group.Filter(a.strays, (*entry).Measures)
	for _, file := range strays {
		a.notes = append(a.notes, note.StrayFile.Say("This file holds results, but its name has no variant, so they are compared with nothing.").In(file.Source))
	}
	a.setAside(strays, "its name has no variant")
}

// casesAndSides has each file's case, and each case's variants.
func (a *arrangement) casesAndSides() (cases map[*block.File]string, sides map[string][]string) {
	cases, sides = map[*block.File]string{}, map[string][]string{}
	for _, file := range a.files {
		name := label.Key(label.Without(file.Labels, label.Variant)) + file.Point
		if a.Pattern == "" {
			name += file.caseName()
		}
		if cases[file.File] = name; !slices.Contains(sides[name], file.variant()) {
			sides[name] = append(sides[name], file.variant())
		}
	}
	return cases, sides
}
