// Package sets works on a measure.Set as a whole. The table in this file names
// each of its lists once; copying, joining, relabelling and checking go by it.
package sets

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Item is an element of any list, by what all of them have.
type Item struct {
	// Kind is equal for measurements of one sort, such as the series of a metric.
	// It is empty for what only accompanies them: runs, settings, events and notes.
	Kind   string
	Labels *measure.Labels
	// Run and Excluded are nil where the item has no such field.
	Origin        *measure.Origin
	Run, Excluded *string
	// Samples stand in for those three in a series, whose runs each have their own.
	Samples []measure.Sample
	// Along is as in a series.
	Along string
}

// ItemOf is a series as an item.
func ItemOf(s *measure.Series) Item {
	return Item{Kind: s.Metric, Labels: &s.Labels, Samples: s.Runs, Along: s.Along}
}

var lists = []list{
	listOf("variants", func(s *measure.Set) *[]measure.Variant { return &s.Variants }, nil, nil),
	listOf("series", func(s *measure.Set) *[]measure.Series { return &s.Series }, seriesFault, ItemOf),
	listOf("distributions", func(s *measure.Set) *[]measure.Distribution { return &s.Distributions }, distributionFault,
		func(d *measure.Distribution) Item {
			return Item{Kind: d.Metric, Labels: &d.Labels, Origin: &d.Origin, Run: &d.Run, Excluded: &d.Excluded}
		}),
	listOf("io", func(s *measure.Set) *[]measure.IO { return &s.IO }, func(r measure.IO) string { return countersFault(ioAsCounters(r)) },
		func(r *measure.IO) Item {
			return Item{Kind: "io", Labels: &r.Labels, Origin: &r.Origin, Run: &r.Run, Excluded: &r.Excluded}
		}),
	listOf("counters", func(s *measure.Set) *[]measure.Counters { return &s.Counters }, countersFault,
		func(r *measure.Counters) Item {
			return Item{Kind: r.View, Labels: &r.Labels, Origin: &r.Origin, Run: &r.Run, Excluded: &r.Excluded}
		}),
	listOf("plans", func(s *measure.Set) *[]measure.Plan { return &s.Plans }, planFault,
		func(p *measure.Plan) Item {
			return Item{Kind: "plan", Labels: &p.Labels, Origin: &p.Origin, Run: &p.Run, Excluded: &p.Excluded}
		}),
	listOf("events", func(s *measure.Set) *[]measure.Event { return &s.Events }, eventFault,
		func(e *measure.Event) Item { return Item{Labels: &e.Labels, Origin: &e.Origin, Run: &e.Run} }),
	listOf("stalls", func(s *measure.Set) *[]measure.Stall { return &s.Stalls }, stallFault,
		func(s *measure.Stall) Item { return Item{Labels: &s.Labels, Origin: &s.Origin, Run: &s.Run} }),
	listOf("waits", func(s *measure.Set) *[]measure.Waits { return &s.Waits }, waitsFault,
		func(w *measure.Waits) Item {
			return Item{Kind: "waits", Labels: &w.Labels, Origin: &w.Origin, Run: &w.Run, Excluded: &w.Excluded}
		}),
	listOf("timelines", func(s *measure.Set) *[]measure.Timeline { return &s.Timelines }, timelineFault,
		func(t *measure.Timeline) Item {
			return Item{Kind: "timeline " + t.Metric, Labels: &t.Labels, Origin: &t.Origin, Run: &t.Run}
		}),
	listOf("runs", func(s *measure.Set) *[]measure.Run { return &s.Runs }, runFault,
		func(r *measure.Run) Item {
			return Item{Labels: &r.Labels, Origin: &r.Origin, Run: &r.ID, Excluded: &r.Excluded}
		}),
	listOf("settings", func(s *measure.Set) *[]measure.Settings { return &s.Settings }, nil,
		func(s *measure.Settings) Item { return Item{Labels: &s.Labels, Origin: &s.Origin} }),
	// Files record how the input was read, which no analysis changes.
	listOf("files", func(s *measure.Set) *[]measure.File { return &s.Files }, nil, nil),
	listOf("notes", func(s *measure.Set) *[]measure.Note { return &s.Notes }, nil,
		func(n *measure.Note) Item { return Item{Labels: &n.Labels, Origin: &n.Origin} }),
}

type list struct {
	add   func(to, from *measure.Set)
	keep  func(*measure.Set, func(Item) bool)
	check func(*measure.Set) error
}

// listOf takes nil for a list whose elements have no faults to find, or are not visited.
func listOf[T any](name string, of func(*measure.Set) *[]T, fault func(T) string, item func(*T) Item) list {
	return list{
		add: func(to, from *measure.Set) { *of(to) = group.Append(*of(to), *of(from)...) },
		keep: func(set *measure.Set, keep func(Item) bool) {
			all, kept := *of(set), 0
			for i := range all {
				if item != nil && !keep(item(&all[i])) {
					continue
				}
				if kept++; kept <= i {
					all[kept-1] = all[i]
				}
			}
			*of(set) = all[:kept]
		},
		check: func(set *measure.Set) error {
			for i := 0; fault != nil && i < len(*of(set)); i++ {
				if cause := fault((*of(set))[i]); cause != "" {
					return fmt.Errorf("%s[%d] %s", name, i, cause)
				}
			}
			return nil
		},
	}
}

// Append adds all that one set holds to another.
func Append(to *measure.Set, from measure.Set) {
	for _, l := range lists {
		l.add(to, &from)
	}
}

// AsRead copies a set's lists, without what an analysis derived or split off. The elements
// still share their labels and runs, so replace those rather than change them.
func AsRead(set *measure.Set) measure.Set {
	own := measure.Set{Pattern: set.Pattern}
	Append(&own, *set)
	BackToRead(&own)
	return own
}

// BackToRead is AsRead in place.
func BackToRead(set *measure.Set) {
	set.Series = slices.DeleteFunc(set.Series, func(s measure.Series) bool { return s.Derived })
	set.Notes = slices.DeleteFunc(set.Notes, func(n measure.Note) bool { return n.Derived })
	for i := range set.Series {
		if set.Series[i].Variant != "" {
			set.Series[i] = Whole(set.Series[i])
		}
	}
}

// Keep visits every item that has labels, and drops those for which it returns false.
func Keep(set *measure.Set, keep func(Item) bool) {
	for _, l := range lists {
		l.keep(set, keep)
	}
}

// Visit calls visit on every item that has labels.
func Visit(set *measure.Set, visit func(Item)) {
	Keep(set, func(item Item) bool {
		visit(item)
		return true
	})
}

// VisitMeasured is Visit for the measurements alone.
func VisitMeasured(set *measure.Set, visit func(Item)) {
	Visit(set, func(item Item) {
		if item.Kind != "" {
			visit(item)
		}
	})
}

// Measures reports whether the set holds any measurement.
func Measures(set *measure.Set) bool {
	found := false
	VisitMeasured(set, func(Item) { found = true })
	return found
}

// Check holds a set to all that the readers of raw files guarantee.
func Check(set *measure.Set) error {
	for _, l := range lists {
		if err := l.check(set); err != nil {
			return err
		}
	}
	return nil
}
