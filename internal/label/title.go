package label

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
)

// Title writes labels for people. Those whose values speak for themselves
// come first and bare, the rest as name=value.
func Title(labels measure.Labels) string {
	bare := []string{Section, Variant, Case, Heading, Benchmark, Tracer, BackendType, Object, Context, IOType}
	last := []string{Script, Statement}
	labels = Telling(labels)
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

// numberedName matches "c8", "clients-8" and "8c".
var numberedName = regexp.MustCompile(`^(?:([a-z]+)[-_]?(\d+)|(\d+)[-_]?([a-z]+))$`)

// Telling drops what a reader would take for granted.
//
//	case=c8, clients=8, threads=8             clients=8
//	client backend, relation, normal, read    client backend, read
//	statement 3: QUERY PLAN                   statement 3
func Telling(labels measure.Labels) measure.Labels {
	kept := Merge(labels)
	if threads, has := labels[Threads]; has && threads == labels[Clients] {
		delete(kept, Threads)
	}
	if m := numberedName.FindStringSubmatch(labels[Case]); m != nil {
		for name, value := range labels {
			if name != Case && value == m[2]+m[3] && strings.HasPrefix(name, m[1]+m[4]) && kept[name] != "" {
				delete(kept, Case)
			}
		}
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
	if place, cut := strings.CutSuffix(labels[Benchmark], ": QUERY PLAN"); cut {
		kept[Benchmark] = place
	}
	return kept
}
