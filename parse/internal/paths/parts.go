package paths

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// part is a stretch of a path, with its role.
type part struct {
	text string
	role role
	// glued says that it and the part before it are fields of one word.
	glued bool
	// places are equal for the parts that stand in one place of their paths, counted from either end of the name.
	places [2]string
}

// parts cuts a path at its roles, and what has none into fields, which have the role asCase for now.
func (f *entry) parts(d doubt) []part {
	var every []part
	for i := range f.names {
		n := &f.names[i]
		roles := slices.Repeat([]role{asCase}, len(n.whole))
		for _, s := range slices.Concat(n.taken, d.roles[n]) {
			if s.role == d.instead && s.role != filler && !slices.Contains(d.roles[n], s) {
				s.role = asCase
			}
			copy(roles[s.start:s.end], slices.Repeat([]role{s.role}, s.end-s.start))
		}
		if key, _, isLabel := strings.Cut(f.variant(), "="); isLabel && n.labels[key] != "" && d.instead != asVariant {
			if at := strings.Index(n.whole, f.variant()); at >= 0 {
				copy(roles[at:], slices.Repeat([]role{asVariant}, len(f.variant())))
			}
		}
		own := cutAtRoles(n.whole, roles)
		for j := range own {
			place := func(at int) string { return strconv.Itoa(len(f.names)-i) + " " + strconv.Itoa(at) + own[j].text }
			own[j].places = [2]string{place(j), place(j - len(own))}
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
	var parts []part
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
	return group.Filter(parts, func(p part) bool { return p.text != "" })
}

// nameParts settles what the pattern has for each field that is left: its text if all files
// have that, a * if just those of its variant do, the label that it restates, or else {case}.
func nameParts(files []*entry, parts [][]part, bySide bool) {
	type onSide struct{ place, variant string }
	everywhere, own, sizes, restates := map[string]int{}, map[onSide]int{}, map[string]int{}, map[string]measure.Labels{}
	slot := func(p part) string { return strings.TrimSuffix(p.places[1], p.text) }
	for i, file := range files {
		sizes[file.variant()]++
		for _, p := range parts[i] {
			for _, place := range p.places {
				everywhere[place]++
				own[onSide{place, file.variant()}]++
			}
			keys := measure.Labels{}
			for key, value := range file.content().labels {
				if earlier, seen := restates[slot(p)]; value == p.text && (!seen || earlier[key] != "") {
					keys[key] = key
				}
			}
			restates[slot(p)] = keys
		}
	}
	for i, file := range files {
		for j, p := range parts[i] {
			count := func(place string) int { return own[onSide{place, file.variant()}] }
			switch {
			case p.role != asCase && p.role != incidental:
			case p.text != "" && max(everywhere[p.places[0]], everywhere[p.places[1]]) == len(files):
				parts[i][j].role = filler
			case p.role == incidental || bySide && slices.ContainsFunc(p.places[:], func(place string) bool {
				return count(place) == sizes[file.variant()] && everywhere[place] == count(place)
			}):
				parts[i][j].role = incidental
			case len(restates[slot(p)]) > 0:
				parts[i][j].role = role(slices.Min(slices.Collect(maps.Keys(restates[slot(p)]))))
			}
		}
	}
}
