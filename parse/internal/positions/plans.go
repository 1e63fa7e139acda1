package positions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

const (
	// planHeader is all that psql calls a plan, and planPrefix begins the names given here.
	planHeader = "QUERY PLAN"
	planPrefix = "plan on "
	// maxPlanName keeps a name short enough for a table, in characters.
	maxPlanName = 80
)

// plansIn maps the place of each unechoed timing to its plan, if it has one.
func plansIn(files []*block.File) map[measure.Origin]*block.Plan {
	plans := map[measure.Origin]*block.Plan{}
	for _, file := range files {
		for _, b := range group.Filter(file.Blocks, hasPlans) {
			for sample := range b.Samples.All {
				if sample.Plan != nil {
					plans[sample.Origin] = sample.Plan
				}
			}
		}
	}
	return plans
}

func hasPlans(b *block.Block) bool {
	return b.Samples.Any(func(t block.Traits) bool { return t.Plan != nil })
}

// subject is what a timing's plan says of its query, from the coarsest to the finest.
// A stored timing has only its name, which then stands for all but the shape.
type subject struct {
	*timing
	relations, query, shape string
	// method is the plan's top node.
	method string
}

// namePlans names the plans of one case by their relations and conditions, if any script has several.
//
//	Seq Scan on orders, Filter: (id = 7)          "plan on orders where id = 7"
//	Index Scan on orders, Index Cond: (id = 7)    the same, in another file
//	HashAggregate, Seq Scan on customer           "plan on customer"
func namePlans(scripts []script, plans map[measure.Origin]*block.Plan) {
	all := subjectsOf(scripts, plans)
	hasSeveral := func(subjects []subject) bool {
		return slices.ContainsFunc(subjects, func(s subject) bool { return s.query != subjects[0].query || s.shape != subjects[0].shape })
	}
	if !slices.ContainsFunc(all, hasSeveral) || !slices.ContainsFunc(slices.Concat(all...), func(s subject) bool { return s.shape != "" }) {
		return
	}
	// The reference has the most to tell apart, and lends its names to the others.
	variety := func(subjects []subject) int {
		return len(group.By(group.Filter(subjects, func(s subject) bool { return s.shape != "" }), func(s subject) string { return s.query + s.shape }))
	}
	reference := slices.MaxFunc(all, func(x, y []subject) int { return variety(x) - variety(y) })
	var cases [][]subject
	if areInStep(all, reference) {
		cases = casesByPosition(all, reference)
	} else {
		cases = casesByQuery(all, reference)
	}
	nameCases(cases)
}

// subjectsOf returns the plans of each script that has any.
func subjectsOf(scripts []script, plans map[measure.Origin]*block.Plan) [][]subject {
	random := randomColumns(scripts, plans)
	var all [][]subject
	for _, s := range scripts {
		var subjects []subject
		for _, t := range s.timings {
			if plan := plans[t.origin()]; plan != nil {
				conditions := group.Map(plan.Conditions, func(c string) string {
					if random[withoutConstant(c)] {
						return withoutConstant(c)
					}
					return c
				})
				subjects = append(subjects, describe(t, plan, group.Unique(conditions)))
			} else if name := t.name; name == planHeader && len(subjects) > 0 {
				// Of a repeat, people keep only the times.
				again := subjects[len(subjects)-1]
				again.timing = t
				subjects = append(subjects, again)
			} else if name == planHeader || strings.HasPrefix(name, planPrefix) {
				subjects = append(subjects, subject{timing: t, relations: name, query: name})
			}
		}
		if subjects != nil {
			all = append(all, subjects)
		}
	}
	return all
}

func describe(t *timing, plan *block.Plan, conditions []string) subject {
	s := subject{timing: t, relations: planPrefix + cmp.Or(strings.Join(plan.Relations, ", "), "no table"), method: plan.Shape[0]}
	s.query, s.shape = s.relations, strings.Join(slices.Concat(plan.Shape, plan.Details), "\x00")
	if len(conditions) > 0 {
		s.query += " where " + strings.Join(conditions, " and ")
	}
	return s
}

// areInStep reports whether all scripts ran the same queries in the same order: they are
// equally long, and none has a query of the reference's in the place of another.
func areInStep(all [][]subject, reference []subject) bool {
	queries, relations := map[string]bool{}, map[string]bool{}
	for _, s := range reference {
		queries[s.query], relations[s.relations] = true, true
	}
	for _, subjects := range all {
		if len(subjects) != len(reference) {
			return false
		}
		// A query that the reference lacks may be its own, planned on other relations or conditions.
		has := map[string]bool{}
		for _, s := range subjects {
			has[s.query] = true
		}
		for i, s := range subjects {
			moved := queries[s.query] || relations[s.relations] && s.relations != reference[i].relations
			if s.query != reference[i].query && (moved || has[reference[i].query] && s.relations != reference[i].relations) {
				return false
			}
		}
	}
	return true
}

// casesByPosition joins the positions at which every script repeats a plan. The reference's come first in each case.
func casesByPosition(all [][]subject, reference []subject) [][]subject {
	columns := make([][]subject, len(reference))
	for _, subjects := range slices.Concat([][]subject{reference}, all) {
		for i, s := range subjects {
			columns[i] = append(columns[i], s)
		}
	}
	alike := group.By(columns, func(column []subject) string {
		return strings.Join(group.Map(column, func(s subject) string { return s.query + "\x01" + s.shape }), "\x02")
	})
	return group.Map(alike, func(same [][]subject) []subject { return slices.Concat(same...) })
}

// casesByQuery joins the plans of one query. Their shapes part them only where one script has
// several. A query that the reference lacks is the one left over there on the same relations.
func casesByQuery(all [][]subject, reference []subject) [][]subject {
	queriesOf := func(subjects []subject) [][]subject {
		return group.By(subjects, func(s subject) string { return s.query })
	}
	leftOver := func(these, others []subject, relations string) [][]subject {
		return group.Filter(queriesOf(these), func(same []subject) bool {
			return same[0].relations == relations && !slices.ContainsFunc(others, func(s subject) bool { return s.query == same[0].query })
		})
	}
	joined, shapesCount := slices.Clone(reference), map[string]bool{}
	for _, subjects := range all {
		for _, same := range queriesOf(subjects) {
			query := same[0].query
			if !slices.ContainsFunc(reference, func(s subject) bool { return s.query == query }) {
				if theirs := leftOver(reference, subjects, same[0].relations); len(theirs) == 1 && len(leftOver(subjects, reference, same[0].relations)) == 1 {
					query = theirs[0][0].query
				}
			}
			for _, s := range same {
				shapesCount[query] = shapesCount[query] || s.shape != same[0].shape
				s.query = query
				joined = append(joined, s)
			}
		}
	}
	return group.By(joined, func(s subject) string {
		if shapesCount[s.query] {
			return s.query + "\x01" + s.shape
		}
		return s.query
	})
}

// nameCases names each case after its first plan. Where names would be equal, its top node is added, and then a number.
func nameCases(cases [][]subject) {
	short := func(same []subject) string {
		if name := []rune(same[0].query); len(name) > maxPlanName {
			return string(name[:maxPlanName-3]) + "..."
		}
		return same[0].query
	}
	for _, namesakes := range group.By(cases, short) {
		uses := map[string]int{}
		for _, same := range namesakes {
			name := short(same)
			if method := same[0].method; len(namesakes) > 1 && method != "" {
				if uses[method]++; uses[method] > 1 {
					method = fmt.Sprint(method, " ", uses[method])
				}
				name += " (" + method + ")"
			}
			if at := slices.IndexFunc(same, func(s subject) bool { return s.shape != "" && s.relations != same[0].relations }); at >= 0 {
				name += ", or on " + strings.TrimPrefix(same[at].relations, planPrefix)
			}
			for _, s := range same {
				s.name = name
			}
		}
	}
}
