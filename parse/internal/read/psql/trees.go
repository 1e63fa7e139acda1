package psql

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hide"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql/plan"
)

// printedPlan is a plan that waits for the end of its exchange.
type printedPlan struct {
	*block.Tree
	subject *block.Plan
	// last is the index of its last line.
	last int
	// isCarried says that a sample of its times has it.
	isCarried bool
}

func (p *printedPlan) wasRun() bool {
	_, ran := p.Nodes[0].Values[plans.Loops]
	return ran
}

// readTree returns nil for a plan without a node.
func (r *reader) readTree(p *plan.Plan) *printedPlan {
	read, err := p.Tree(r.doc)
	p.Shrink()
	if r.err = cmp.Or(r.err, err); len(read.Nodes) == 0 {
		return nil
	}
	origin := measure.Origin{Source: r.doc.Source, Line: read.Nodes[0].Line}
	tree := &block.Tree{Plan: measure.Plan{Origin: origin, Nodes: read.Nodes, Values: read.Values, Incomplete: read.Flaw != nil}, Settings: read.Settings}
	for name, value := range tree.Settings {
		tree.Settings[name] = hide.Setting(name, value)
	}
	printed := &printedPlan{Tree: tree, subject: read.Subject, last: p.Last}
	if flaw := read.Flaw; flaw != nil {
		draft := note.BrokenPlan.Say("The plan from line %d is not whole: %s. Nodes may be missing or out of place.", origin.Line, flaw.Reason)
		if printed.wasRun() && len(p.Times) == 0 && p.EndsFile(r.doc) {
			draft = note.Truncated.Say("The file ends inside the plan from line %d, before its times.", origin.Line)
		}
		tree.Notes = append(tree.Notes, draft.At(r.doc.Origin(flaw.Line)))
	}
	return printed
}

// carrier returns the time whose sample takes a result's plan, or nil. A plan that was not run has no execution time.
func (res *result) carrier() *figure {
	if res.tree == nil || res.execution != nil && !res.tree.wasRun() && res.execution.index > res.tree.last {
		return nil
	}
	return cmp.Or(res.execution, res.time, res.planning)
}

// carry hands the plan over, with the result's times among its values.
func (res *result) carry() *block.Tree {
	for key, time := range map[string]*figure{plans.PlanningTime: res.planning, plans.ExecutionTime: res.execution} {
		if time != nil {
			res.tree.Values[key] = time.value
		}
	}
	res.tree.isCarried = true
	return res.tree.Tree
}

var explains = regexp.MustCompile(`(?i)^explain\b`)

// addUntimed makes a sample of each plan of the exchange that no time carries. Its name is
// the EXPLAIN in the same place of the input, if there are enough of those, or else the header.
func (r *reader) addUntimed() {
	if len(r.printed) == 0 {
		return
	}
	sent := group.Filter(r.statements, func(s statement) bool { return explains.MatchString(s.text) })
	sent = sent[max(0, len(sent)-len(r.printed)):]
	for n, p := range r.printed {
		if p.isCarried {
			continue
		}
		sample := block.Sample{Traits: block.Traits{Metric: block.Untimed, Role: measure.Detail, Tree: p.Tree}, Sample: measure.Sample{Origin: p.Origin}}
		if n < len(sent) {
			sample.Labels, sample.Comment = r.named(sent[n].text), sent[n].comment
		} else {
			sample.Labels, sample.Unechoed, sample.Plan = r.named(plan.Header), true, p.subject
		}
		r.untimed.add(p.last, sample)
	}
	r.printed = nil
}
