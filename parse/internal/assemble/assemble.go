// Package assemble joins what the readers found in many files into one measure.Set.
package assemble

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/paths"
)

// Options steer Set.
type Options struct {
	Layout      paths.Options
	Percentiles []float64
	Logs        LogOptions
}

type assembly struct {
	options Options
	set     measure.Set
	// files are those in use, in the natural order of their names.
	files []*File
	// stored are the stored results in use, and parts the raw files that they were made from.
	stored, parts []*File
	// headingKeys are the headings that count as labels.
	headingKeys []string
	// variantLabels are the labels from paths that only restate the variant.
	variantLabels []string
	variants      map[[2]string]bool
	seriesIndex   map[string]int
	// unechoed holds the indexes of the series whose statements are not known.
	unechoed map[int]bool
}

// Set places the files, joins them into runs and gathers their measurements into series.
func Set(inputs []paths.Input, files []*File, options Options) (*measure.Set, error) {
	if set := storedAlone(inputs, files, options); set != nil {
		return set, nil
	}
	a := &assembly{options: options, variants: map[[2]string]bool{}, seriesIndex: map[string]int{}, unechoed: map[int]bool{}}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(x, y *File) int { return label.Compare(x.Source, y.Source) })
	nameLogs(files)
	namePickedBlocks(inputs, files)
	openStored(inputs, files)
	if err := a.place(inputs, files); err != nil {
		return nil, err
	}
	if err := a.finishLogs(); err != nil {
		return nil, err
	}
	a.dropQuotations()
	a.labelSections()
	a.placeErrors(files)
	a.shortenScriptPaths()
	a.headingKeys = headingLabels(a.files)
	a.matchStoredHeadings()
	a.unnumberStored()
	a.numberStatements()
	a.identifyRuns()
	for _, file := range a.files {
		a.addBlocks(file)
	}
	a.addSnapshots()
	a.applyAlterSystem()
	a.addStored()
	for _, index := range slices.Sorted(maps.Keys(a.unechoed)) {
		a.noteMixedStatements(a.set.Series[index])
	}
	a.noteCopies()
	a.noteMissingRuns(files)
	for _, file := range files {
		a.describe(file)
	}
	return &a.set, nil
}

func (a *assembly) place(inputs []paths.Input, files []*File) error {
	var places []*paths.File
	owner := map[*paths.File]*File{}
	for _, file := range files {
		if file.Skipped == "" {
			file.classify()
			places, owner[&file.File] = append(places, &file.File), file
		}
	}
	variants, err := paths.Arrange(inputs, places, a.options.Layout)
	if err != nil {
		return err
	}
	for i, name := range variants {
		a.addVariant(measure.Variant{Name: name, Baseline: i == 0 && a.options.Layout.Compare})
	}
	for _, place := range places {
		file := owner[place]
		if file.Unmatched && (file.Stored == nil || file.Path != "") {
			file.Skipped = "its path does not fit --pattern"
			continue
		}
		file.leader = owner[place.Leader]
		a.files = append(a.files, file)
		a.addVariant(measure.Variant{Name: file.Labels[label.Variant]})
	}
	return a.setStoredAside()
}

func (a *assembly) addVariant(variant measure.Variant) {
	if key := [2]string{variant.Section, variant.Name}; variant.Name != "" && !a.variants[key] {
		a.variants[key], a.set.Variants = true, append(a.set.Variants, variant)
	}
}

// restatingVariant returns the labels from paths that have one value in each variant.
func restatingVariant(files []*File) []string {
	byVariant := map[string][]measure.Labels{}
	names := map[string]bool{}
	for _, file := range files {
		variant := file.Labels[label.Variant]
		byVariant[variant] = append(byVariant[variant], file.Labels)
		for name := range file.Labels {
			names[name] = true
		}
	}
	for _, sets := range byVariant {
		for _, name := range label.Varying(sets) {
			delete(names, name)
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// labelsAt joins the labels of a file's content with those of its headings and
// path. Where they disagree, both values are kept, so that neither is pooled.
func (a *assembly) labelsAt(file *File, line int, content ...measure.Labels) measure.Labels {
	labels := label.Merge(content...)
	for _, outer := range []measure.Labels{label.Only(file.headings.at(line), a.headingKeys...), file.Labels} {
		for name, value := range outer {
			if inner, present := labels[name]; present && inner != value {
				labels[name+"_printed"] = inner
			}
			labels[name] = value
		}
	}
	return labels
}

// noteCopies warns of a run that is there twice, which would pass for agreement between runs.
func (a *assembly) noteCopies() {
	type identity struct {
		labels string
		digest [sha256.Size]byte
	}
	first := map[identity]*File{}
	for _, file := range a.files {
		id := identity{label.Key(file.Labels), file.digest}
		switch original := first[id]; {
		case file.Kind != paths.Results || file.digest == [sha256.Size]byte{}:
		case len(file.Blocks) == 1 && len(file.Blocks[0].Samples) == 1: // one figure can recur by chance
		case original == nil:
			first[id] = file
		case original.Blocks[0].number == file.Blocks[0].number:
			a.set.Notes = append(a.set.Notes, measure.Note{
				Code: "duplicate-file", Severity: measure.Warning, Origin: measure.Origin{Source: file.Source},
				Message: fmt.Sprintf("This file has the same content as %s. Both are counted, which makes the runs look steadier than they are.", original.Source),
				Advice:  "Remove one of them if it is a copy.",
			})
		}
	}
}

// describe records how a file was read.
func (a *assembly) describe(file *File) {
	if file.Stored != nil && file.Skipped == "" {
		return // the files that it was made from stand for it
	}
	described := measure.File{Source: file.Source, Labels: label.Merge(file.Labels), Skipped: file.Skipped}
	if file.Skipped != "" {
		a.set.Files = append(a.set.Files, described)
		note := measure.Note{Code: "skipped-file", Severity: measure.Info, Origin: measure.Origin{Source: file.Source},
			Message: "This file was not used: " + file.Skipped + "."}
		if len(file.Notes) > 0 {
			note.Severity = measure.Warning
		}
		a.set.Notes = append(a.set.Notes, note)
		return
	}
	described.Name, described.Given, described.Point = a.recordName(file), file.Path == "", file.Point
	for _, block := range file.Blocks {
		described.Blocks = append(described.Blocks, measure.Block{
			Number: block.number, Format: block.Format, FirstLine: block.FirstLine, LastLine: block.LastLine,
			Content: block.Content, Labels: a.labelsAt(file, block.FirstLine, block.Labels), Run: file.runOf(block).ID,
		})
	}
	a.set.Files = append(a.set.Files, described)
	for _, note := range file.Notes {
		if note.Labels == nil {
			note.Labels = label.Only(file.Labels, label.Variant, label.Case)
		}
		a.set.Notes = append(a.set.Notes, note)
	}
}
