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
//
//	q1/master.txt, q1/patched.txt, q2/...  variants master and patched
//	ext4/q1.txt, xfs/q1.txt, xfs/q2.txt    variants ext4 and xfs, in a comparison
func findVariants(files []*entry, options Options) {
	isBase := func(text string) bool { return lex.IsBaseline(text, options.Base) }
	var fallback func()
	for level := 0; ; level++ {
		at := reachingLevel(files, level)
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
	results := group.Filter(files, (*entry).isResults)
	hasVariants := func(b *block.Block) bool { return len(b.Part.Variants) > 0 }
	return len(results) > 0 && !slices.ContainsFunc(results, func(f *entry) bool { return !f.Has(hasVariants) })
}

// title is a name without its run number, date and side: "q1,clients=8".
func (n name) title() string {
	parts := []string{n.words}
	for _, key := range slices.Sorted(maps.Keys(n.labels)) {
		parts = append(parts, key+"="+n.labels[key])
	}
	return strings.TrimPrefix(strings.Join(parts, ","), ",")
}

// variantsAt maps the titles at one level to variants. It returns nil if they
// all stand for the same one, or are mere numbers.
//
//	ro_master, rw_master, ro_v2, rw_v2  master, master, v2, v2
//	master1, master2, patched1          master, master, patched
func variantsAt(files []*entry, level int, isBase func(string) bool) map[string]string {
	hasResults := slices.ContainsFunc(files, (*entry).isResults)
	names := map[string]name{}
	for _, file := range files {
		// A snapshot or settings file beside results is no variant of its own.
		if file.kind == block.Results || level < len(file.names)-1 || !hasResults && file.kind != block.Settings {
			names[file.names[level].title()] = file.names[level]
		}
	}
	numbers := group.Filter(slices.Collect(maps.Keys(names)), onlyNumber.MatchString)
	if len(numbers) == len(names) && !slices.ContainsFunc(numbers, isBase) {
		return nil
	}
	frames, numbered, key := learnNaming(names, isBase)
	variants := map[string]string{}
	for title, n := range names {
		variant := title
		if value, has := n.labels[key]; has {
			variant = key + "=" + value
		} else if len(frames) > 0 && n.words != "" {
			variant = cutFrame(n.words, frames)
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

// learnNaming learns from the baseline's names how all names are built.
//
//	ro_master_c8      the frame ro_..._c8
//	master1, master2  that variants are numbered
//	branch=master     that the variant is in the key "branch"
func learnNaming(names map[string]name, isBase func(string) bool) (frames []frame, numbered bool, key string) {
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
			if cutFrame(n.words, frames) == n.words {
				frames[0] = frame{}
			}
		}
		numbered = false
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return len(b.before+b.after) - len(a.before+a.after) })
	return slices.Compact(frames), numbered, ""
}

var wordInName = regexp.MustCompile(`[^-_. ]+`)

// cutBaseline finds the shortest run of words that names the baseline, and returns
// what is around it: "ro_" and "_c8" for "ro_master_c8". numbered says that a
// number follows it, as in "master-2".
func cutBaseline(words string, isBase func(string) bool) (around frame, numbered, found bool) {
	pieces := wordInName.FindAllStringIndex(words, 16)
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

// cutFrame returns words without the first frame that fits: "v2" for "ro_v2_c8" and ro_..._c8.
func cutFrame(words string, frames []frame) string {
	for _, f := range frames {
		if len(words) > len(f.before)+len(f.after) && strings.HasPrefix(words, f.before) && strings.HasSuffix(words, f.after) {
			return words[len(f.before) : len(words)-len(f.after)]
		}
	}
	return words
}

// takeVariants labels each file with the variant of its name at that level. A
// companion that variantsAt passed over, such as master-io.csv, gets the longest
// variant that its name holds.
func takeVariants(files []*entry, level int, variants map[string]string) {
	known := slices.Compact(slices.Sorted(maps.Values(variants)))
	slices.SortStableFunc(known, func(a, b string) int { return len(b) - len(a) })
	var patterns []*regexp.Regexp
	for _, file := range files {
		n := &file.names[level]
		variant, found := variants[n.title()]
		if !found {
			for _, candidate := range known[len(patterns):] {
				patterns = append(patterns, variantPattern(candidate))
			}
			if i := slices.IndexFunc(patterns, func(o *regexp.Regexp) bool { return o.MatchString(n.title()) }); i >= 0 {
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
	dropVariantNames(files)
}
