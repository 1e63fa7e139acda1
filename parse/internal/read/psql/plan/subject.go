package plan

import (
	"cmp"
	"slices"
	"strings"

	lists "github.com/pgverdict/pgverdict/internal/group"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

const planName = `(?:"[^"]+"|[\pL_][\pL\d_$]*)`

var (
	cast      = regexp.MustCompile(`::(?:timestamp with(?:out)? time zone|character varying|double precision|[\w."]+)(?:\([\d,]+\))?(?:\[\])?`)
	qualifier = regexp.MustCompile(planName + `\.([\pL_"])`)
	// comparison matches a column that is compared with a constant, once casts and parentheses are gone.
	comparison   = regexp.MustCompile(`(` + planName + `) ((?:[-<>=!~@&?|*]+(?: ANY| ALL)?) (?:'[^']*'|-?\d[\d.]*)|IS (?:NOT )?NULL)`)
	quotedNumber = regexp.MustCompile(`'(-?\d[\d.]*)'$`)
	bare         = strings.NewReplacer("(", "", ")", "")
)

var conditionsIn = lists.Memo(func(expression string) []string {
	return lists.Map(comparison.FindAllStringSubmatch(normalized(expression), -1), func(c []string) string {
		return c[1] + " " + quotedNumber.ReplaceAllString(c[2], "$1")
	})
})

// subjectOf reads what a plan is about. Joins are left out of its conditions,
// since their spelling changes with the method.
//
//	Bitmap Heap Scan on orders o  (cost=...     the relation orders
//	  Recheck Cond: (o.total > '9'::numeric)    the condition total > 9
//
// Cases are named by it, in stored results too. So it keeps to each format's own spelling of types and relations.
func subjectOf(nodes []*group, isText bool) *block.Plan {
	plan := block.Plan{Shape: make([]string, 0, len(nodes))}
	for _, g := range nodes {
		kind, _, _ := strings.Cut(g.text("Node Type"), " (")
		relation := cmp.Or(g.text("Relation Name"), g.text("Function Name"))
		if isText && kind != "Bitmap Index Scan" {
			plan.Details = append(plan.Details, g.text("Index Name"))
			if kind != "Subquery Scan" {
				relation = g.text(writtenRelation)
			}
		}
		if isText {
			plan.Details = append(plan.Details, g.text("Plan Width"))
		}
		if plan.Shape = append(plan.Shape, kind); relation != "" {
			plan.Relations = append(plan.Relations, relation)
		}
		for _, f := range g.fields {
			switch f.name {
			case "Sort Key", "Group Key":
				plan.Details = append(plan.Details, normalized(f.text()))
			case "Filter", "Index Cond", "Recheck Cond", "TID Cond":
				plan.Conditions = append(plan.Conditions, conditionsIn(f.text())...)
			}
		}
	}
	plan.Relations, plan.Conditions = slices.Compact(slices.Sorted(slices.Values(plan.Relations))), slices.Compact(slices.Sorted(slices.Values(plan.Conditions)))
	return &plan
}

// normalized makes "total > 9" of "((o.total)::numeric > 9)".
func normalized(expression string) string {
	return qualifier.ReplaceAllString(bare.Replace(cast.ReplaceAllString(expression, "")), "$1")
}
