// Package headings finds the values that are in force at each result of a file:
// key=value lines, SET and \set in a session, and the variable of a shell loop.
package headings

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/prose"
	"github.com/pgverdict/pgverdict/parse/internal/read/settings"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxHeadingKeys keeps a pasted configuration from being copied for every run.
const maxHeadingKeys = 500

var (
	colonHeading = regexp.MustCompile(`^([\pL_][\pL\d_.-]*(?: [\pL\d_.()-]+){0,2})\s*(?::\s| = )\s*(\S.{0,99})$`)
	equalsPair   = regexp.MustCompile(`(?:^|[\s,;(\[])-{0,2}([\pL_][\pL\d_.-]*)=('[^']*'|"[^"]*"|[^\s,;)\]=]+)`)
	// These keys number a run, or report on it; they do not say what was run.
	incidentalKey = regexp.MustCompile(`^(\w+_)?(run|rep|repetition|iter|iteration|trial|round|attempt|pid|seed|date|timestamp|` +
		`temp|temperature|lsn|xid)(_?(no|nr|num|number|id))?$|` +
		`^(repeat|try|pass|sample|i|ts|time|start|end|started|finished|elapsed|took|real|sys|uptime|loadavg|load_average|exit|avg|average|` +
		`mean|median|stddev|info|notice|warning|error|fatal|log|debug|hint|detail|note|pgbench|psql|progress)(_(at|code|status|time))?$`)
)

// Find reads the lines that no reader claimed. In a text that a person wrote, only those count that are nothing else.
func Find(doc *text.Doc, blocks []*block.Block, byPerson bool) block.Headings {
	var h block.Headings
	var all []block.Assignment
	for _, line := range doc.Lines {
		if line.Claimed || len(line.Text) > 400 {
			continue
		}
		if date := lex.FindISODate(line.Text); date != "" {
			h.Dates = append(h.Dates, block.Assignment{Line: line.Number, Value: date})
		}
		// A sentence that mentions a setting need not be about the next run.
		if !byPerson || prose.IsAssignment(line.Text) && strings.Contains(line.Text, "=") && !strings.Contains(line.Text, ": ") {
			all = append(all, assignmentsIn(line)...)
		}
	}
	all = withoutTrailers(all, blocks)
	all = append(all, sessionChanges(doc)...)
	var measured []int
	for _, b := range blocks {
		measured = append(measured, b.FirstLine)
		for _, sample := range b.Samples {
			if sample.Counts() {
				measured = append(measured, sample.Line)
			} else if sample.Excluded == "" {
				all = append(all, settingOf(sample.Labels[label.Benchmark], sample.Line)...)
			}
		}
	}
	slices.Sort(measured)
	byLine, results := func(a, b block.Assignment) int { return cmp.Compare(a.Line, b.Line) }, resultsOf(blocks)
	slices.SortStableFunc(all, byLine)
	all = slices.Concat(all, freshStarts(results, all), loopValues(doc, results))
	slices.SortStableFunc(all, byLine)
	h.States = statesAt(measured, all)
	return h
}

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
			all = append(all, block.Assignment{Line: line.Number, Key: key, Value: settings.WithoutSecrets(key, value)})
		}
	}
	return all
}

// withoutTrailers drops the keys that follow runs instead of leading them:
// those that come after the last block, but never before the first.
func withoutTrailers(all []block.Assignment, blocks []*block.Block) []block.Assignment {
	leads, trails := map[string]bool{}, map[string]bool{}
	for _, a := range all {
		leads[a.Key] = leads[a.Key] || a.Line < blocks[0].LastLine
		trails[a.Key] = a.Line > blocks[len(blocks)-1].LastLine
	}
	return slices.DeleteFunc(all, func(a block.Assignment) bool { return trails[a.Key] && !leads[a.Key] })
}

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
