// Package headings finds the values that are in force at each result of a file:
// key=value lines, SET and \set in a session, and the variable of a shell loop.
package headings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxHeadingKeys keeps a pasted configuration from being copied for every run.
const maxHeadingKeys = 500

// maxLine is longer than any heading, in bytes.
const maxLine = 400

var (
	colonHeading = regexp.MustCompile(`^([\pL_][\pL\d_.-]*(?: [\pL\d_.()-]+){0,2})\s*(?::\s| = )\s*(\S.{0,99})$`)
	equalsPair   = regexp.MustCompile(`(?:^|[\s,;(\[])-{0,2}([\pL_][\pL\d_.-]*)=('[^']*'|"[^"]*"|[^\s,;)\]=]+)`)
	// These keys number a run, or report on it; they do not say what was run.
	incidentalKey = regexp.MustCompile(`^(\w+_)?(run|rep|repetition|iter|iteration|trial|round|attempt|pid|seed|date|timestamp|` +
		`temp|temperature|lsn|xid)(_?(no|nr|num|number|id))?$|` +
		`^(` + lex.RunWords + `|` + lex.StatisticWords() + `|sample|i|ts|time|start|end|started|finished|elapsed|took|real|sys|uptime|loadavg|load_average|exit|` +
		`info|notice|warning|error|fatal|log|debug|hint|detail|note|pgbench|psql|progress)(_(at|code|status|time))?$`)
)

// Find returns the values in force at each result, from the lines that no reader claimed.
//
//	== work_mem=4MB clients=8 ==
//	tps = 812                       work_mem=4MB, clients=8
//	work_mem: 64MB
//	tps = 840                       work_mem=64MB, clients=8
//
// In a text that a person wrote, only headings and lines of nothing but key=value pairs count.
func Find(doc *text.Doc, blocks []*block.Block, byPerson bool) block.Headings {
	var h block.Headings
	var all []block.Assignment
	for _, line := range doc.Lines {
		if line.Claimed || len(line.Text) > maxLine {
			continue
		}
		if date := lex.FindISODate(line.Text); date != "" {
			h.Dates = append(h.Dates, block.Assignment{Line: line.Number, Value: date})
		}
		// A sentence that mentions a setting need not be about the next run.
		if !byPerson || strings.Contains(line.Text, "=") && !strings.Contains(line.Text, ": ") && (prose.IsAssignment(line.Text) || prose.IsSetOff(line.Text)) {
			all = append(all, assignmentsIn(line)...)
		}
	}
	all = withoutTrailers(all, blocks)
	all = append(all, sessionChanges(doc)...)
	var measured []int
	for _, b := range blocks {
		measured = append(slices.Grow(measured, 1+b.Samples.Len()), b.FirstLine)
		for sample := range b.Samples.All {
			if sample.Counts() {
				measured = append(measured, sample.Line)
			} else if sample.Excluded == "" {
				all = append(all, parseSetOrReset(sample.Labels[label.Benchmark], sample.Line)...)
			}
		}
	}
	slices.Sort(measured)
	byLine := func(a, b block.Assignment) int { return cmp.Compare(a.Line, b.Line) }
	results := resultsOf(blocks)
	slices.SortStableFunc(all, byLine)
	all = slices.Concat(all, impliedResets(results, all), loopValues(doc, results))
	slices.SortStableFunc(all, byLine)
	h.States = statesAt(measured, all)
	return h
}

// assignmentsIn reads a line's key=value pairs, or else its one "Key: value".
// Run numbers and moments are left out.
//
//	# scale=50 run=3        scale=50
//	Shared buffers: 8GB     shared_buffers=8GB
//	built: 2026-03-02       nothing
func assignmentsIn(line text.Line) []block.Assignment {
	heading := strings.Trim(line.Text, " \t#=*->/[]:")
	pairs := equalsPair.FindAllStringSubmatch(heading, -1)
	if pairs == nil {
		pairs = colonHeading.FindAllStringSubmatch(heading, 1)
	}
	var all []block.Assignment
	for _, pair := range pairs {
		key, value := strings.ToLower(strings.ReplaceAll(pair[1], " ", "_")), strings.Trim(pair[2], `'". `)
		if value != "" && !incidentalKey.MatchString(key) && !lex.MentionsMoment(value) && !lex.IsEpoch(value) {
			all = append(all, block.Assignment{Line: line.Number, Key: key, Value: hide.Setting(key, value)})
		}
	}
	return all
}

// withoutTrailers drops the keys that report on a run instead of announcing it:
// those that occur after the last block, but never before the end of the first.
//
//	tps = 812
//	wal_size=310MB    dropped, or it would label the next run
//	tps = 840
//	wal_size=322MB
func withoutTrailers(all []block.Assignment, blocks []*block.Block) []block.Assignment {
	leads, trails := map[string]bool{}, map[string]bool{}
	for _, a := range all {
		leads[a.Key] = leads[a.Key] || a.Line < blocks[0].LastLine
		trails[a.Key] = a.Line > blocks[len(blocks)-1].LastLine
	}
	return slices.DeleteFunc(all, func(a block.Assignment) bool { return trails[a.Key] && !leads[a.Key] })
}

// statesAt applies the assignments in order, and returns the values at each of the
// lines before which any was made. The key "all" without a value is RESET ALL.
func statesAt(lines []int, assignments []block.Assignment) []block.State {
	var states []block.State
	values, set := measure.Labels{}, 0
	for _, line := range lines {
		before := set
		for ; set < len(assignments) && assignments[set].Line < line; set++ {
			switch a := assignments[set]; {
			case a.Value == "" && a.Key == "all":
				clear(values)
			case a.Value == "":
				delete(values, a.Key)
			case len(values) < maxHeadingKeys || values[a.Key] != "":
				values[a.Key] = a.Value
			}
		}
		if set > before {
			states = append(states, block.State{Line: line, Values: maps.Clone(values)})
		}
	}
	return states
}
