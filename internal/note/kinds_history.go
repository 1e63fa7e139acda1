package note

// NotForHistory keeps a pgverdict.toml that is shared with check from seeming to hold in full.
var NotForHistory = define("not-for-history", info, "A budget, `strict` or a noise level was given to `trend`, where it has [no effect](history.md#rules)",
	"Budgets and strict are for pgverdict check, and a history shows its own noise.")
