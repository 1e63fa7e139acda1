package paths

import (
	"maps"
	"slices"
	"strings"
)

// part is a stretch of a path, with its role.
type part struct {
	text string
	role role
	// glued says that it and the part before it are fields of one word.
	glued bool
	// places are equal for the parts that stand in one place of their paths, counted from either end of the name.
	places [2]place
}

type place struct{ depth, at int16 }

// parts cuts a path at its roles, and what has none into fields, which have the role asCase for now.
func (f *entry) parts(d doubt) []part {
	every := make([]part, 0, 4*len(f.names))
	for i := range f.names {
		n := &f.names[i]
		roles := slices.Repeat([]role{asCase}, len(n.whole))
		for _, s := range slices.Concat(n.taken, d.roles[n]) {
			if s.role == d.instead && s.role != filler && !slices.Contains(d.roles[n], s) {
				s.role = asCase
			}
			for at := s.start; at < s.end; at++ {
				roles[at] = s.role
			}
		}
		if key, _, isLabel := strings.Cut(f.variant(), "="); isLabel && n.labels[key] != "" && d.instead != asVariant {
			if at := strings.Index(n.whole, f.variant()); at >= 0 {
				copy(roles[at:], slices.Repeat([]role{asVariant}, len(f.variant())))
			}
		}
		own := cutAtRoles(n.whole, roles)
		for j := range own {
			depth := int16(len(f.names) - i)
			own[j].places = [2]place{{depth, int16(j)}, {depth, int16(j - len(own))}}
		}
		every = append(append(every, own...), part{text: n.extension + "/"})
		for range n.leading {
			every = append(every, part{role: incidental}, part{text: "/"})
		}
	}
	every[len(every)-1].text = f.own().extension
	return every
}

func cutAtRoles(whole string, roles []role) []part {
	parts := make([]part, 0, 8)
	for start, end := 0, 0; start < len(whole); start = end {
		for end < len(whole) && roles[end] == roles[start] {
			end++
		}
		if roles[start] != asCase {
			parts = append(parts, part{text: whole[start:end], role: roles[start]})
			continue
		}
		done := start
		for _, f := range fieldsOf(whole[start:end]) {
			parts, done = append(parts, part{text: whole[done : start+f.start]}, part{text: f.text, role: asCase, glued: f.glued}), start+f.end
		}
		parts = append(parts, part{text: whole[done:end]})
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p.text == "" })
}

// nameParts settles what the pattern has for each field that is left: its text if all files
// have that, a * if just those of its variant do, the label that it restates, or else {case}.
func nameParts(files []*entry, parts [][]part, bySide bool) {
	type standing struct {
		place
		text string
	}
	// A tally counts the files that have a text in a place. side is their variant, unless they are mixed.
	type tally struct {
		files int
		side  string
		mixed bool
	}
	tallies, sizes, restates := map[standing]tally{}, map[string]int{}, map[place][]string{}
	for i, file := range files {
		variant, labels := file.variant(), file.content().labels
		sizes[variant]++
		for _, p := range parts[i] {
			if p.places[0].depth == 0 { // it stands between two names
				continue
			}
			for _, at := range p.places {
				t := tallies[standing{at, p.text}]
				tallies[standing{at, p.text}] = tally{t.files + 1, variant, t.mixed || t.files > 0 && t.side != variant}
			}
			keys, seen := restates[p.places[1]]
			if !seen {
				keys = slices.Sorted(maps.Keys(labels))
			}
			restates[p.places[1]] = slices.DeleteFunc(keys, func(key string) bool { return labels[key] != p.text })
		}
	}
	for i, file := range files {
		for j, p := range parts[i] {
			if p.role != asCase && p.role != incidental {
				continue
			}
			first, second := tallies[standing{p.places[0], p.text}], tallies[standing{p.places[1], p.text}]
			isOfSide := func(t tally) bool { return !t.mixed && t.files == sizes[file.variant()] }
			switch {
			case p.text != "" && max(first.files, second.files) == len(files):
				parts[i][j].role = filler
			case p.role == incidental || bySide && (isOfSide(first) || isOfSide(second)):
				parts[i][j].role = incidental
			case len(restates[p.places[1]]) > 0:
				parts[i][j].role = role(restates[p.places[1]][0])
			}
		}
	}
}
