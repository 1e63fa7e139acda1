package psql

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/psql/plan"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	planValue = regexp.MustCompile(`^` + decimal + ` ?(\pL*)$`)
	// numberTail matches the end of a time that was wrapped without a mark, as the old-ascii style does.
	numberTail = regexp.MustCompile(`^[|; ]*[\d.]+( ms?)?[,| ]*$`)
)

// planLines has the plan that each line belongs to, or is empty.
type planLines []*plan.Plan

func (all planLines) at(line int) *plan.Plan {
	if line < len(all) {
		return all[line]
	}
	return nil
}

type reservation struct {
	plans   []plan.Plan
	claimed []bool
}

func (r reservation) Holds(doc *text.Doc) bool { return slices.Equal(r.claimed, claims(doc)) }

func claims(doc *text.Doc) []bool {
	return group.Map(doc.Lines, func(line text.Line) bool { return line.Claimed })
}

// ReservePlans keeps the lines of plans for Read, since their frames and figures look
// like tables to the readers in between. It returns no blocks.
func ReservePlans(doc *text.Doc) ([]block.Block, error) {
	found := plan.Find(doc)
	if doc.Reservation = nil; len(found) > 0 {
		doc.Reservation = reservation{found, claims(doc)}
	}
	for _, p := range found {
		if mayBeCell(doc, p) {
			continue
		}
		for i := p.First; i <= p.Last; i++ {
			doc.Lines[i].Claimed, doc.Lines[i].Reserved = true, true
		}
	}
	return nil, nil
}

// mayBeCell reports whether a plan may be a cell in a table of results, which has the first right to it.
//
//	q1,12.5,"Aggregate  (cost=...
//	  ->  Seq Scan on t  (cost=..."
func mayBeCell(doc *text.Doc, p plan.Plan) bool {
	opensCell := func(i int) bool {
		line := doc.Lines[max(0, i)].Text
		return strings.Contains(line, `,"`) && strings.Count(line, `"`)%2 == 1 && !strings.HasPrefix(line, plan.Header)
	}
	return p.First == p.Last && !p.Excerpt || opensCell(p.First) || opensCell(p.First-1)
}

// findPlans sets the plans apart from the session around them.
func (r *reader) findPlans() {
	for i := range r.doc.Lines {
		if line := &r.doc.Lines[i]; line.Reserved {
			line.Claimed, line.Reserved = false, false
		}
	}
	earlier, isOwn := r.doc.Reservation.(reservation)
	if r.doc.Reservation = nil; !isOwn || !earlier.Holds(r.doc) {
		earlier.plans = plan.Find(r.doc)
	}
	if len(earlier.plans) > 0 {
		r.plans = make(planLines, len(r.doc.Lines))
	}
	for _, p := range earlier.plans {
		for i := p.First; i <= p.Last; i++ {
			r.plans[i] = &p
		}
	}
}

// readPlan makes a result of a plan, and returns its last line. That is claimed
// even if it has no times, since its figures are no one else's.
func (r *reader) readPlan(p *plan.Plan) int {
	r.doc.Claim(p.First, p.Last)
	r.take(p.First, p.Last)
	if p.Excerpt {
		return p.Last
	}
	r.endFinishedPlan()
	var subject *block.Plan
	printed := r.readTree(p)
	if printed != nil {
		subject, r.printed = printed.subject, append(r.printed, printed)
	}
	r.addOutput(plan.Header).plan = subject
	for _, time := range p.Times {
		if f, readable := r.addPlanTime(time); readable {
			r.current.plan = subject
			r.rememberPlanTime(planTime{time.Planning, f})
		}
	}
	r.current.tree, r.afterPlan = printed, p.Last+1
	return p.Last
}

// readLoneTimes reads a line that was picked out of a plan for its time.
func (r *reader) readLoneTimes(i int) (int, bool) {
	return i, r.readRestatedTime(i) || r.readPlanTimes(i)
}

// readPlanTimes records the times of EXPLAIN ANALYZE on line i, and reports whether it has any.
func (r *reader) readPlanTimes(i int) bool {
	times := plan.TimesOn(r.lines[i], i)
	for _, time := range times {
		r.addPlanTime(time)
		r.take(i, i)
	}
	return len(times) > 0
}

// addPlanTime gives a time to the current result. One that the result already has starts the next.
func (r *reader) addPlanTime(time plan.Time) (*figure, bool) {
	f, readable := r.parsePlanTime(time)
	if !readable {
		r.noteUnreadable(time.Line)
		return nil, false
	}
	if r.current.execution != nil || time.Planning && r.current.planning != nil {
		header := r.current.header
		r.endResult()
		r.current.header = header
	}
	if time.Planning {
		r.current.planning = f
	} else {
		r.current.execution = f
	}
	return f, true
}

// parsePlanTime reads "12.480 ms" or "12.480". The server prints three decimals, which
// a number must have where a wrap or the end of the file may have damaged it.
func (r *reader) parsePlanTime(time plan.Time) (*figure, bool) {
	m := planValue.FindStringSubmatch(time.Value)
	if m == nil {
		return nil, false
	}
	isCut := r.isCutAt(time.Line) && strings.HasSuffix(r.lines[time.Line], time.Value)
	goesOn := time.Line+1 < len(r.lines) && numberTail.MatchString(r.lines[time.Line+1])
	if (m[2] == "" && (isCut || goesOn) || time.Joined) && !exactNumber.MatchString(m[1]) {
		return nil, false
	}
	if m[2] == "" { // JSON, YAML and XML have no unit
		return newFigure(time.Line, m[1], "ms")
	}
	return newFigure(time.Line, m[1], m[2])
}
