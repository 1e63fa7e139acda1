package prose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// LabelSections finishes the outlines once the files have their places. It
// empties warm-ups and quotations, turns each block's Part into labels, and returns the variants.
func LabelSections(files []*block.File) []measure.Variant {
	setAside(files)
	emptyQuotations(group.Filter(files, func(f *block.File) bool { return f.Prose }))
	apart := areSeparateExperiments(files)
	var variants []measure.Variant
	for _, file := range files {
		for _, b := range file.Blocks {
			if b.Part.Case == "" && len(b.Part.Variants) == 0 {
				continue
			}
			own := measure.Labels{label.Heading: b.Part.Case}
			for _, variant := range b.Part.Variants {
				if file.Labels[label.Variant] == "" {
					if apart {
						variant.Section = strings.TrimSuffix(cmp.Or(file.Path, file.Source)+", "+variant.Section, ", ")
					}
					variants = append(variants, variant)
				}
				own[label.Section] = variant.Section
				if !b.Compares {
					own[label.Variant] = variant.Name
				}
			}
			maps.DeleteFunc(own, func(_, value string) bool { return value == "" })
			b.Labels = label.Merge(b.Labels, own)
		}
	}
	return variants
}

// areSeparateExperiments reports whether each file's variants are compared only with
// each other. That is so if a person wrote any, or if their baselines differ in name.
// Logs that a script wrote alike, each with "== master" and "== patched", are pooled.
func areSeparateExperiments(files []*block.File) bool {
	outlined := group.Filter(files, func(f *block.File) bool {
		return f.Has(func(b *block.Block) bool { return len(b.Part.Variants) > 0 })
	})
	baselines := map[string]bool{}
	for _, file := range outlined {
		for _, b := range file.Blocks {
			for _, variant := range group.Filter(b.Part.Variants, func(v measure.Variant) bool { return v.Baseline }) {
				baselines[variant.Name] = true
			}
		}
	}
	return len(outlined) > 1 && (len(baselines) > 1 || slices.ContainsFunc(outlined, func(f *block.File) bool { return f.Prose }))
}

// emptyQuotations empties the blocks that only quote others: in their own file,
// or, a whole section at a time, in another message.
//
//	1.eml  Master: 120 ms      counts
//	2.eml  > Master: 120 ms    "a quotation of 1.eml:9, counted there"
func emptyQuotations(mails []*block.File) {
	said := map[string]string{}
	for _, quoted := range []bool{false, true} {
		for _, file := range mails {
			for _, section := range group.By(file.Blocks, sectionKey) {
				figures := strings.Join(group.Map(section, fingerprint), "")
				switch original := said[figures]; {
				case figures == "" || slices.ContainsFunc(section, func(b *block.Block) bool { return b.Part.Quoted != quoted }):
				case original == "":
					said[figures] = fmt.Sprintf("%s:%d", file.Source, section[0].FirstLine)
				case quoted:
					for _, b := range section {
						emptyAsQuotation(b, original)
					}
				}
			}
			for _, b := range file.Blocks {
				if b.Part.Repeats != 0 {
					emptyAsQuotation(b, fmt.Sprintf("line %d", b.Part.Repeats))
				}
			}
		}
	}
}

func emptyAsQuotation(b *block.Block, original string) {
	*b = block.Block{
		Kind: b.Kind, Format: b.Format, Number: b.Number, FirstLine: b.FirstLine, LastLine: b.LastLine,
		Content: "a quotation of " + original + ", counted there",
		Part:    block.Part{CountedElsewhere: true},
	}
}

// sectionKey is equal for the blocks of one section. A block in none has a key of its own.
func sectionKey(b *block.Block) string {
	if len(b.Part.Variants) == 0 {
		return fmt.Sprint("\x00", b.Number)
	}
	return b.Part.Variants[0].Section
}
