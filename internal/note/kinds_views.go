package note

// Notes on statistics views.
var (
	ViewAssumed = define("view-assumed", notable, "A table was taken for [a statistics view](views.md#a-view-or-a-table-of-results) by its columns alone",
		"If it is a table of results, name its column with --value.")
	TotalFromMean = define("total-from-mean", info, "A statement's total time was worked out from its mean and its calls",
		"Select total_exec_time too, above all if the mean is rounded.")
	RoundedMeans = define("rounded-means", warning, "A statement's time was left out, since it is the difference of two rounded means",
		"Select total_exec_time.")
	TextsWithheld = define("texts-withheld", warning, "pg_stat_statements shows no text for some statements",
		"Dump it as a role that has pg_read_all_stats.")
	LonePosition = define("lone-position", warning, "A WAL position has no [earlier one](views.md#wal-positions) to be subtracted from it",
		"Save pg_current_wal_lsn() before and after each run, on one server.")
	RequestedCheckpoint = define("requested-checkpoint", warning, "A checkpoint that was not timed [fell into a run](views.md#what-fell-into-a-run)",
		"Run CHECKPOINT before the first snapshot, and raise max_wal_size if the load itself forced it.")
	EntriesEvicted = define("entries-evicted", warning, "pg_stat_statements [evicted entries](views.md#what-fell-into-a-run) during a run",
		"Raise pg_stat_statements.max.")
	EntriesVanished = define("entries-vanished", warning, "Statements, tables or databases of one snapshot are [missing from the next](views.md#what-fell-into-a-run)",
		"Dump the whole view, without LIMIT; for statements, raise pg_stat_statements.max.")
)
