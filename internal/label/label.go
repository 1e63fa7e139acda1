// Package label names the labels that have a meaning of their own, and does
// the set operations on them.
package label

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/measure"
)

// Labels that say which side and which case a measurement belongs to.
const (
	Variant   = "variant"
	Case      = "case"
	Benchmark = "benchmark"
	// Section marks a baseline and its candidates in a post, and Heading a case that only its heading names.
	Section = "section"
	Heading = "heading"
	// Script marks one script's share of a run, and Statement one command's.
	Script    = "script"
	Statement = "statement"
	// Input keeps the inputs apart once other labels make the variants.
	Input = "input"
	// FileName tells sides whose only cases have different names.
	FileName = "file_name"
)

// Labels that describe the load.
const (
	Clients  = "clients"
	Scale    = "scale"
	Workload = "workload"
	Threads  = "threads"
	// RateLimited is present where the load generator pinned the throughput.
	RateLimited = "rate_limited"
	// Rate is the throughput that it was pinned to, in transactions a second.
	Rate = "rate"
	// MaxTries is absent where it is 1, as in versions that cannot retry. 0 is no limit.
	MaxTries = "max_tries"
	// QueryMode is in every whole summary of pgbench.
	QueryMode = "query_mode"
)

// Labels that identify a row of pg_stat_io or a latency histogram.
const (
	BackendType = "backend_type"
	Object      = "object"
	Context     = "context"
	IOType      = "io_type"
	// Tracer marks a histogram that a tracing tool took, not the server.
	Tracer = "tracer"
)

// Labels of the timelines that samplers and monitors give.
const (
	WaitType = "wait_event_type"
	Device   = "device"
)

// Identity lists the labels that say what was measured, and so are never what an experiment changed.
func Identity() []string {
	return []string{Section, Case, Script, Statement, BackendType, Object, Context, IOType, Tracer, Input}
}

// Merge returns a new set with the labels of all; later ones win.
func Merge(all ...measure.Labels) measure.Labels {
	var merged measure.Labels
	for _, labels := range all {
		if len(labels) > 0 && merged == nil {
			merged = maps.Clone(labels) // which is far quicker than copying them one by one
		} else if len(labels) > 0 {
			maps.Copy(merged, labels)
		}
	}
	if merged == nil {
		return measure.Labels{}
	}
	return merged
}

// Only returns those of the labels that have one of the names.
func Only(labels measure.Labels, names ...string) measure.Labels {
	kept := measure.Labels{}
	keep := func(name string) {
		if value, present := labels[name]; present {
			kept[name] = value
		}
	}
	for _, name := range names {
		if keep(name); name == Benchmark {
			keep(QueryName)
		}
	}
	return kept
}

// Without returns the labels that have none of the names.
func Without(labels measure.Labels, names ...string) measure.Labels {
	kept := Merge(labels)
	for _, name := range names {
		if delete(kept, name); name == Benchmark {
			delete(kept, QueryName)
		}
	}
	return kept
}

// Shared returns the labels on which a and b agree.
func Shared(a, b measure.Labels) measure.Labels {
	shared := measure.Labels{}
	for name, value := range a {
		if other, present := b[name]; present && other == value {
			shared[name] = value
		}
	}
	return shared
}

// Contains reports whether labels has every label of part.
func Contains(labels, part measure.Labels) bool {
	for name, value := range part {
		if got, present := labels[name]; (!present || got != value) && name != QueryName {
			return false
		}
	}
	return true
}

// Key returns a string that is equal for equal sets only.
func Key(labels measure.Labels) string { return keyWithout(labels, QueryName, nil) }

// KeyWithout is equal for labels that differ only in some names. Unlike Key, it tells the names of queries apart.
func KeyWithout(labels measure.Labels, names []string) string { return keyWithout(labels, "", names) }

func keyWithout(labels measure.Labels, ignored string, others []string) string {
	names, size := make([]string, 0, 24), 0
	for name, value := range labels {
		if (name != ignored || name == "") && !slices.Contains(others, name) {
			names, size = append(names, name), size+len(name)+len(value)+2
		}
	}
	slices.Sort(names)
	var key strings.Builder
	key.Grow(size)
	for _, name := range names {
		key.WriteString(name)
		key.WriteByte(0)
		key.WriteString(labels[name])
		key.WriteByte(0)
	}
	return key.String()
}

// KeyOf is like Key for the labels of some names, in that order, and quicker.
func KeyOf(labels measure.Labels, names []string) string {
	var key strings.Builder
	key.Grow(64)
	for _, name := range names {
		if value, present := labels[name]; present {
			key.WriteString(value)
			key.WriteByte(1)
		}
		key.WriteByte(0)
	}
	return key.String()
}

// Varying returns, sorted, the names that do not have one value in all sets.
// A label that some sets lack varies.
func Varying(sets []measure.Labels) []string {
	varying := map[string]bool{}
	for i, labels := range sets {
		if i > 0 && AreOne(labels, sets[i-1]) {
			continue
		}
		shared := 0
		for name, value := range labels {
			other, present := sets[0][name]
			if present {
				shared++
			}
			if (!present || other != value) && !varying[name] {
				varying[name] = true
			}
		}
		if shared == len(sets[0]) {
			continue
		}
		for name := range sets[0] {
			if _, present := labels[name]; !present {
				varying[name] = true
			}
		}
	}
	delete(varying, QueryName)
	return slices.Sorted(maps.Keys(varying))
}

// Pairs writes all labels as name=value, sorted by name.
func Pairs(labels measure.Labels) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		if name != QueryName {
			pairs = append(pairs, name+"="+labels[name])
		}
	}
	return strings.Join(pairs, ", ")
}

// printed marks the label of an item's own content where its file or heading has another value.
const printed = "_printed"

// Nest puts an item's own labels inside those of its headings and its path.
// Where they disagree, both values are kept, so that neither is pooled.
func Nest(own []measure.Labels, outer ...measure.Labels) measure.Labels {
	labels := Merge(own...)
	for _, around := range outer {
		for name, value := range around {
			if inner, present := labels[name]; present && inner != value {
				labels[name+printed] = inner
			}
			labels[name] = value
		}
	}
	return labels
}

// Unnest undoes Nest.
func Unnest(labels, outer measure.Labels) measure.Labels {
	own := Merge(labels)
	for name, value := range outer {
		if own[name] != value {
			continue
		}
		delete(own, name)
		if inner, differs := own[name+printed]; differs {
			own[name] = inner
			delete(own, name+printed)
		}
	}
	return own
}

// VaryingWithin returns the names that tell the cases of any one variant apart.
func VaryingWithin(sets []measure.Labels) []string {
	byVariant := map[string][]measure.Labels{}
	for _, labels := range sets {
		byVariant[labels[Variant]] = append(byVariant[labels[Variant]], labels)
	}
	var names []string
	for _, same := range byVariant {
		names = append(names, Varying(same)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

var literally = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`, "/", "\x00")

// Fits matches a value against a pattern in which only * is special.
func Fits(pattern, value string) bool {
	matched, err := path.Match(literally.Replace(pattern), strings.ReplaceAll(value, "/", "\x00"))
	return err == nil && matched
}

// SysbenchWorkload begins the name of a workload that is known only by its mix of queries.
const SysbenchWorkload = "sysbench: "

// IsBuiltIn reports whether a workload's name says what was run, as a file's does not: one of pgbench's own scripts, or a mix of sysbench.
func IsBuiltIn(workload string) bool {
	return strings.HasPrefix(workload, "builtin") || strings.HasPrefix(workload, SysbenchWorkload)
}

// Summarized lists the labels that a pgbench summary gives, and that a trimmed one lacks.
func Summarized() []string {
	return []string{Clients, Scale, Workload, Threads, QueryMode, "duration", "transactions_per_client", "partitions", "partition_method",
		"pgbench_version", "server_version", "sysbench_version"}
}
