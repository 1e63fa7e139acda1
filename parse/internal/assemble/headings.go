package assemble

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// headings holds the key=value lines of a file, and the commands that act
// like them, as the values in force from some line on.
type headings struct {
	states []headingState
	dates  []assignment
}

type headingState struct {
	line   int
	values measure.Labels
}

// assignment gives a key a value from a line on; an empty value takes it away.
type assignment struct {
	line       int
	key, value string
}

// maxHeadingKeys keeps a pasted configuration from being copied for every run.
const maxHeadingKeys = 500

var (
	colonHeading = regexp.MustCompile(`^([\pL_][\pL\d_.-]*(?: [\pL\d_.()-]+){0,2})\s*(?::\s| = )\s*(\S.{0,99})$`)
	equalsPair   = regexp.MustCompile(`(?:^|[\s,;(\[])-{0,2}([\pL_][\pL\d_.-]*)=('[^']*'|"[^"]*"|[^\s,;)\]=]+)`)
	isoDate      = regexp.MustCompile(`\b(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d))?`)
	clockTime    = regexp.MustCompile(`\b\d{1,2}:\d\d:\d\d|\b\d{1,4}[-/]\d\d[-/]\d{2,4}\b|^1\d{9}(\.\d+)?$`)
	// These keys number a run, or report on it; they do not say what was run.
	incidentalKey = regexp.MustCompile(`^(\w+_)?(run|rep|repetition|iter|iteration|trial|round|attempt|pid|seed|date|timestamp|` +
		`temp|temperature|lsn|xid)(_?(no|nr|num|number|id))?$|` +
		`^(repeat|try|pass|sample|i|ts|time|start|end|started|finished|elapsed|took|real|sys|uptime|loadavg|load_average|exit|avg|average|` +
		`mean|median|stddev|info|notice|warning|error|fatal|log|debug|hint|detail|note|pgbench|psql|progress)(_(at|code|status|time))?$`)
)

func findHeadings(doc *text.Doc, blocks []Block, byPerson bool) headings {
	var h headings
	var all []assignment
	for _, line := range doc.Lines {
		if line.Claimed || len(line.Text) > 400 {
			continue
		}
		if m := isoDate.FindStringSubmatch(line.Text); m != nil {
			h.dates = append(h.dates, assignment{line: line.Number, value: strings.TrimSuffix(m[1]+"T"+m[2], "T")})
		}
		// A sentence that mentions a setting need not be about the next run.
		if !byPerson || prose.IsAssignment(line.Text) && strings.Contains(line.Text, "=") && !strings.Contains(line.Text, ": ") {
			all = append(all, assignmentsIn(line)...)
		}
	}
	all = withoutTrailers(all, blocks)
	all = append(all, sessionChanges(doc)...)
	var measured []int
	for _, block := range blocks {
		measured = append(measured, block.FirstLine)
		for _, sample := range block.Samples {
			if counts(sample) {
				measured = append(measured, sample.Line)
			} else if sample.Excluded == "" {
				all = append(all, settingOf(sample.Labels[label.Benchmark], sample.Line)...)
			}
		}
	}
	slices.Sort(measured)
	byLine, results := func(a, b assignment) int { return cmp.Compare(a.line, b.line) }, resultsOf(blocks)
	slices.SortStableFunc(all, byLine)
	all = slices.Concat(all, freshStarts(results, all), loopValues(doc, results))
	slices.SortStableFunc(all, byLine)
	h.states = statesAt(measured, all)
	return h
}

func assignmentsIn(line text.Line) []assignment {
	heading := strings.Trim(line.Text, " \t#=*->/[]:")
	pairs := equalsPair.FindAllStringSubmatch(heading, -1)
	if pairs == nil {
		pairs = colonHeading.FindAllStringSubmatch(heading, 1)
	}
	var all []assignment
	for _, pair := range pairs {
		key, value := strings.ToLower(strings.ReplaceAll(pair[1], " ", "_")), strings.Trim(pair[2], `'". `)
		if value != "" && !incidentalKey.MatchString(key) && !clockTime.MatchString(value) {
			all = append(all, assignment{line.Number, key, withoutSecrets(key, value)})
		}
	}
	return all
}

// withoutTrailers drops the keys that follow runs instead of leading them:
// those that come after the last block, but never before the first.
func withoutTrailers(all []assignment, blocks []Block) []assignment {
	leads, trails := map[string]bool{}, map[string]bool{}
	for _, a := range all {
		leads[a.key] = leads[a.key] || a.line < blocks[0].LastLine
		trails[a.key] = a.line > blocks[len(blocks)-1].LastLine
	}
	return slices.DeleteFunc(all, func(a assignment) bool { return trails[a.key] && !leads[a.key] })
}

func statesAt(lines []int, assignments []assignment) []headingState {
	var states []headingState
	values, set := measure.Labels{}, 0
	for _, line := range lines {
		before := set
		for ; set < len(assignments) && assignments[set].line < line; set++ {
			switch a := assignments[set]; {
			case a.value == "" && a.key == "all":
				clear(values)
			case a.value == "":
				delete(values, a.key)
			case len(values) < maxHeadingKeys || values[a.key] != "":
				values[a.key] = a.value
			}
		}
		if set > before {
			states = append(states, headingState{line, maps.Clone(values)})
		}
	}
	return states
}

// at returns the values in force at a line.
func (h headings) at(line int) measure.Labels {
	next, _ := slices.BinarySearchFunc(h.states, line+1, func(s headingState, line int) int { return cmp.Compare(s.line, line) })
	if next == 0 {
		return nil
	}
	return h.states[next-1].values
}

// dateAt returns the last date written above a line.
func (h headings) dateAt(line int) string {
	next, _ := slices.BinarySearchFunc(h.dates, line, func(a assignment, line int) int { return cmp.Compare(a.line, line) })
	if next == 0 {
		return ""
	}
	return h.dates[next-1].value
}

// inForce returns the distinct states under which the file measured something.
func (f *File) inForce() []measure.Labels {
	var all []measure.Labels
	add := func(line int) {
		if values := f.headings.at(line); len(all) == 0 || !maps.Equal(all[len(all)-1], values) {
			all = append(all, values)
		}
	}
	for _, block := range f.Blocks {
		for _, sample := range block.Samples {
			if counts(sample) {
				add(sample.Line)
			}
		}
	}
	if all == nil {
		for _, block := range f.Blocks {
			add(block.FirstLine)
		}
	}
	return all
}

// headingLabels picks the keys that tell cases apart: those that change within
// a file, or that sort a variant's files into groups. A key with a new value in
// every file is more likely a log of the run than a choice, and stays a setting.
func headingLabels(files []*File) []string {
	keys := map[string]bool{}
	type variantKey struct{ variant, key string }
	filesWith := map[variantKey]map[string]int{}
	for _, file := range files {
		states := file.inForce()
		for _, key := range label.Varying(states) {
			keys[key] = true
		}
		for key, value := range states[0] {
			k := variantKey{file.Labels[label.Variant], key}
			if filesWith[k] == nil {
				filesWith[k] = map[string]int{}
			}
			filesWith[k][value]++
		}
	}
	for k, values := range filesWith {
		if len(values) > 1 && slices.Max(slices.Collect(maps.Values(values))) > 1 {
			keys[k.key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
