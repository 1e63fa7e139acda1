package plandiff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/plans"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

func setOwnFigures(nodes []*Node) {
	times := own(nodes, func(n *Node) float64 { return n.Values[plans.Time] * n.Values[plans.Loops] / n.processes })
	buffers, temp := own(nodes, (*Node).buffers), own(nodes, func(n *Node) float64 { return n.Values[plans.TempWritten] })
	for i, n := range nodes {
		if n.ownTemp = temp[i]; nodes[0].has(plans.Time) {
			n.OwnTime = &times[i]
		}
		if nodes[0].has(plans.SharedHit) {
			n.OwnBuffers = &buffers[i]
		}
	}
}

// own takes from each node's total what the nodes below it did. A CTE or an InitPlan stands
// under one node, but runs within those that use it, and so is taken from them.
//
//	Hash Join                     100 ms   10 of its own
//	  CTE recent -> Seq Scan       70 ms
//	  ->  CTE Scan on recent       80 ms   10 of its own
//	  ->  Hash                     10 ms
func own(nodes []*Node, total func(*Node) float64) []float64 {
	amounts := group.Map(nodes, total)
	for _, n := range nodes[1:] {
		if !n.runsOnDemand() {
			amounts[n.parent.Number] -= total(n)
		}
	}
	// InitPlans come first: until one is taken from its user, that seems to have run the CTE which the InitPlan read.
	onDemand := group.Filter(nodes[1:], (*Node).runsOnDemand)
	slices.SortStableFunc(onDemand, func(x, y *Node) int { return strings.Compare(y.Subplan[:1], x.Subplan[:1]) })
	for _, n := range onDemand {
		owed := total(n)
		for _, user := range n.users(nodes, amounts) {
			paid := min(owed, max(0, amounts[user.Number]))
			owed, amounts[user.Number] = owed-paid, amounts[user.Number]-paid
		}
	}
	for i := range amounts { // times are rounded before they are multiplied by the loops
		amounts[i] = max(0, amounts[i])
	}
	return amounts
}

func (n *Node) runsOnDemand() bool {
	return strings.HasPrefix(n.Subplan, "CTE ") || strings.HasPrefix(n.Subplan, "InitPlan")
}

// parameter matches the result of an InitPlan up to PostgreSQL 16.
var parameter = regexp.MustCompile(`\$\d`)

// users are the nodes that may have run a CTE or an InitPlan, the likeliest first. The last is the one that it stands under.
func (n *Node) users(nodes []*Node, amounts []float64) []*Node {
	const most = 2000 // keeps the time linear where every partition has an InitPlan
	name, isCTE := strings.CutPrefix(n.Subplan, "CTE ")
	var users []*Node
	for _, other := range nodes[n.parent.Number:min(len(nodes), n.parent.Number+most)] {
		if other != n.parent && other.Depth <= n.parent.Depth {
			break
		}
		mentions := func(detail string) bool { return strings.Contains(detail, name+")") || parameter.MatchString(detail) }
		if isCTE && other.Type == "CTE Scan" && other.Relation == name || !isCTE && slices.ContainsFunc(slices.Collect(maps.Values(other.Details)), mentions) {
			users = append(users, other)
		}
	}
	slices.SortStableFunc(users, func(x, y *Node) int { return cmp.Compare(amounts[y.Number], amounts[x.Number]) })
	return append(users, n.parent)
}
