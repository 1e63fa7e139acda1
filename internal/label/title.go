package label

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/measure"
)

// Title writes labels for people. Those whose values speak for themselves
// come first and bare, the rest as name=value.
func Title(labels measure.Labels) string {
	const query = "query"
	bare := []string{Section, Variant, Case, Heading, Benchmark, Tracer, BackendType, Object, Context, IOType}
	last := []string{Script, Statement}
	labels = withoutObvious(labels)
	if first, _ := utf8.DecodeRuneInString(labels[query]); unicode.IsLetter(first) { // "Q3" needs no "query="
		bare = append(bare, query)
	}
	var parts []string
	for _, name := range bare {
		part := labels[name]
		if name == Benchmark {
			if part = cmp.Or(labels[QueryName], ShortQuery(part)); labels[QueryName] != "" && slices.Contains(parts, part) {
				continue
			}
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		if !slices.Contains(bare, name) && !slices.Contains(last, name) && name != QueryName {
			parts = append(parts, name+"="+labels[name])
		}
	}
	for _, name := range last {
		if labels[name] != "" {
			parts = append(parts, labels[name])
		}
	}
	return strings.Join(parts, ", ")
}

// withoutObvious drops what a reader would take for granted.
//
//	clients=8, threads=8                      clients=8
//	client backend, relation, normal, read    client backend, read
//	statement 3: QUERY PLAN                   statement 3
func withoutObvious(labels measure.Labels) measure.Labels {
	const planHeader = "QUERY PLAN"
	kept := Merge(labels)
	if threads, has := labels[Threads]; has && threads == labels[Clients] {
		delete(kept, Threads)
	}
	if labels[IOType] != "" && labels[Context] == "normal" {
		delete(kept, Context)
	}
	if labels[IOType] != "" && labels[Object] == "relation" {
		delete(kept, Object)
	}
	if script, cut := strings.CutPrefix(labels[Workload], "builtin: "); cut {
		kept[Workload] = script
	}
	if place, cut := strings.CutSuffix(labels[Benchmark], ": "+planHeader); cut {
		kept[Benchmark] = place
	} else if labels[Benchmark] == planHeader && labels[Case]+labels[Heading] != "" {
		delete(kept, Benchmark)
	}
	return kept
}
