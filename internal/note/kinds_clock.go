package note

// Notes on setting files beside the runs by their times.
var (
	ZoneAssumed = define("zone-assumed", info, "A file's [offset from UTC](stalls.md#one-clock) was found by its overlap with the runs", "")
	ZoneUnknown = define("zone-unknown", warning, "A file's offset from UTC is not known, so it was not set beside the runs",
		"Give it with --tz, as in --tz Europe/Berlin or --tz +05:30.")
	OtherTime = define("other-time", warning, "A log, samples or snapshots cover none of the time of the runs beside them",
		"Check that it is of this experiment, and that the machines' clocks agree.")
	NoClock = define("no-clock", notable, "The runs have no time of day, so a log or samples could not be set beside them",
		"Run pgbench with -P 1 --progress-timestamp, or with -l.")
	OutsideRuns   = define("outside-runs", info, "Events of a server's log that fell into no run were left out", "Give the log alone to see them all.")
	SecondWitness = define("second-witness", info, "Two logs, samplers or monitors of one kind cover the same run, and only one was used",
		"To use the other, leave the first out.")
	PartialCover = define("partial-cover", warning, "Snapshots or samples [cover only part of a run](stalls.md#snapshots)",
		"Start sampling before the run, and stop after it.")
	ServerDown   = define("server-down", warning, "A run was aborted as the server crashed or was shut down", "")
	UnevenEvents = define("uneven-events", notable, "A checkpoint or a vacuum [fell into only some runs](stalls.md#many-runs)",
		"Run CHECKPOINT and VACUUM before each run, or make the runs long enough to hold several.")
)
