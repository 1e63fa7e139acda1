package paths

import (
	"math"
	"slices"
	"unique"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// content is what a file holds, as evidence on the fields of its path.
type content struct {
	// labels are those that all its results share.
	labels measure.Labels
	series []series
	// relations are those that its plans read.
	relations []string
	// family is the format that gives most of its figures.
	family string
}

// series has the logarithms of some results.
type series struct {
	// key is mostly the same in hundreds of files.
	key  unique.Handle[seriesKey]
	logs []float64
}

type seriesKey struct{ metric, load, settings string }

// loads has a key for each load that the file was measured under.
func (c *content) loads(yield func(string) bool) {
	for i := 0; i < len(c.series) && yield(c.series[i].key.Value().load); {
		i++
	}
}

func (c *content) scripts(yield func(string) bool) { yield(c.labels[label.Workload]) }

// enoughSamples bounds the look at a long table.
const enoughSamples = 2000

// findContents spares content its work, on all cores.
func findContents(files []*entry) {
	group.InParts(len(files), func(from, to int) {
		keyOf := group.Remember(keyOf)
		for _, file := range files[from:to] {
			file.known = contentOf(file, keyOf)
		}
	})
}

// content is worked out when first asked for.
func (f *entry) content() *content {
	if f.known == nil {
		f.known = contentOf(f, keyOf)
	}
	return f.known
}

// keyOf lacks only the metric.
func keyOf(labels measure.Labels) seriesKey {
	return seriesKey{load: loadOf(labels), settings: label.KeyWithout(labels, []string{label.Threads})}
}

func contentOf(f *entry, keyOf func(measure.Labels) seriesKey) *content {
	c, seen, weights, places := &content{}, 0, map[string]int{}, map[seriesKey]int{}
	for _, b := range f.Blocks {
		weight := 1
		if !b.Loose {
			weight += b.Samples.Len()
		}
		if weights[b.Format] += weight; b.Kind == f.kind && weights[b.Format] > weights[c.family] {
			c.family = b.Format
		}
		if b.Part.Prepares != 0 {
			continue
		}
		for i := range min(b.Samples.Len(), enoughSamples-seen) {
			s := b.Unfolded(b.Samples.At(i))
			if seen++; s.Role != measure.Primary || s.Excluded != "" || s.Value <= 0 {
				continue
			}
			if s.Plan != nil {
				c.relations = append(c.relations, s.Plan.Relations...)
			}
			labels := b.Labels
			if len(labels) == 0 {
				labels = s.Labels
			} else if len(s.Labels) > 0 {
				labels = label.Merge(b.Labels, s.Labels)
			}
			key := keyOf(labels)
			key.metric = s.Metric
			at, known := places[key]
			if !known {
				at, places[key] = len(c.series), len(c.series)
				c.begin(key, labels)
			}
			c.series[at].logs = append(c.series[at].logs, math.Log(s.Value))
		}
	}
	slices.Sort(c.relations)
	c.relations = slices.Compact(c.relations)
	return c
}

func (c *content) begin(key seriesKey, labels measure.Labels) {
	if c.series = append(c.series, series{key: unique.Make(key)}); len(c.series) == 1 {
		c.labels = labels
	} else if !label.Contains(labels, c.labels) {
		c.labels = label.Shared(c.labels, labels)
	}
}

// loadOf leaves out a script's file, which may have another name on each side.
func loadOf(labels measure.Labels) string {
	names := []string{label.Clients, label.Scale, label.RateLimited, label.Rate, label.Benchmark, label.Workload}
	if !label.IsBuiltIn(labels[label.Workload]) {
		names = names[:len(names)-1]
	}
	return label.KeyOf(labels, names)
}

// share reports whether two of the sides ran any load alike. If none did, they are cases rather than variants.
func share(sides [][]*entry, loads func(*content, func(string) bool)) bool {
	first := map[string]int{}
	for i, side := range sides {
		isKnown, isShared := false, false
		see := func(load string) bool {
			other, seen := first[load]
			first[load], isKnown, isShared = i, true, seen && other != i
			return !isShared
		}
		for at := 0; at < len(side) && !isShared; at++ {
			loads(side[at].content(), see)
		}
		if isShared || !isKnown { // or nothing is known against it
			return true
		}
	}
	return false
}

// followSetting reports whether a printed or saved setting, such as the server's version, has a value of its own on each side.
func followSetting(sides [][]*entry, saved map[string]measure.Labels) bool {
	constant := group.Map(sides, func(side []*entry) measure.Labels {
		var shared measure.Labels
		for i, file := range side {
			own := file.content().labels
			if saved[file.folder] != nil {
				own = label.Merge(saved[file.folder], own)
			}
			if i == 0 {
				shared = own
			} else if !label.AreOne(own, side[i-1].content().labels) && !label.Contains(own, shared) {
				shared = label.Shared(shared, own)
			}
		}
		return label.Without(shared, label.Workload, label.Threads, label.Benchmark)
	})
	return slices.ContainsFunc(label.Varying(constant), func(key string) bool {
		values := group.Unique(group.Map(constant, func(labels measure.Labels) string { return labels[key] }))
		return len(values) == len(sides) && !slices.Contains(values, "")
	})
}

// savedSettings returns the settings that lie in each folder.
func savedSettings(files []*entry) map[string]measure.Labels {
	saved := map[string]measure.Labels{}
	for _, file := range group.Filter(files, func(f *entry) bool { return f.kind == block.Settings }) {
		for _, b := range file.Blocks {
			saved[file.folder] = label.Merge(saved[file.folder], b.Settings)
		}
	}
	return saved
}

// holdsBaseline reports whether the file names a baseline itself, in a heading or a column.
func (f *entry) holdsBaseline(given string) bool {
	seen := map[string]bool{}
	names := func(labels measure.Labels) bool {
		for key, value := range labels {
			if key != label.Benchmark && key != label.Statement && !seen[value] {
				if seen[value] = true; lex.IsBaseline(value, given) {
					return true
				}
			}
		}
		return false
	}
	return given != "" && slices.ContainsFunc(f.Headings.States, func(s block.State) bool { return names(s.Values) }) || f.Has(func(b *block.Block) bool {
		_, inHeading := findWord(b.Part.Case, given)
		return len(b.Part.Variants) > 0 || inHeading || slices.ContainsFunc(b.Samples.Labels(), names)
	})
}
