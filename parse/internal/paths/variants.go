package paths

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// endNumber finds the run's number in master2, but none in HEAD~2.
var endNumber = regexp.MustCompile(`^(.*?[^\d~^])[-_. ]?(\d+)$`)

// findVariants looks for the level of the tree at which a name says that it
// is the baseline. Failing that, a comparison takes the first level that differs.
func findVariants(files []*entry, options Options) {
	isBase := func(text string) bool { return lex.IsBaseline(text, options.Base) }
	var fallback func()
	for level := 0; ; level++ {
		at := slices.DeleteFunc(slices.Clone(files), func(f *entry) bool { return len(f.names) <= level })
		if len(at) == 0 {
			break
		}
		// Only --base can say that 16/ or 2026-03-02/ is a variant and not a repeat.
		if slices.ContainsFunc(at, func(f *entry) bool {
			return f.names[level].whole == options.Base && f.names[level].title() != options.Base && !isBase(f.names[level].title())
		}) {
			for _, file := range at {
				file.names[level] = name{words: file.names[level].whole, date: file.names[level].date}
			}
		}
		variants := variantsAt(at, level, isBase)
		if len(variants) < 2 {
			continue
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(variants)), isBase) {
			takeVariants(at, level, variants)
			return
		}
		if fallback == nil {
			fallback = func() { takeVariants(at, level, variants) }
		}
	}
	if fallback != nil && options.Compare && !eachCompares(files) {
		fallback()
	}
}

// eachCompares reports whether all files of results hold a comparison of their own.
func eachCompares(files []*entry) bool {
	results := group.Filter(files, func(f *entry) bool { return f.kind == block.Results })
	return len(results) > 0 && !slices.ContainsFunc(results, func(f *entry) bool { return !f.Has(func(b *block.Block) bool { return len(b.Part.Variants) > 0 }) })
}

// title is a name without its repeat marks.
func (n name) title() string {
	parts := []string{n.words}
	for _, key := range slices.Sorted(maps.Keys(n.labels)) {
		parts = append(parts, key+"="+n.labels[key])
	}
	return strings.TrimPrefix(strings.Join(parts, ","), ",")
}

// variantsAt maps the names at one level to variants. It returns nil if they
// all stand for the same one.
func variantsAt(files []*entry, level int, isBase func(string) bool) map[string]string {
	leading := slices.ContainsFunc(files, func(f *entry) bool { return f.kind == block.Results })
	names := map[string]name{}
	for _, file := range files {
		// A snapshot or settings file beside results is no variant of its own.
		if file.kind == block.Results || level < len(file.names)-1 || !leading && file.kind != block.Settings {
			names[file.names[level].title()] = file.names[level]
		}
	}
	if numbers := group.Filter(slices.Collect(maps.Keys(names)), onlyNumber.MatchString); len(numbers) == len(names) && !slices.ContainsFunc(numbers, isBase) {
		return nil
	}
	frames, numbered, key := besideBaseline(names, isBase)
	variants := map[string]string{}
	for title, n := range names {
		variant := title
		if value, has := n.labels[key]; has {
			variant = key + "=" + value
		} else if len(frames) > 0 && n.words != "" {
			variant = inside(n.words, frames)
			if m := endNumber.FindStringSubmatch(variant); m != nil && numbered {
				variant = strings.Trim(m[1], separators)
			}
		}
		variants[title] = variant
	}
	if len(slices.Compact(slices.Sorted(maps.Values(variants)))) < 2 {
		return nil
	}
	return variants
}

// frame is what stands before and after the variant in a name.
type frame struct{ before, after string }

// besideBaseline learns from the baseline's files how names are built. From
// ro_master_c8 it learns the frame ro_..._c8; from master1 and master2, that
// variants are numbered; from branch=master, the key.
func besideBaseline(names map[string]name, isBase func(string) bool) (frames []frame, numbered bool, key string) {
	bases := 0
	for _, title := range slices.Sorted(maps.Keys(names)) {
		n := names[title]
		for _, k := range slices.Sorted(maps.Keys(n.labels)) {
			if isBase(k + "=" + n.labels[k]) {
				return nil, false, k
			}
		}
		if around, number, found := cutBaseline(n.words, isBase); found {
			frames, numbered, bases = append(frames, around), numbered || number, bases+1
		}
	}
	if bases == 1 {
		// "master-20a4f" beside "patch-v3" is all name, and a lone "pg17" is not run 17.
		for _, n := range names {
			if inside(n.words, frames) == n.words {
				frames[0] = frame{}
			}
		}
		numbered = false
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return len(b.before+b.after) - len(a.before+a.after) })
	return slices.Compact(frames), numbered, ""
}

var piece = regexp.MustCompile(`[^-_. ]+`)

// cutBaseline finds the shortest run of words that names the baseline.
func cutBaseline(words string, isBase func(string) bool) (around frame, numbered, found bool) {
	pieces := piece.FindAllStringIndex(words, 16)
	for count := 1; count <= len(pieces); count++ {
		for first := 0; first+count <= len(pieces); first++ {
			start, end := pieces[first][0], pieces[first+count-1][1]
			m := endNumber.FindStringSubmatch(words[start:end])
			numbered = m != nil && isBase(m[1])
			if !numbered && !isBase(words[start:end]) {
				continue
			}
			if onlyNumber.MatchString(strings.TrimLeft(words[end:], separators)) {
				end, numbered = len(words), true
			}
			// "master+patch" has the word, and is not the baseline.
			return frame{words[:start], words[end:]}, numbered, !lex.NamesBaseline(words[start:end]) || !lex.NamesChange(words)
		}
	}
	return frame{}, false, false
}

// inside returns what the first frame that fits leaves of words.
func inside(words string, frames []frame) string {
	for _, f := range frames {
		if len(words) > len(f.before)+len(f.after) && strings.HasPrefix(words, f.before) && strings.HasSuffix(words, f.after) {
			return words[len(f.before) : len(words)-len(f.after)]
		}
	}
	return words
}

func takeVariants(files []*entry, level int, variants map[string]string) {
	known := slices.Compact(slices.Sorted(maps.Values(variants)))
	slices.SortStableFunc(known, func(a, b string) int { return len(b) - len(a) })
	var owners []*regexp.Regexp
	for _, file := range files {
		n := &file.names[level]
		variant, found := variants[n.title()]
		if !found { // a companion such as master-io.csv
			for _, candidate := range known[len(owners):] {
				owners = append(owners, ownerPattern(candidate))
			}
			if i := slices.IndexFunc(owners, func(o *regexp.Regexp) bool { return o.MatchString(n.title()) }); i >= 0 {
				variant = known[i]
			}
		}
		if variant == "" {
			continue
		}
		file.Labels[label.Variant] = variant
		if variant == n.title() {
			n.words = ""
		}
	}
	dropOwners(files)
}
