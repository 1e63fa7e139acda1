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
	name   string
	values []string
	groups []*group
}

// text writes a list as the TEXT format does.
func (f field) text() string { return strings.Join(f.values, ", ") }

// number reports false for what is no amount.
func (f field) number() (float64, bool) {
	const largest = 1e200 // sums and products of these stay finite
	if len(f.values) != 1 {
		return 0, false
	}
	value, err := strconv.ParseFloat(f.values[0], 64)
	if err != nil || !(value >= 0) {
		return 0, false
	}
	return min(value, largest), true
}

func (g *group) set(name, value string) {
	g.fields = append(g.fields, field{name: name, values: []string{value}})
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

// latest returns the last field if it has the name, or else a new one.
func (g *group) latest(name string) *field {
	if len(g.fields) == 0 || g.fields[len(g.fields)-1].name != name {
		g.fields = append(g.fields, field{name: name})
	}
	return &g.fields[len(g.fields)-1]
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
		if f.name == name {
			groups = append(groups, f.groups...)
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
