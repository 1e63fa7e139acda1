package parse

import (
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/rank"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// readPlain outlines the plans without times as a file of their own, so that they sway nothing in how the results are read.
func readPlain(file *block.File, doc *text.Doc, blocks []*block.Block) *block.File {
	if len(blocks) == 0 {
		return nil
	}
	own := *doc
	own.Lines, own.Notes = slices.Clone(doc.Lines), nil
	rest := blocks
	for i := range own.Lines {
		line := &own.Lines[i]
		for len(rest) > 0 && rest[0].LastLine < line.Number {
			rest = rest[1:]
		}
		line.Claimed = line.Claimed || len(rest) > 0 && rest[0].FirstLine <= line.Number
	}
	plain := &block.File{Source: file.Source, Path: file.Path, Blocks: blocks}
	if file.Kind() == block.Settings {
		plain.Blocks = slices.Concat(blocks, group.Map(file.Blocks, func(b *block.Block) *block.Block { return new(*b) }))
		slices.SortStableFunc(plain.Blocks, func(a, b *block.Block) int { return a.FirstLine - b.FirstLine })
	}
	finish(plain, &own)
	plain.Notes = own.Notes
	return plain
}

// promotePlain makes the plans without times the results of an input that has no others.
// A file in which something else could not be read stays as it is, for its note to be heard.
func promotePlain(files []*block.File) {
	if slices.ContainsFunc(files, (*block.File).Measures) {
		return
	}
	for _, file := range files {
		if file.Plain != nil && len(file.Notes) == 0 && !file.Failed {
			*file = *file.Plain
		}
	}
}

// placePlain gives the other plans without times their labels, once the results have theirs. They join
// the variants that there are, and make none. A file that they cannot be placed by stays unused.
func placePlain(files []*block.File, variants []measure.Variant, labelling []string) {
	if !slices.ContainsFunc(files, func(f *block.File) bool { return f.Plain != nil }) {
		return
	}
	beside := map[string][]*block.File{}
	for _, file := range inUse(files, func(f *block.File) bool { return isRaw(f) && f.Measures() }) {
		beside[path.Dir(file.Source)] = append(beside[path.Dir(file.Source)], file)
	}
	sides := map[string][]string{}
	for folder, results := range beside {
		sides[folder] = group.Unique(group.Map(results, func(f *block.File) string { return f.Labels[label.Variant] }))
	}
	for _, file := range group.Filter(files, func(f *block.File) bool { return f.Plain != nil }) {
		if file.Skipped != "" && !adopt(file, sides[path.Dir(file.Source)]) || file.Picked {
			file.Plain = nil
			continue
		}
		plain := file.Plain
		plain.Labels, plain.Headings.Labelling = file.Labels, labelling
		prose.LabelSections([]*block.File{plain})
		for _, b := range plain.Blocks {
			at, _ := slices.BinarySearchFunc(file.Blocks, b.FirstLine, func(b *block.Block, line int) int { return b.LastLine - line })
			if at < len(file.Blocks) && file.Blocks[at].FirstLine <= b.FirstLine {
				if b.Labels, plain.Headings = file.Blocks[at].Labels, file.Headings; file.Blocks[at].Part.CountedElsewhere {
					b.Samples = block.Samples{}
				}
			} else {
				b.Labels = label.Merge(label.Without(b.Labels, label.Variant, label.Section), sideNamed(b.Labels[label.Variant], variants))
			}
		}
	}
}

// sideNamed returns the labels of the only variant of that name, or none.
func sideNamed(name string, variants []measure.Variant) measure.Labels {
	namesakes := group.Filter(variants, func(v measure.Variant) bool { return v.Name == name })
	switch {
	case len(namesakes) != 1:
		return nil
	case namesakes[0].Section == "":
		return measure.Labels{label.Variant: name}
	}
	return measure.Labels{label.Variant: name, label.Section: namesakes[0].Section}
}

// adopt gives a file of plans the variant of the results in its folder, or the one of several that its name has.
// It passes over documents and logs, and plans that were run, whose times must have been lost.
//
//	master/run1.txt, master/plan.txt                  master
//	master_1.txt, patched_1.txt, plan_patched.txt     patched
func adopt(file *block.File, sides []string) bool {
	wasRun := func(t block.Traits) bool { return t.Tree.Nodes[0].Values[plans.Loops] > 0 }
	if len(file.Blocks) > 0 || len(file.Notes) > 0 || file.Unmatched || file.Plain.Prose || rank.NamesWatcher(file) ||
		file.Plain.Has(func(b *block.Block) bool { return b.Samples.Any(wasRun) }) {
		return false
	}
	if words := lex.Words(path.Base(file.Path)); len(sides) > 1 {
		sides = group.Filter(sides, func(side string) bool {
			return side != "" && !slices.ContainsFunc(lex.Words(side), func(word string) bool { return !slices.Contains(words, word) })
		})
	}
	if len(sides) != 1 {
		return false
	}
	file.Skipped, file.Labels = "it has no times, so only its plans are used", measure.Labels{}
	if sides[0] != "" {
		file.Labels[label.Variant] = sides[0]
	}
	return true
}
