package note

// Server logs. None stops the gate, since a log only accompanies the runs.
var (
	LogDamaged = define("log-damaged", warning, "Entries of [a server's log](server-logs.md#damage) could not be read, so counts may be too low", "")
	LogCut     = define("log-cut", info, "A server's log ends within a line, or has entries of over 1 MiB", "")
	LogMingled = define("log-mingled", info, "A server's log has lines of other programs", "")
	LogUndated = define("log-undated", warning, "Some entries of a server's log have no date, so they cannot be shared out among runs", "Keep %m in log_line_prefix.")
	LogOverlap = define("log-overlap", warning, "Two server logs cover the same time, and both are counted",
		"If they are of different servers, give each a folder of its own.")
	LogRepeated = define("log-repeated", info, "A server's log repeats entries of another, and they are counted once", "")
	LogFolded   = define("log-folded", info, "A server's log has more events, statements or plans than [are kept](server-logs.md#limits) one by one", "")
	SlowOnly    = define("slow-only", notable, "A server's log seems to have only the slow executions of its statements",
		"For all of them, set log_min_duration_statement = 0, or read pg_stat_statements.")
	LogUntimed     = define("log-untimed", info, "A server's log has statements, but not how long they took", "Set log_min_duration_statement.")
	LooseDurations = define("loose-durations", warning, "Durations in a server's log cannot surely be given to [an execution](server-logs.md#what-counts-as-an-execution)", "")
)
