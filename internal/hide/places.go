package hide

import (
	"maps"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// changes has a function for each sort of text in a set that comes from the content of files.
type changes struct {
	label, setting func(name, value string) string
	// detail is for a plan's node, message for a sentence that may quote input, and text for any other.
	detail, message, text func(string) string
	event                 func(*measure.Event)
}

func (c changes) applyTo(set *measure.Set) {
	relabel := group.Remember(func(labels measure.Labels) measure.Labels { return withValues(labels, c.label) })
	sets.Visit(set, func(item sets.Item) { *item.Labels = relabel(*item.Labels) })
	for i := range set.Variants {
		v := &set.Variants[i]
		v.Name, v.Section = c.label(label.Variant, v.Name), c.label(label.Section, v.Section)
	}
	for i := range set.Settings {
		set.Settings[i].Values = withValues(set.Settings[i].Values, c.setting)
	}
	for _, plan := range set.Plans {
		for i, node := range plan.Nodes {
			plan.Nodes[i].Details = withValues(node.Details, func(_, value string) string { return c.detail(value) })
		}
	}
	for i := range set.Events {
		c.event(&set.Events[i])
	}
	for i := range set.Files {
		file := &set.Files[i]
		file.Labels, file.Skipped = relabel(file.Labels), c.message(file.Skipped)
		for j, b := range file.Blocks {
			file.Blocks[j].Labels, file.Blocks[j].Content = relabel(b.Labels), c.text(b.Content)
		}
	}
	for i := range set.Notes {
		n := &set.Notes[i]
		n.Message, n.Advice = c.message(n.Message), c.text(n.Advice)
	}
}

// withValues copies a map before it changes it, since items share theirs.
func withValues(values map[string]string, change func(name, value string) string) map[string]string {
	var changed map[string]string
	for name, value := range values {
		if other := change(name, value); other != value {
			if changed == nil {
				changed = maps.Clone(values)
			}
			changed[name] = other
		}
	}
	if changed == nil {
		return values
	}
	return changed
}
