package note

// catalogue is filled while the package is initialised, and never changes afterwards.
var catalogue []*Kind

// define takes the meaning as the manual gives it. The advice is empty where it depends on the case.
func define(code string, traits trait, meaning, advice string) *Kind {
	k := &Kind{code: code, traits: traits, meaning: meaning, advice: advice}
	catalogue = append(catalogue, k)
	return k
}

// Something was left out.
var (
	AbortedRun = define("aborted-run", warning|stopsGate, "A run did not finish. It is shown, but not counted",
		"Look for the cause in pgbench's standard error, and repeat the run.")
	FailedStatement = define("failed-statement", warning|stopsGate, "A statement failed. Its time is shown, but not counted",
		"Correct the statement and measure it again.")
	FailedCommand = define("failed-command", warning|stopsGate, "A command that hyperfine timed failed. Its time is shown, but not counted",
		"Run it with --show-output to see why, and measure it again without --ignore-failure.")
	NothingSucceeded = define("nothing-succeeded", warning|stopsGate, "Every transaction of a run failed or was skipped",
		"Look for the cause, which pgbench prints under --verbose-errors, and repeat the run.")
	FailedTransactions = define("failed-transactions", warning, "Over 1% of the transactions [failed](inputs.md#failures)",
		"If they are conflicts, pgbench can retry them (--max-tries), and more data makes them rarer.")
	SkippedTransactions = define("skipped-transactions", warning, "Over 1% of the transactions were [skipped](inputs.md#failures)",
		"The server did not keep up with -R. Lower the rate, or add clients.")
	LooseErrors = define("loose-errors", warning|stopsGate, "Errors were saved apart, and it is not clear which run they spoil",
		"Save errors in the same file as the output (2>&1).")
	SilentStatement = define("silent-statement", warning, "A timing has no result before it, so its statement may have failed unseen",
		"Capture standard error too (2>&1), so that failures can be told.")
	Truncated     = define("truncated", warning|stopsGate, "A file, a table or a script's timings end early", "Save the whole output again.")
	BadLines      = define("bad-lines", warning|stopsGate, "Lines that look like measurements were not used", "")
	MissingValues = define("missing-values", warning|stopsGate, "Cells or lines hold a word, such as timeout, in place of a result", "")
	EmptyValues   = define("empty-values", warning|stopsGate, "Cells of a measured column are empty",
		"If those runs failed, the rest may look better than they are.")
	CurveGaps  = define("curve-gaps", warning|stopsGate, "Points of a curve have no usable result on one side", "")
	MissingRun = define("missing-run", warning|stopsGate, "A file that is named like the runs beside it holds no result",
		"Look into the file, and remove it once you know why.")
	Unreadable = define("unreadable", warning|stopsGate, "A file or a folder that may hold results could not be opened",
		"Allow it to be read, or move it away.")
	SkippedFile = define("skipped-file", info, "A file was not used", "")
	UnreadFile  = define("skipped-file", warning, "A file was not used, though some of it looks like results", "")
	SetAside    = define("set-aside", notable, "Warm-up, loading, or a copy of other runs lies beside the measured runs, and is not counted",
		"To have it counted, give it as an input by itself.")
	TableUnread   = define("table-unread", warning, "A table was not used, and flags could tell how to read it", "")
	EmptyTable    = define("empty-table", info, "A table has no rows", "")
	UnusedColumns = define("unused-columns", info, "Columns of a statistics view were not understood",
		"Select the view's own columns, unformatted, to have them counted.")
	SummaryRows = define("summary-rows", info, "Rows of totals or averages were passed over", "")
	OtherWriter = define("other-writer", notable, "The lines of another container or job were passed over",
		"If they hold a table of results, save that log in a file of its own.")
	OtherTest       = define("other-test", notable, "A sysbench test of CPU, memory or files was passed over", "")
	NotLatency      = define("not-latency", info, "A tracer's map of something else was passed over", "")
	NegativeLatency = define("negative-latency", warning, "A bucket below zero was passed over",
		"Check that the script pairs each start with its own end.")
	ImpossibleBucket = define("impossible-bucket", warning, "[A histogram](io.md#histograms) has events of a day or more",
		"Check the unit, and that each start is paired with its own end on one clock.")
	ZeroLatency = define("zero-latency", info, "A latency that was printed as 0 was passed over", "")
	HalfPair    = define("half-pair", warning, "A snapshot lacks its partner", "Look for the other snapshot, or repeat the run.")
	Unmatched   = define("unmatched", warning, "Only one of two variants has a case",
		"pgverdict inspect shows the labels that each file was given; --merge LABEL drops one that should not tell cases apart.")
	NoVariant = define("no-variant", warning, "A result belongs to no variant",
		"Move the file into a variant's folder, or say how files are named with --pattern.")
	StrayFile = define("stray-file", warning|stopsGate, "A file of results is not named like those of any variant, and was not used",
		"Rename or remove it, or say how files are named with --pattern.")
	SameRows = define("same-rows", warning, "A table has the rows of another in a different order, and both count",
		"If one is only sorted anew, leave it out.")
	Unpaired = define("unpaired", notable|ofPairing, "A block of [a post](posts.md) is compared with nothing", pickBlocks)
	NoRatio  = define("no-ratio", warning, "Values of zero or less, or no usable run, leave nothing to judge", "")
	NoDate   = define("no-date", warning, "A run has no place in a [history](history.md)", "")
)

const pickBlocks = "To choose what is compared, give two blocks as FILE#N; pgverdict inspect shows the numbers."

// The evidence is weaker than it looks.
var (
	SingleRun = define("single-run", warning, "A side has one run",
		"Make at least 3 runs a side, interleaved, or state the usual variation with --noise. If files that are repeats "+
			"were kept apart, give their folders, or say how they are named with --pattern.")
	AssumedNoise = define("single-run", info, "A side has one run, and `--noise` stands in for the others", "")
	TwoRuns      = define("two-runs", warning, "A side has two runs", "Make at least 3 runs a side, better 5.")
	FewRuns      = define("few-runs", warning, "A gated comparison has under five runs a side",
		"Give a gate at least 5 runs a side, and fix the number in advance.")
	FewNights = define("few-nights", warning, "[`--history`](ci.md#against-a-history) has under ten nights since the level last changed",
		"This ends as nights are added.")
	NightsLeftOut   = define("nights-left-out", notable, "Some nights of `--history` are no part of the baseline", "")
	HistoryWarnings = define("history-warnings", info, "Reading `--history` raised warnings, which do not stop the gate",
		"pgverdict trend lists them.")
	FewEvents = define("few-events", info, "Fewer than ten events lie beyond a percentile",
		"Collect for longer: p99 needs about 1,000 events, and p99.9 about 10,000.")
	ShortCurves  = define("short-curves", info, "A [curve](sweeps.md) has too few points to be judged whole", "")
	ShortHistory = define("short-history", warning, "A history has too few points to find a change in",
		"Keep collecting, or set two builds against each other with pgverdict compare.")
	NotForHistory = define("not-for-history", info, "A budget, `strict` or a noise level was given to `trend`, where it has [no effect](history.md#rules)",
		"Budgets and strict are for pgverdict check, and a history shows its own noise.")
	HistoryEnded = define("history-ended", warning, "A history ends while others go on",
		"See whether the benchmark still runs, or has been renamed.")
	Outlier = define("outlier", warning, "A run lies [far from the others](method.md#checks-on-the-runs)",
		"Look for a checkpoint, autovacuum or another process at that time. Keep such runs in: picking runs by hand makes intervals too narrow.")
	SlowFirstRun = define("slow-first-run", warning, "The first run is clearly the worst",
		"Warm up before the first run, or make every run a cold one.")
	Drift = define("drift", warning, "The runs rise or fall steadily",
		"Interleave the variants (A B B A ...), and look for bloat, warming caches or heat.")
	NotInterleaved = define("not-interleaved", warning, "By the clock, one side ran wholly before the other",
		"Run the variants in turns (A B B A ...).")
	FixedOrder = define("fixed-order", warning, "One side went first in nearly every round, while the machine drifted",
		"Change the order from round to round (A B B A ...).")
	MaybeInterleaved = define("maybe-interleaved", info, "[Pairing the runs](method.md#interleaved-runs) by position would settle a result",
		"Give it only if that is how they were made.")
	RoundsUnknown = define("rounds-unknown", warning, "`--interleaved` was given, but the sides have different numbers of runs",
		"Remove the runs of the rounds that are not whole, or save each run's time.")
	MixedRuns = define("mixed-runs", warning, "What was taken for repeats may be of different things",
		"If they are different cases, tell them apart: with psql -e, a key=value line above each, or --pattern.")
	MixedStatements = define("mixed-statements", warning|stopsGate, "Timings that cannot be told apart span more than 10x",
		"Run psql with -e so that each statement is echoed, or keep one statement a file.")
	Trimmed = define("trimmed", info, "The test set the highest and lowest runs aside",
		"If slow runs occur on one side only, they may be the effect that you are looking for.")
	DuplicateFile = define("duplicate-file", warning, "Two runs are the same to the last digit", "Remove one of them if it is a copy.")
	FilteredRuns  = define("filtered-runs", warning|ofWholeText, "A post admits to picking runs",
		"Ask for all the runs: keeping the middle 5 of 15 makes about a third of unchanged results look changed.")
	StatedFigure = define("stated-figure", warning, "A post's own average, ratio or percentage disagrees with its numbers",
		"The report uses the numbers, not the stated figure. Ask the author which is right.")
	SettingsDiffer   = define("settings-differ", notable, "The variants differ in a setting", "Check that this is what the experiment meant to change.")
	LoadDiffers      = define("settings-differ", warning, "The variants differ in their load. `check` exits 3 unless `--by` names it", "")
	StatementsDiffer = define("statements-differ", warning, "The files of one case hold another statement on each side",
		"That is right for a query that was rewritten. If they are different queries, give their files different names.")
	SettingsPartial = define("settings-partial", info, "One side has far fewer settings saved", "Save the same dump of settings beside each variant.")
	SettingsVary    = define("settings-vary", warning, "Repeats differ in a setting",
		"If that matters to the result, put it in the names of the files or folders, as in work_mem=64MB/.")
	RatesVary = define("rates-vary", warning|stopsGate, "Repeats ran under different [rate limits](inputs.md#rate-limits)",
		"Tell them apart in the names of the files or folders, as in rate=500/, or with such a line above each run.")
	StoredBaseline = define("stored-baseline", warning, "The baseline was [stored](json.md) apart from the candidate",
		"Store every night's result, and use check --history, which allows for the spread between nights. Or run both builds in turns.")
	StoredOptions = define("stored-options", warning, "A flag cannot act on a stored result", "Store and compare with the same flags.")
	StoredHistory = define("stored-history", warning, "A whole stored history is one side",
		"Compare with one point's result, or follow the history with pgverdict trend.")
	ConnectionTime = define("connection-time", warning, "An old pgbench spent much of the run connecting, as under `-C`",
		`If the cost of connecting is what you measure, keep only the "including" lines.`)
	ConnectionIncluded = define("connection-time", info, "Only the tps that includes connecting is given",
		`Take the same line from every run; the "excluding" one is the one to compare with version 14 and later.`)
	Reconnects = define("reconnects", warning, "sysbench connected again during a run",
		"Unless --reconnect asked for that, look in the server's log for a crash or a failover.")
	UnusedRule = define("unused-rule", warning, "A rule in `pgverdict.toml` matches nothing",
		"Correct or remove it; the metrics and labels are in the report, and in full in its JSON.")
)

// How something was read.
var (
	GroupingDoubt = define("grouping-doubt", warning|stopsGate|doubtsReading, "The files could be [grouped](grouping.md#doubts) in another way, which would change the answer", "")
	UnreadFigures = define("unread-figures", warning|stopsGate|doubtsReading, "Figures of [pasted text](posts.md#the-ledger) were not read, or some go against the reading, as of [a decimal mark](posts.md#saved-files)",
		`Remove them if they are no results. Otherwise give each a cell of its own, or a line such as "name: 12 ms".`)
	ColumnRoles = define("column-roles", notable, "What the columns of [a result table](tables.md) were taken for",
		"Rows that agree in all factors count as repeats. --value and --factors change the roles.")
	SimilarLabels    = define("similar-labels", warning, "Two values of a factor may be one, typed in two ways", "If they mean the same, spell them in one way.")
	DirectionUnknown = define("direction-unknown", warning, "A column's name does not tell whether more is better", "")
	NegativeValues   = define("negative-values", warning, "A duration or a throughput is below zero",
		"If such a number marks a timeout, name it with --missing, as in --missing -1.")
	DecimalAssumed    = define("decimal-assumed", notable, "A point that may group thousands was read as a decimal point", "If it marks thousands, pass --decimal comma.")
	UnitAssumed       = define("unit-assumed", notable, "A column of durations without a unit was read as milliseconds", "")
	BucketUnitAssumed = define("unit-assumed", warning, "Buckets without a unit were read as microseconds", "")
	UnknownUnit       = define("unknown-unit", warning, "Nothing says what some figures measure, or the text goes against their unit",
		"Say what they are, as in --value time:ms or --value tps.")
	RunsAssumed      = define("runs-assumed", notable, "The figures in a row, or rows with different remarks, were read as repeats", "")
	VariantAssumed   = define("variant-assumed", notable, "A block whose heading names no variant was compared all the same", pickBlocks)
	SnapshotsAssumed = define("snapshots-assumed", warning, "Rows that come again were read as a later snapshot", "")
	NullWord         = define("null-word", info, "A word was taken for NULL", "")
	NoLineEnd        = define("no-line-end", info, "A last row without a line end was taken as complete",
		"If the file was cut short, check the row's last number.")
	RowsSummed      = define("rows-summed", info, "Rows with one key were added up", "")
	IntervalsSummed = define("intervals-summed", info, "The intervals of biolatency were added up", "")
	PrintoutsSummed = define("intervals-summed", warning, "The printouts of bpftrace were added up, though they may be running totals",
		"That is right if the script calls clear() after print(). If not, keep only the last printout.")
	BucketOverlap = define("bucket-overlap", notable, "[A histogram's](io.md#histograms) labels were repaired", "")
	OpenBucket    = define("open-bucket", info, "A histogram's last bucket was taken to have no end", "")
	EdgesDiffer   = define("edges-differ", info, "Histograms that are compared have different buckets", "")
	EdgesLost     = define("edges-differ", warning, "Histograms that `--merge` pools share few edges", "")
	StatsReset    = define("stats-reset", warning, "The statistics were reset between [snapshots](io.md#snapshots)",
		"Take both snapshots with no reset or crash between them, and check that they are in order.")
	MaybeReset = define("maybe-reset", warning, "A reset is called between snapshots that lack `stats_reset`",
		"Select stats_reset too, or save each run in a file of its own.")
	SinceReset = define("since-reset", warning, "A run has one snapshot, which counts from the last reset",
		"Save a snapshot before the run as well, as in run1.before.csv and run1.after.csv.")
	RunningTotals = define("running-totals", info, "Single snapshots of one server were ordered and subtracted",
		"To measure each run by itself, save a snapshot before it and one after it, as in run1.before.csv and run1.after.csv.")
	WideSnapshots   = define("wide-snapshots", warning, "A warm-up lies between the snapshots of a run", "Take the first snapshot after the warm-up.")
	UnevenSnapshots = define("uneven-snapshots", warning, "One snapshot has rows that the other lacks",
		"Take both snapshots with the same query, without a filter on the counts.")
	IOVersions = define("io-versions", warning, "Snapshots of PostgreSQL 18 stand beside earlier ones",
		"Do not take a fall in read_time for faster reads: in 18 it is only the time spent waiting.")
	LogDiffers   = define("log-differs", warning|stopsGate, "A [log](logs.md) is not the whole of its run", "")
	UnmatchedLog = define("unmatched-log", warning, "It cannot be told which summary a log belongs to",
		"Give each run a folder, or name its log after its summary with --log-prefix.")
	SampledLog    = define("sampled-log", info, "A log holds a sample of the transactions", "")
	AggregateLog  = define("aggregate-log", info, "A log holds intervals, and so no percentiles", "For percentiles, log without --aggregate-interval.")
	ColumnGuessed = define("column-guessed", notable, "A log's seventh column was taken for lag or for retries", "")
	WildTimestamp = define("wild-timestamp", warning, "A line's time is far from those around it",
		"Check the clock of the machine that ran pgbench.")
	Untimed = define("instant-transactions", info, "pgbench [did not time](logs.md#untimed-transactions) 1% or more of the transactions",
		`It reads the clock again only after waiting, and these replies were there at once, as when the server took its CPU. `+
			`End each script with a line such as "\set done 1", which makes it read the clock.`)
	ManyUntimed = define("instant-transactions", warning, "So many were not timed that the true median may be over 10% higher", Untimed.advice)
	JoinedLogs  = define("joined-logs", info, "One file holds the logs of [several runs or threads](logs.md#joined-logs)",
		"If the runs are not repeats, give each a file of its own, or pick one as FILE#N.")
	StartSkipped   = define("start-skipped", notable, "`--skip`, or a checkpoint report of sysbench, left out the start of a run", "")
	SkipNotApplied = define("skip-not-applied", warning, "`--skip` found no log or progress lines to act on", "")
	PointOrder     = define("point-order", info, "How the points of a history were ordered, where their names show no order",
		"If the newest does not come last, sort the rows or add a column of dates such as 2026-03-02.")
	DatesUnread = define("point-order", warning, "Points were taken as they stand, since their dates cannot be read", PointOrder.advice)
)

// Findings.
var (
	Stall         = define("stall", warning, "[Throughput](logs.md) all but stopped", "")
	WarmUp        = define("warm-up", notable, "Throughput took time to rise", "")
	TimingOff     = define("timing-off", warning, "[I/O](io.md#pg_stat_io) was counted, but not timed", "")
	BackendWrites = define("backend-writes", info, "Client backends wrote many buffers themselves",
		"Raise shared_buffers, or let the background writer do more (bgwriter_lru_maxpages, bgwriter_delay).")
	BackendFsyncs = define("backend-fsyncs", warning, "Client backends synced relations themselves",
		"Turn on log_checkpoints and look at the sync times; the storage may not keep up with checkpoints.")
	HeavyEviction = define("heavy-eviction", info, "Many buffer lookups pushed another page out",
		"The working set does not fit in shared_buffers; raise it, unless the test means to measure reads.")
	NothingCounted = define("nothing-counted", warning, "No counter moved between [two snapshots](io.md#snapshots)",
		"If the session that did the work took the later snapshot, call that function just before it, outside a transaction.")
	BottleneckMoved = define("bottleneck-moved", notable, "I/O time fell by far more than run time did",
		"Take a CPU profile of the run; checksums and the first touch of shared buffers are common causes.")
)
