package headings

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// NameVariants makes variants of the one part of the headings that holds the
// baseline's name, if nothing else has given any. The labels must have been picked.
//
//	== simple read-only clients=4 ==      with the base "simple": the variants
//	== prepared read-only clients=4 ==    simple and prepared, of the case "read-only"
func NameVariants(files []*block.File, base string) []measure.Variant {
	var results []headed
	for _, file := range files {
		for _, b := range file.Blocks {
			if file.LabelsAt(b.LastLine, b.Labels)[label.Variant] != "" || b.Compares {
				return nil
			}
			if b.Samples.Any(block.Traits.Counts) {
				results = append(results, headed{file, b})
			}
		}
	}
	if base == "" || len(results) == 0 {
		return nil
	}
	names := variantsByKey(files, base)
	if names == nil {
		names = variantsByWord(results, base)
	}
	return group.Map(group.Unique(names), func(name string) measure.Variant { return measure.Variant{Name: name} })
}

// headed is a block of results in its file.
type headed struct {
	file *block.File
	*block.Block
}

// variantsByKey takes the one key that has the base for a value, and returns its values.
// That pgbench prints the same under a name of its own then leaves no doubt.
func variantsByKey(files []*block.File, base string) []string {
	var keys, names []string
	for _, file := range files {
		for _, state := range file.Headings.States {
			keys = append(keys, group.Filter(file.Headings.Labelling, func(key string) bool { return state.Values[key] == base })...)
		}
	}
	if keys = group.Unique(keys); len(keys) != 1 {
		return nil
	}
	for _, file := range files {
		file.Headings.Labelling = append(slices.Clone(file.Headings.Labelling), label.Variant)
		for i, state := range file.Headings.States {
			if name := state.Values[keys[0]]; name != "" {
				file.Headings.States[i].Values[label.Variant], names = name, append(names, name)
			}
		}
	}
	return names
}

// separators cut a heading into levels, words, and parts of words.
var separators = []*regexp.Regexp{regexp.MustCompile(`$^`), regexp.MustCompile(`, `), regexp.MustCompile(`,? `), regexp.MustCompile(`,? |[-_/]`)}

// variantsByWord takes the base's place in the headings in words, counted from the
// front or else from the back, and returns what stands there in each.
func variantsByWord(results []headed, base string) []string {
	headings := group.Unique(group.Map(results, func(r headed) string { return r.Labels[label.Heading] }))
	for _, separator := range separators {
		for _, fromBack := range []bool{false, true} {
			parts := cutAtBase(headings, base, separator, fromBack)
			if parts == nil {
				continue
			}
			return group.Map(results, func(r headed) string {
				part := parts[r.Labels[label.Heading]]
				r.Labels = label.Merge(label.Without(r.Labels, label.Heading), part)
				return part[label.Variant]
			})
		}
	}
	return nil
}

// cutAtBase maps each heading to its variant and its case. It returns nil unless the
// base has one place, and shares a case with another variant.
func cutAtBase(headings []string, base string, separator *regexp.Regexp, fromBack bool) map[string]measure.Labels {
	words, places := map[string][]string{}, map[int]bool{}
	for _, heading := range headings {
		if words[heading] = separator.Split(heading, -1); fromBack {
			slices.Reverse(words[heading])
		}
		if at := slices.Index(words[heading], base); at >= 0 {
			places[at] = true
		}
	}
	if len(places) != 1 {
		return nil
	}
	at := slices.Collect(maps.Keys(places))[0]
	parts, sidesOf := map[string]measure.Labels{}, map[string][]string{}
	for heading, all := range words {
		if at >= len(all) || all[at] == "" {
			return nil
		}
		rest := slices.Concat(all[:at], all[at+1:])
		if fromBack {
			slices.Reverse(rest)
		}
		name := strings.Join(rest, " ")
		parts[heading], sidesOf[name] = measure.Labels{label.Variant: all[at], label.Heading: name}, append(sidesOf[name], all[at])
	}
	if len(sidesOf) == 1 {
		for _, part := range parts {
			delete(part, label.Heading)
		}
	}
	for _, sides := range sidesOf {
		if len(sides) > 1 && slices.Contains(sides, base) {
			return parts
		}
	}
	return nil
}
