package statement

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql/plan"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// mostPlans is for each statement and window.
const mostPlans = 5

// offerPlan keeps plans at even steps through the window, so that the usual one is not just the first.
func (s *Summary) offerPlan(own *kept, e *Execution) {
	before := int(own.tallies[Explained].count) - 1
	isDue := len(own.plans) < min(mostPlans, own.expectedPlans) && before*mostPlans >= len(own.plans)*own.expectedPlans
	// A statement's first plan comes before the later ones of others.
	if !isDue || len(e.Plan)*(1+len(own.plans)*len(s.kept)) > s.planRoom {
		s.plansPassed++
		return
	}
	copied := *e
	copied.Plan = bytes.Clone(e.Plan)
	own.plans, s.planRoom = append(own.plans, copied), s.planRoom-len(e.Plan)
}

func (s *Summary) addPlansTo(set *measure.Set, all []*kept) {
	var first, firstBroken measure.Origin
	var keptPlans, broken int64
	for _, k := range all {
		for _, e := range k.plans {
			read := readPlan(e)
			if len(read.Nodes) > 0 {
				set.Plans, keptPlans = append(set.Plans, read), keptPlans+1
			}
			if first = cmp.Or(first, e.Origin); len(read.Nodes) == 0 || read.Incomplete {
				broken, firstBroken = broken+1, cmp.Or(firstBroken, e.Origin)
			}
		}
	}
	if broken > 0 {
		set.Notes = append(set.Notes, note.BrokenPlan.Say("%s of auto_explain could not be read whole.", counted(broken, "plan", "plans")).
			Advise("Give the log as the server wrote it, or set auto_explain.log_format = json.").At(firstBroken))
	}
	if s.plansPassed > 0 {
		set.Notes = append(set.Notes, note.LogFolded.Say("Of %s, %d are kept: at most %d of a statement, spread over the time.",
			counted(keptPlans+int64(s.plansPassed), "plan", "plans"), keptPlans, mostPlans).In(cmp.Or(first, s.other.tallies[Explained].Origin).Source))
	}
}

// readPlan gives no nodes for a plan that cannot be read.
func readPlan(e Execution) measure.Plan {
	doc := &text.Doc{Source: e.Origin.Source, Lines: asExplain(e)}
	// auto_explain prints no times below a plan, which at the end of a file would pass for a cut.
	doc.Lines = append(doc.Lines, text.Line{Number: e.Line, Text: text.Boundary + ".", Claimed: true})
	for _, found := range plan.Find(doc) {
		if found.Excerpt {
			continue
		}
		if tree, err := found.Tree(doc); err == nil && len(tree.Nodes) > 0 {
			return measure.Plan{
				Labels: measure.Labels{metric.Query: e.Statement.Text}, Origin: measure.Origin{Source: doc.Source, Line: tree.Nodes[0].Line},
				Nodes: tree.Nodes, Values: tree.Values, Incomplete: tree.Flaw != nil,
			}
		}
	}
	return measure.Plan{}
}

// asExplain gives the lines that EXPLAIN would have printed. In YAML and XML, that has a list of queries around the plan, and no statement.
func asExplain(e Execution) (lines []text.Line) {
	start := bytes.TrimLeft(e.Plan, " \n")
	isYAML, inStatement := bytes.HasPrefix(start, []byte(`Query Text: "`)), false
	for i, line := range strings.Split(strings.ToValidUTF8(string(e.Plan), "\uFFFD"), "\n") {
		line = strings.TrimRight(line, " ")
		own := []string{line}
		switch {
		case isYAML && line == "Plan:":
			own[0] = "- " + line
		case isYAML:
			own[0] = "  " + line
		case inStatement || strings.HasPrefix(line, "  <Query-"):
			own, inStatement = nil, !strings.Contains(line, "</Query-")
		case strings.HasPrefix(line, "<explain"):
			own = []string{line, "<Query>"}
		case line == "</explain>":
			own = []string{"</Query>", line}
		}
		for _, one := range own {
			lines = append(lines, text.Line{Number: e.Line + i*e.LineStep, Text: one})
		}
	}
	return lines
}
