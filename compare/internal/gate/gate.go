// Package gate decides whether a build passes, from verdicts, budgets and the state of the input.
package gate

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/compare/internal/pairing"
	"github.com/pgverdict/pgverdict/compare/internal/scope"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/measure"
)

// Correction is Holm's, which allows a chance of 2.5% of any false alarm.
func Correction() judge.Correction { return judge.Correction{Adjust: stat.Holm, Level: 0.025} }

// Outcome is what a gate, or one of its checks, comes to.
type Outcome string

// The outcomes. Failed wins over Undecided.
const (
	Passed    Outcome = "pass"
	Failed    Outcome = "fail"
	Undecided Outcome = "undecided"
)

func (o Outcome) gravity() int { return slices.Index([]Outcome{Passed, Undecided, Failed}, o) }

// The kinds of check.
const (
	ofComparison = "comparison"
	ofPlan       = "plan"
	ofBudget     = "budget"
	OfInput      = "input"
)

// Check is one thing that the gate looked at.
type Check struct {
	Kind, Name string
	Outcome    Outcome
	Message    string
	Origin     measure.Origin
	// size orders the checks of one outcome.
	size float64
	// accepted marks a whole suite or a plan that a rule lets pass.
	accepted bool
	// candidate is set for a plan.
	candidate string
}

// Evidence is all that the gate decides by.
type Evidence struct {
	Pairs       []scope.Pair
	Comparisons []*judge.Comparison
	Suites      []judge.Summary
	Unmatched   []pairing.Unmatched
	// Series are those that Unmatched indexes.
	Series    []measure.Series
	Changes   []pairing.SettingChange
	IdleRules []judge.Rule
	Plans     []Check
	Budgets   []Check
	Notes     []measure.Note
	Terms
}

func (e Evidence) hasHistory() bool { return len(e.Pairs) > 0 && e.Pairs[0].Base.History }

// Terms say how comparisons are checked.
type Terms struct {
	Strict bool
	// NameCandidates puts the candidate into each check's name, as is needed with several.
	NameCandidates bool
}

// Decision is what the gate comes to. compare.Gate explains the fields.
type Decision struct {
	Outcome Outcome
	Reasons []string
	// Reservations counts the last of the reasons, which are said whatever the outcome.
	Reservations int
	Checks       []Check
	UnseenPct    *float64
	Suspects     []int
	Notes        []measure.Note
	// blindSpot says what a pass does not rule out. It may be empty.
	blindSpot string
}

// Decide comes to the gravest outcome of all checks.
func Decide(e Evidence) Decision {
	ofComparisons := group.MapOnAllCores(e.Comparisons, func(c *judge.Comparison) Check {
		if c.Primary {
			return e.Check(c)
		}
		return checkFailures(c)
	})
	d, few := Decision{Checks: slices.DeleteFunc(ofComparisons, func(c Check) bool { return c.Kind == "" })}, 0
	for i, c := range e.Comparisons {
		if !c.Primary {
			continue
		}
		if c.Standing() == judge.Suspect {
			d.Suspects = append(d.Suspects, i)
		}
		if c.CIPct != nil && c.Accept == "" {
			d.UnseenPct = new(max(c.WorstCase(), *cmp.Or(d.UnseenPct, new(0.0))))
		}
		if least := min(c.NBase, c.NCandidate); least > 1 && least < 5 && !e.hasHistory() {
			few++
		}
	}
	slices.SortStableFunc(d.Suspects, func(x, y int) int { return cmp.Compare(e.Comparisons[y].Magnitude(), e.Comparisons[x].Magnitude()) })
	if few > 0 {
		d.Notes = append(d.Notes, note.FewRuns.Say("%d of the gated comparisons %s under 5 runs a side. Among many such, even a 10%% regression mostly goes unseen.",
			few, phrase.Agree(few, "has", "have")).In(""))
	}
	d.Checks = append(d.Checks, slices.Concat(e.checkSuites(), e.Plans, e.checkCover(), e.Budgets, checkInput(e.Notes))...)
	if len(d.Checks) == 0 {
		d.Checks = []Check{undecided("in common", measure.Origin{}, "No variant is compared with a baseline, so there is nothing to gate.")}
	}
	d.Outcome = slices.MaxFunc(d.Checks, func(x, y Check) int { return x.Outcome.gravity() - y.Outcome.gravity() }).Outcome
	reservations := d.reservations(e)
	d.Reasons, d.Reservations, d.blindSpot = append(d.reasons(e), reservations...), len(reservations), d.blindSpotOf(e)
	return d
}
