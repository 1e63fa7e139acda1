package note

// Plans.
var (
	BrokenPlan = define("broken-plan", warning, "[A plan](plans.md#what-is-read) was cut or broken, so nodes may be missing. Its times still count",
		"Save the whole output of EXPLAIN with its indentation, or use FORMAT JSON.")
	OnlyPlans = define("only-plans", info, "A file beside the results has plans but no times", "")
)
