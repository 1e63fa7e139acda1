package psql

import (
	"regexp"
	"strings"
)

var (
	planStart = regexp.MustCompile(`\((cost=\d|actual (time|rows)=)|^[\[{ ]*"Plan" ?:|^- Plan:|^QUERY PLAN$`)
	// planPart matches the lines of a plan that need not be indented.
	planPart     = regexp.MustCompile(`^(["\[\]{}]|->|(Planning|JIT|Settings|Query Identifier|Serialization):|Trigger )`)
	jsonOpening  = regexp.MustCompile(`^[\[{ +]+$`)
	textPlanTime = regexp.MustCompile(`^(?:[|│] |-- )?(Planning [Tt]ime|Execution [Tt]ime|Total [Rr]untime) ?: ?(.*?)[ +|│]*$`)
	textValue    = regexp.MustCompile(`^` + decimal + ` ?(\pL*)$`)
	jsonPlanTime = regexp.MustCompile(`"(Planning Time|Execution Time|Total Runtime)" ?: ?([^,} +]*)`)
)

// plan reads a plan that is not in an aligned table, or one of its times alone.
func (r *reader) plan(i int) (int, bool) {
	first := i
	for r.free(first+1) && first < i+2 && jsonOpening.MatchString(r.lines[first]) {
		first++
	}
	if line := r.lines[first]; !strings.ContainsAny(line, "=:Q") || !planStart.MatchString(line) {
		return i, r.planTimes(i)
	}
	if r.current.execution != nil {
		r.endResult()
	}
	r.printed("QUERY PLAN")
	last := first
	for r.free(last+1) && r.continuesPlan(last+1, i) {
		last++
	}
	for row := first; row <= last; row++ {
		r.planTimes(row)
	}
	r.take(i, last)
	return last, true
}

func (r *reader) continuesPlan(i, first int) bool {
	line := r.lines[i]
	if line == "" || r.isTiming(i) || prompt.MatchString(line) {
		return false
	}
	return r.indent(i) > r.indent(first) || planPart.MatchString(line) || textPlanTime.MatchString(line)
}

// planTimes records the times of EXPLAIN ANALYZE on line i, and reports whether it has any.
func (r *reader) planTimes(i int) bool {
	if !strings.Contains(r.lines[i], "ime") {
		return false
	}
	matches := jsonPlanTime.FindAllStringSubmatch(r.lines[i], -1)
	if m := textPlanTime.FindStringSubmatch(r.lines[i]); m != nil {
		matches = append(matches, m)
	}
	for _, m := range matches {
		time, readable := r.planFigure(i, m[2])
		if !readable {
			r.unreadable(i)
			continue
		}
		isPlanning := strings.HasPrefix(m[1], "Planning")
		if r.current.execution != nil || (isPlanning && r.current.planning != nil) {
			header := r.current.header
			r.endResult()
			r.current.header = header
		}
		if isPlanning {
			r.current.planning = time
		} else {
			r.current.execution = time
		}
		r.take(i, i)
	}
	return len(matches) > 0
}

func (r *reader) planFigure(i int, value string) (*figure, bool) {
	m := textValue.FindStringSubmatch(value)
	switch {
	case m == nil:
		return nil, false
	case m[2] != "":
		return newFigure(i, m[1], m[2])
	case r.doc.CutShort && i == len(r.lines)-1 && strings.HasSuffix(r.lines[i], value) && !exactNumber.MatchString(value):
		return nil, false
	}
	// JSON and YAML have no unit.
	return newFigure(i, m[1], "ms")
}
