package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// describe states the reading, or the other one of a doubt, as a --pattern. It tries the
// pattern on the files, and returns "" if there is no short one that reads them so.
func (a *arrangement) describe(d doubt) string {
	const mostListed = 12
	files := group.Filter(a.files, func(f *entry) bool { return f.leader == nil && f.Measures() && f.Path != "" })
	if results := group.Filter(files, (*entry).isResults); len(results) > 0 {
		files = results
	}
	files = group.Filter(files, func(f *entry) bool { return f.variant() != "" || !slices.ContainsFunc(files[:1], (*entry).hasVariant) })
	if len(files) < 2 || slices.ContainsFunc(files, func(f *entry) bool { return f.LogPrefix != "" }) {
		return ""
	}
	if d.roles == nil && d.instead == filler {
		files = withFewRepeats(files)
	}
	parts := group.MapOnAllCores(files, func(f *entry) []part { return f.parts(d) })
	// A variant that no field spells, such as an unmarked baseline, cannot be stated.
	isVariant := func(p part) bool { return p.role == asVariant }
	for i, file := range files {
		spells := func(p part) bool { return isVariant(p) && p.text == file.variant() }
		if d.instead != asVariant && a.fromPaths && !slices.ContainsFunc(parts[i], spells) {
			return ""
		}
	}
	nameParts(files, parts, d.instead != asVariant)
	// The variants are listed only where their names would else be cut in the wrong place.
	variants := group.Unique(group.Map(slices.Concat(group.Map(parts, func(own []part) []part { return group.Filter(own, isVariant) })...), func(p part) string { return p.text }))
	best := a.shortest(files, parts, "{variant}")
	if len(variants) > 0 && len(variants) <= mostListed && (best == "" || strings.Contains(best, patternOr)) {
		if listed := a.shortest(files, parts, "{variant="+strings.Join(variants, ",")+"}"); listed != "" && (best == "" || len(listed) < len(best)) {
			return listed
		}
	}
	return best
}

// withFewRepeats keeps the first and the last of the files that differ only in the digits of their runs. The others add nothing to a pattern.
func withFewRepeats(files []*entry) []*entry {
	type likeness struct {
		input         int
		labels        uint64
		path, variant string
	}
	kept, hash := map[*entry]bool{}, group.Remember(label.Hash)
	for _, same := range group.By(files, func(f *entry) likeness {
		key := append(make([]byte, 0, 2*usualName), f.folder...)
		for i := range f.names {
			n := &f.names[i]
			start := len(key)
			key = append(append(append(key, n.whole...), n.extension...), '/')
			for _, s := range n.taken {
				if s.role == asRun && onlyNumber.MatchString(n.whole[s.start:s.end]) {
					clear(key[start+s.start : start+s.end])
				}
			}
		}
		return likeness{f.Input, hash(f.content().labels), string(key), f.variant()}
	}) {
		kept[same[0]], kept[same[len(same)-1]] = true, true
	}
	return group.Filter(files, func(f *entry) bool { return kept[f] })
}

// shortest tries the fields apart and joined, and returns the pattern with the fewest alternatives that reads the files right.
func (a *arrangement) shortest(files []*entry, parts [][]part, variant string) string {
	const mostAlternatives = 3
	best := ""
	for _, join := range []func([]part) []part{joinGlued, joinCasesInside, joinCases} {
		joined := group.MapOnAllCores(parts, join)
		alternatives := group.Unique(group.MapOnAllCores(joined, write))
		if len(alternatives) > mostAlternatives || !all(alternatives, func(text string) bool { return strings.Contains(text, "{") }) {
			continue
		}
		slices.SortStableFunc(alternatives, func(x, y string) int { return len(y) - len(x) })
		text := strings.ReplaceAll(strings.Join(alternatives, patternOr), "{variant}", variant)
		if (best == "" || strings.Count(text, patternOr) < strings.Count(best, patternOr)) && a.readsAs(text, files, joined) {
			best = text
		}
		if best != "" && !strings.Contains(best, patternOr) {
			break
		}
	}
	return best
}

// joinGlued makes {case} of "q{case}", so that the case keeps its name.
func joinGlued(parts []part) []part {
	joined := make([]part, 0, len(parts))
	for _, p := range parts {
		if last := len(joined) - 1; last >= 0 && p.glued && (p.role == asCase && joined[last].role == filler || p.role == filler && joined[last].role == asCase ||
			p.role == asCase && joined[last].role == asCase) {
			joined[last].text, joined[last].role = joined[last].text+p.text, asCase
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

// joinCases makes one {case} of those in a row, with the text between them.
func joinCases(parts []part) []part { return joinWhere(parts, func(part) bool { return true }) }

// joinCasesInside leaves the numbers apart, which lets {variant}-{case}-{case} match "no-jit-10-4".
func joinCasesInside(parts []part) []part {
	return joinWhere(parts, func(p part) bool { return !numeric.MatchString(p.text) })
}

func joinWhere(parts []part, joins func(part) bool) []part {
	joined := make([]part, 0, len(parts))
	open := -1
	for _, p := range joinGlued(parts) {
		switch {
		case p.role == filler && !strings.Contains(p.text, "/"):
		case p.role == filler || p.role != asCase && p.role != incidental || !joins(p):
			open = -1
		case open >= 0 && joined[open].role == p.role:
			for _, between := range joined[open+1:] {
				joined[open].text += between.text
			}
			joined[open].text, joined = joined[open].text+p.text, joined[:open+1]
			continue
		default:
			open = len(joined)
		}
		joined = append(joined, p)
	}
	return joined
}

// write leaves out the leading folders that say nothing.
func write(parts []part) string {
	var out strings.Builder
	for _, p := range parts {
		switch p.role {
		case filler:
			out.WriteString(p.text)
		case incidental:
			out.WriteString("*")
		default:
			out.WriteString("{" + string(p.role) + "}")
		}
	}
	text := out.String()
	return text[strings.LastIndex(text[:max(0, strings.Index(text, "{"))], "/")+1:]
}

// readsAs reports whether a pattern gives each file the parts that it was written from.
func (a *arrangement) readsAs(text string, files []*entry, parts [][]part) bool {
	p, err := compilePattern(text)
	if err != nil {
		return false
	}
	for i, file := range files {
		want := group.Filter(parts[i], func(p part) bool { return p.role != filler && p.role != incidental })
		got, _ := p.match(path.Join(a.inputs[file.Input].Path, file.Path))
		if !slices.EqualFunc(got, want, func(x, y part) bool { return x.role == y.role && x.text == y.text }) {
			return false
		}
	}
	return true
}
