// Package plans has what readers and the analysis must agree on about a measure.Plan.
package plans

// The keys of a node's Values. Times are in milliseconds, and sizes in bytes.
const (
	// Cost is the estimated total cost, and PlanRows the estimated rows of one loop.
	Cost     = "cost"
	PlanRows = "plan_rows"
	// Loops is set wherever the plan was run, and is 0 for a node that never was.
	Loops = "loops"
	// Rows, RowsRemoved and Time are the means of one loop. Time includes the nodes below.
	// A node that never ran has none of them, and RowsRemoved, the sum of all its filters, is absent where it is 0.
	Rows        = "rows"
	RowsRemoved = "rows_removed"
	Time        = "time"

	// Blocks are totals over all loops and workers, and include the nodes below.
	// A plan that has buffers at all has each of these on every node, if only as 0.
	SharedHit     = "shared_hit"
	SharedRead    = "shared_read"
	SharedDirtied = "shared_dirtied"
	SharedWritten = "shared_written"
	LocalHit      = "local_hit"
	LocalRead     = "local_read"
	TempRead      = "temp_read"
	TempWritten   = "temp_written"

	// Disk is what a sort, an aggregate or a stored result says it put on disk, summed over its
	// workers. Memory is the most that any of them used. Both are absent where they are 0.
	Disk   = "disk"
	Memory = "memory"
	// Batches is that of a hash or a hashed aggregate, the most of any worker. Above 1, it went to disk.
	Batches = "batches"

	WorkersPlanned  = "workers_planned"
	WorkersLaunched = "workers_launched"
	HeapFetches     = "heap_fetches"
	// ExactBlocks and LossyBlocks are those of a bitmap scan, summed over its workers. Both are absent where they are 0.
	ExactBlocks = "exact_blocks"
	LossyBlocks = "lossy_blocks"
)

// The keys of a plan's own Values.
const (
	PlanningTime  = "planning_time"
	ExecutionTime = "execution_time"
	TriggerTime   = "trigger_time"
	JITFunctions  = "jit_functions"
	JITTime       = "jit_time"
)

// SortMethod is the key of a node's Details that says how it sorted, as in "external merge".
const SortMethod = "Sort Method"

// MaxDepth is the deepest nesting of nodes that is read.
const MaxDepth = 500
