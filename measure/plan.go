package measure

// Plan is what one EXPLAIN printed. It is the same in every format, as far as each prints the same.
type Plan struct {
	// Labels are those of the series that holds its times, if it has any.
	Labels Labels `json:"labels"`
	Run    string `json:"run"`
	// Origin is that of its first node.
	Origin
	// Nodes are in the order of the TEXT format: each is followed by those below it.
	Nodes []PlanNode `json:"nodes"`
	// Values hold for the whole statement, keyed as docs/plans.md lists. One that was not printed is absent.
	Values map[string]float64 `json:"values"`
	// Incomplete says that the plan was cut or broken, so that nodes may be missing.
	Incomplete bool `json:"incomplete,omitempty"`
	// Excluded is the reason why the run does not count, if there is one.
	Excluded string `json:"excluded,omitempty"`
}

// PlanNode is one step of a plan.
type PlanNode struct {
	// Depth is 0 for the top node, and one more than its parent's for any other.
	Depth int `json:"depth"`
	// Type is spelled as in the TEXT format, such as "Hash Left Join" or "GroupAggregate", but without Mode.
	Type string `json:"type"`
	// Mode has the words that stand before the type: "Parallel", "Async", "Partial" or "Finalize".
	Mode string `json:"mode,omitempty"`
	// Relation is the table, function or CTE that it reads or changes, without a schema. Alias is set only where it differs.
	Relation string `json:"relation,omitempty"`
	Alias    string `json:"alias,omitempty"`
	Index    string `json:"index,omitempty"`
	// Subplan is set on the top node of one: "InitPlan 1", "SubPlan 2" or "CTE recent".
	Subplan string `json:"subplan,omitempty"`
	// Details are conditions, keys and methods under the server's own names, such as "Filter" and "Sort Method".
	Details map[string]string `json:"details,omitempty"`
	// Values are keyed as docs/plans.md lists. One that was not printed is absent.
	Values map[string]float64 `json:"values,omitempty"`
	Line   int                `json:"line"`
}
