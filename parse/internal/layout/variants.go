package layout

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
)

// inputNames names each input by the last component of its path that tells
// it from the others. Inputs that the user gave one name are one variant.
func inputNames(inputs []Input) []string {
	paths := make([][]string, len(inputs))
	for i, input := range inputs {
		paths[i] = components(input.Path)
		if len(paths[i]) == 0 {
			paths[i] = []string{input.Path}
		}
		last := len(paths[i]) - 1
		paths[i][last] = stem(paths[i][last])
		if input.Path == "-" {
			paths[i][last] = "stdin"
		}
	}
	names := telling(paths)
	taken := map[string]bool{}
	for _, input := range inputs {
		taken[input.Name] = true
	}
	for i, input := range inputs {
		if input.Name != "" {
			names[i] = input.Name
			continue
		}
		for bare, n := names[i], 2; taken[names[i]]; n++ {
			names[i] = fmt.Sprintf("%s (%d)", bare, n)
		}
		taken[names[i]] = true
	}
	return names
}

func telling(paths [][]string) []string {
	longest := len(slices.MaxFunc(paths, func(a, b []string) int { return len(a) - len(b) }))
	pick := func(back, count int) []string {
		names := make([]string, len(paths))
		for i, parts := range paths {
			end := max(1, len(parts)-back)
			names[i] = path.Join(parts[max(0, end-count):end]...)
		}
		return names
	}
	for count := 1; count <= longest; count++ {
		for back := 0; back+count <= longest; back++ {
			if names := pick(back, count); len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
				return names
			}
		}
	}
	return pick(0, 1)
}

var endNumber = regexp.MustCompile(`^(.*?\D)[-_. ]?(\d+)$`)

// findVariants looks for the level of the tree at which a name says that it
// is the baseline. Failing that, a comparison takes the first level that differs.
func findVariants(files []*File, options Options) {
	isBase := func(text string) bool {
		if options.Base != "" {
			_, value, _ := strings.Cut(text, "=")
			return text == options.Base || value == options.Base
		}
		return label.NamesBaseline(text)
	}
	var fallback func()
	for level := 0; ; level++ {
		at := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return len(f.names) <= level })
		if len(at) == 0 {
			break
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
	if fallback != nil && options.Compare {
		fallback()
	}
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
func variantsAt(files []*File, level int, isBase func(string) bool) map[string]string {
	leading := slices.ContainsFunc(files, func(f *File) bool { return f.Kind == Results })
	names := map[string]name{}
	for _, file := range files {
		// A snapshot or settings file beside results is no variant of its own.
		if file.Kind == Results || level < len(file.names)-1 || !leading && file.Kind != Settings {
			names[file.names[level].title()] = file.names[level]
		}
	}
	remainders, numbered, key := besideBaseline(names, isBase)
	variants := map[string]string{}
	for title, n := range names {
		variant := title
		if value, has := n.labels[key]; has {
			variant = key + "=" + value
		} else if len(remainders) > 0 && n.words != "" {
			variant = withoutRemainder(n.words, remainders)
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

// besideBaseline learns from the baseline's files how names are built. From
// master-q1 and master-q2 it learns the remainders q1 and q2; from master1 and
// master2, that variants are numbered; from branch=master, the key.
func besideBaseline(names map[string]name, isBase func(string) bool) (remainders []string, numbered bool, key string) {
	var bases []string
	for _, title := range slices.Sorted(maps.Keys(names)) {
		n := names[title]
		for _, k := range slices.Sorted(maps.Keys(n.labels)) {
			if isBase(k + "=" + n.labels[k]) {
				return nil, false, k
			}
		}
		if _, _, found := cutBaseline(n.words, isBase); found {
			bases = append(bases, n.words)
		}
	}
	for _, words := range bases {
		remainder, number, _ := cutBaseline(words, isBase)
		numbered = numbered || number && len(bases) > 1
		if len(bases) == 1 && isBase(words) && !sharedByAll(names, remainder) {
			remainder = "" // as in "master-20a4f" beside "patch-v3"
		}
		remainders = append(remainders, remainder)
	}
	slices.SortFunc(remainders, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(remainders), numbered, ""
}

func sharedByAll(names map[string]name, remainder string) bool {
	for _, n := range names {
		if withoutRemainder(n.words, []string{remainder}) == n.words {
			return false
		}
	}
	return true
}

// cutBaseline finds the baseline's name at either end of words.
func cutBaseline(words string, isBase func(string) bool) (remainder string, numbered, found bool) {
	try := func(candidate string) bool {
		m := endNumber.FindStringSubmatch(candidate)
		numbered = m != nil && isBase(strings.Trim(m[1], separators))
		return numbered || isBase(candidate)
	}
	for i := range len(words) {
		if !strings.ContainsRune("-_. ", rune(words[i])) {
			continue
		}
		head, tail := words[:i], words[i+1:]
		if try(head) && !onlyNumber.MatchString(tail) && (isBase(words) || !label.NamesBaseline(head) || label.NamesBaseline(words)) {
			return tail, numbered, true
		}
	}
	for i := len(words) - 1; i >= 0; i-- {
		if strings.ContainsRune("-_. ", rune(words[i])) && try(words[i+1:]) {
			return words[:i], numbered, true
		}
	}
	found = try(words)
	return "", numbered, found
}

func withoutRemainder(words string, remainders []string) string {
	for _, remainder := range remainders {
		if remainder == "" || len(words) <= len(remainder)+1 {
			continue
		}
		if head, found := strings.CutSuffix(words, remainder); found && strings.ContainsAny(head[len(head)-1:], separators) {
			return head[:len(head)-1]
		}
		if tail, found := strings.CutPrefix(words, remainder); found && strings.ContainsAny(tail[:1], separators) {
			return tail[1:]
		}
	}
	return words
}

func takeVariants(files []*File, level int, variants map[string]string) {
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
