package paths

import (
	"maps"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// findVariantsInLabels reads the values of a column as it would the names of files, where the
// baseline is only a part of several of them. Unless it is given, its word must be no everyday one.
// It reports whether that gave variants.
//
//	items_btree_500k, items_brin_500k, items_btree_2m   with the base btree: the variant, and items_500k
func (a *arrangement) findVariantsInLabels() bool {
	const mostValues = 2000
	var blocks []*block.Block
	values := map[string]map[string]bool{}
	for _, file := range a.files {
		for _, b := range group.Filter(file.Blocks, func(b *block.Block) bool { return !b.ByBenchmark && len(b.Part.Variants) == 0 }) {
			blocks = append(blocks, b)
			for _, labels := range b.Samples.Labels() {
				for key, value := range labels {
					if values[key] == nil {
						values[key] = map[string]bool{}
					}
					if value == a.Base && value != "" || key == label.Variant {
						return false
					}
					if len(values[key]) < mostValues {
						values[key][value] = true
					}
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		names := group.Map(slices.Sorted(maps.Keys(values[key])), func(value string) framed { return framed{value, fieldsOf(value)} })
		bases := group.Filter(names, func(n framed) bool { return len(anchorOn(a.Base)(n)) > 0 })
		if a.Base == "" && slices.ContainsFunc(bases, func(n framed) bool { return len(n.fields) == 1 || !lex.HasSureWord(n.words) }) {
			return false
		}
		if cuts := cutByFrames(names, anchorOn(a.Base), 0); len(cuts) == len(names) && len(names) < mostValues && (len(bases) > 1 || a.Base != "") {
			a.cutLabel(blocks, key, cuts)
			return true
		}
	}
	return false
}

func (a *arrangement) cutLabel(blocks []*block.Block, key string, cuts map[string]cut) {
	relabel := group.Remember(func(labels measure.Labels) measure.Labels {
		c, has := cuts[labels[key]]
		if !has {
			return labels
		}
		rest := plainName(labels[key])
		rest.taken = []span{c.span}
		rest.gather()
		a.inLabels = append(a.inLabels, c.variant)
		return label.Merge(labels, measure.Labels{key: rest.words, label.Variant: c.variant})
	})
	for _, b := range blocks {
		if slices.Contains(b.Builds, key) {
			b.Unfold()
		}
		b.Samples.Update(func(s *block.Sample) { s.Labels = relabel(s.Labels) })
	}
	a.inLabels = group.Unique(a.inLabels)
}
