package metric

import (
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// Columns that more than the descriptors speak of.
const (
	StatsReset = "stats_reset"
	StatsSince = "stats_since"
	Query      = "query"
	TopLevel   = "toplevel"
	Database   = "datname"
	Table      = "relname"
)

// The views. Every time in them is in milliseconds.
var (
	// StatIO lists only its keys and counters, since its reader knows its layouts.
	StatIO = alsoInTables(defineView(View{Name: "pg_stat_io", Sources: []string{"pg_stat_get_io", "pg_stat_get_backend_io"}},
		key(label.BackendType), key(label.Object), key(label.Context),
		count("reads"), size("read_bytes"), wait("read_time"), count("writes"), size("write_bytes"), wait("write_time"),
		count("writebacks"), wait("writeback_time"), count("extends"), size("extend_bytes"), wait("extend_time"),
		done("hits"), count("evictions"), count("reuses"), count("fsyncs"), wait("fsync_time")))

	StatWAL = alsoInTables(defineView(View{Name: "pg_stat_wal", Elsewhere: "pg_current_wal_lsn"},
		count("wal_records").since(14).told("writes", "WAL records"), count("wal_fpi").since(14).told("writes", "full-page images"),
		size("wal_bytes").since(14).told("writes", "WAL"), count("wal_buffers_full").since(14),
		count("wal_write").since(14).until(17), count("wal_sync").since(14).until(17).told("makes", "WAL syncs"),
		wait("wal_write_time").since(14).until(17), wait("wal_sync_time").since(14).until(17), level(StatsReset).since(14)))

	// WALPosition is the LSN, as the one counter of a view that is never reset.
	WALPosition = defineView(View{Name: "pg_current_wal_lsn"}, size("wal_bytes").as("lsn_bytes"))

	StatCheckpointer = defineView(View{Name: "pg_stat_checkpointer", Elsewhere: "pg_stat_bgwriter (checkpoints)"},
		done("num_timed").since(17), count("num_requested").since(17), done("num_done").since(18),
		done("restartpoints_timed").since(17), count("restartpoints_req").since(17), done("restartpoints_done").since(17),
		wait("write_time").since(17).as("checkpoint_write_time"), wait("sync_time").since(17).as("checkpoint_sync_time"),
		count("buffers_written").since(17).told("writes", "buffers in checkpoints"), count("slru_written").since(18), level(StatsReset).since(17))

	_ = defineView(View{Name: "pg_stat_bgwriter"},
		count("checkpoints_timed").until(16).as("num_timed"), count("checkpoints_req").until(16).as("num_requested"),
		wait("checkpoint_write_time").until(16), wait("checkpoint_sync_time").until(16), count("buffers_checkpoint").until(16).as("buffers_written"),
		count("buffers_clean").told("cleans", "buffers in the background"), count("maxwritten_clean"),
		count("buffers_backend").until(16).told("writes", "buffers from backends"), count("buffers_backend_fsync").until(16),
		count("buffers_alloc"), level(StatsReset))

	StatDatabase = defineView(View{Name: "pg_stat_database", Entries: true},
		id("datid"), key(Database), level("numbackends"), done("xact_commit"), count("xact_rollback").told("makes", "rollbacks"),
		count("blks_read").told("reads", "blocks"), done("blks_hit").told("hits", "buffers"), count("tup_returned").told("scans", "rows"), done("tup_fetched"),
		done("tup_inserted"), done("tup_updated"), done("tup_deleted"), count("conflicts"),
		count("temp_files"), size("temp_bytes").told("writes", "temporary data"), count("deadlocks").told("has", "deadlocks"),
		count("checksum_failures"), level("checksum_last_failure"), wait("blk_read_time"), wait("blk_write_time"),
		wait("session_time").since(14), wait("active_time").since(14), wait("idle_in_transaction_time").since(14), done("sessions").since(14),
		count("sessions_abandoned").since(14), count("sessions_fatal").since(14), count("sessions_killed").since(14),
		done("parallel_workers_to_launch").since(18), done("parallel_workers_launched").since(18).told("launches", "parallel workers"), level(StatsReset))

	StatTables = defineView(View{Name: "pg_stat_user_tables", Sources: []string{"pg_stat_all_tables"}, Entries: true},
		id("relid"), key("schemaname"), key(Table), count("seq_scan"), level("last_seq_scan").since(16),
		count("seq_tup_read").told("reads", "rows by sequential scan"), done("idx_scan").told("makes", "index scans"), level("last_idx_scan").since(16),
		done("idx_tup_fetch"), done("n_tup_ins"), done("n_tup_upd"), done("n_tup_del"), done("n_tup_hot_upd").told("makes", "HOT updates"),
		count("n_tup_newpage_upd").since(16), level("n_live_tup"), level("n_dead_tup"), level("n_mod_since_analyze"), level("n_ins_since_vacuum"),
		level("last_vacuum"), level("last_autovacuum"), level("last_analyze"), level("last_autoanalyze"),
		done("vacuum_count"), done("autovacuum_count"), done("analyze_count"), done("autoanalyze_count"), wait("total_vacuum_time").since(18),
		wait("total_autovacuum_time").since(18), wait("total_analyze_time").since(18), wait("total_autoanalyze_time").since(18))

	StatStatements = defineView(View{Name: "pg_stat_statements", Entries: true},
		id("userid"), id("dbid"), id(TopLevel).since(14), id("queryid"), key(Query),
		done("plans"), wait("total_plan_time"), level("min_plan_time"), level("max_plan_time"), level("mean_plan_time"), level("stddev_plan_time"),
		done("calls").told("makes", "calls"), wait("total_exec_time").told("takes", "time"),
		level("min_exec_time"), level("max_exec_time"), level("mean_exec_time"), level("stddev_exec_time"),
		wait("total_time").until(12).as("total_exec_time"),
		level("min_time").until(12), level("max_time").until(12), level("mean_time").until(12), level("stddev_time").until(12),
		done("rows"), count("shared_blks_hit"), count("shared_blks_read"), count("shared_blks_dirtied"), count("shared_blks_written"),
		count("local_blks_hit"), count("local_blks_read"), count("local_blks_dirtied"), count("local_blks_written"),
		count("temp_blks_read"), count("temp_blks_written"), wait("shared_blk_read_time").since(17), wait("shared_blk_write_time").since(17),
		wait("blk_read_time").until(16).as("shared_blk_read_time"), wait("blk_write_time").until(16).as("shared_blk_write_time"),
		wait("local_blk_read_time").since(17), wait("local_blk_write_time").since(17), wait("temp_blk_read_time").since(15), wait("temp_blk_write_time").since(15),
		count("wal_records").as("statement_wal_records"), count("wal_fpi").as("statement_wal_fpi"), size("wal_bytes").as("statement_wal_bytes"),
		count("wal_buffers_full").since(18).as("statement_wal_buffers_full"), count("jit_functions").since(15), wait("jit_generation_time").since(15),
		count("jit_inlining_count").since(15), wait("jit_inlining_time").since(15), count("jit_optimization_count").since(15), wait("jit_optimization_time").since(15),
		count("jit_emission_count").since(15), wait("jit_emission_time").since(15), count("jit_deform_count").since(17), wait("jit_deform_time").since(17),
		done("parallel_workers_to_launch").since(18).as("statement_workers_to_launch"), done("parallel_workers_launched").since(18).as("statement_workers_launched"),
		level(StatsSince).since(17), level("minmax_stats_since").since(17))

	StatStatementsInfo = defineView(View{Name: "pg_stat_statements_info"}, count("dealloc").since(14), level(StatsReset).since(14))
)

// IOTime is the sum of all times of pg_stat_io.
var IOTime = define(Metric{Name: "io_time", Unit: unit.Milliseconds, Quantity: Duration, Traits: Summed, View: StatIO})

// The counters that the analysis asks for by name.
var (
	WALBytes             = mustCount(StatWAL, "wal_bytes")
	RequestedCheckpoints = mustCount(StatCheckpointer, "num_requested")
	Deallocations        = mustCount(StatStatementsInfo, "dealloc")
	Calls                = mustCount(StatStatements, "calls")
	TotalExecTime        = mustCount(StatStatements, "total_exec_time")
	TotalPlanTime        = mustCount(StatStatements, "total_plan_time")
)

// The means of a statement. Each is a quotient of differences, never a difference of the view's own means.
var (
	MeanExecTime   = defineMean("mean_exec_time", TotalExecTime.Name, Calls.Name)
	MeanPlanTime   = defineMean("mean_plan_time", TotalPlanTime.Name, "plans")
	RowsPerCall    = defineMean("rows_per_call", "rows", Calls.Name)
	HitsPerCall    = defineMean("shared_blks_hit_per_call", "shared_blks_hit", Calls.Name)
	ReadsPerCall   = defineMean("shared_blks_read_per_call", "shared_blks_read", Calls.Name)
	SpilledPerCall = defineMean("temp_blks_written_per_call", "temp_blks_written", Calls.Name)
	WALPerCall     = defineMean("wal_bytes_per_call", "statement_wal_bytes", Calls.Name)
)

// StatementMeans lists the means of a statement.
func StatementMeans() []Metric {
	return []Metric{MeanExecTime, MeanPlanTime, RowsPerCall, HitsPerCall, ReadsPerCall, SpilledPerCall, WALPerCall}
}

func mustCount(v *View, column string) Metric {
	m, known := v.Counter(column)
	if !known {
		panic(v.Name + " has no counter " + column)
	}
	return m
}
