package plan

import (
	"strconv"
	"strings"
)

// group is an object of JSON, or its like in another format. Every grammar gives
// these, under the names that JSON has, so that one function makes the nodes.
type group struct {
	// line is the index of the line on which it opens.
	line   int
	fields []field
}

// field has one value, a list of values, or groups.
type field struct {
	name, value string
	// many is nil if it has one value, as most do.
	many *many
}

type many struct {
	values []string
	groups []*group
}

func (f field) hasValue() bool { return f.many == nil || len(f.many.values) > 0 }

// text writes a list as the TEXT format does.
func (f field) text() string {
	if f.many == nil {
		return f.value
	}
	return strings.Join(f.many.values, ", ")
}

// number reports false for what is no amount.
func (f field) number() (float64, bool) {
	const largest = 1e200 // sums and products of these stay finite
	written := f.text()
	if written == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil || !(value >= 0) {
		return 0, false
	}
	return min(value, largest), true
}

func (g *group) set(name, value string) {
	g.fields = append(g.fields, field{name: name, value: value})
}

// open adds a group to the field of that name.
func (g *group) open(name string, line int) *group {
	inner := &group{line: line}
	f := g.latest(name)
	f.groups = append(f.groups, inner)
	return inner
}

// list adds a value to the field of that name.
func (g *group) list(name, value string) {
	f := g.latest(name)
	f.values = append(f.values, value)
}

// latest returns the lists of the last field if it has the name, or else those of a new one.
func (g *group) latest(name string) *many {
	if len(g.fields) == 0 || g.fields[len(g.fields)-1].name != name {
		g.fields = append(g.fields, field{name: name, many: &many{}})
	}
	f := &g.fields[len(g.fields)-1]
	if f.many == nil {
		f.many = &many{values: []string{f.value}}
	}
	return f.many
}

// first returns the first field of that name, which is empty if there is none.
func (g *group) first(name string) field {
	for _, f := range g.fields {
		if f.name == name {
			return f
		}
	}
	return field{}
}

func (g *group) text(name string) string { return g.first(name).text() }

func (g *group) number(name string) (float64, bool) { return g.first(name).number() }

// below returns the groups of all fields of that name.
func (g *group) below(name string) (groups []*group) {
	for _, f := range g.fields {
		if f.many != nil && f.name == name {
			groups = append(groups, f.many.groups...)
		}
	}
	return groups
}

func (g *group) count(name string) (count int) {
	for _, f := range g.fields {
		if f.name == name {
			count++
		}
	}
	return count
}
