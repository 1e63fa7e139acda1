package pgbench

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// matchLogs gives each log its summary, from the same folder or else the one above.
// It tries the surest evidence first: the name and the count of transactions
// together, the count, the order in time, the name, and last the throughput.
//
//	a.txt             number of transactions actually processed: 48210
//	b.txt             number of transactions actually processed: 51377
//	pgbench_log.7001  51377 lines, so it belongs to b.txt
func matchLogs(runs []*loggedRun, invocations []*invocation) {
	if len(runs) == 0 {
		return
	}
	summaries, kinds := map[string][]*invocation{}, map[*block.File]block.Kind{}
	for _, in := range invocations {
		if _, known := kinds[in.file]; !known {
			kinds[in.file] = in.file.Kind()
		}
		if in.block.Format == Format && kinds[in.file] == block.Results && (in.block.Run != nil || in.block.Samples.Len() == 1) {
			summaries[folderOf(in.file)] = append(summaries[folderOf(in.file)], in)
		}
	}
	for _, logs := range group.By(runs, func(r *loggedRun) string { return folderOf(r.files[0].File) }) {
		folder := folderOf(logs[0].files[0].File)
		near := summaries[folder]
		if len(near) == 0 {
			matchWhere(logs, summaries[path.Dir(folder)], countsAgree)
			continue
		}
		matchWhere(logs, near, namesAgree, countsAgree)
		matchWhere(logs, near, countsAgree)
		matchWhere(logs, near, countsAgree, throughputsAgree(0.002))
		matchInOrder(logs, near)
		matchWhere(logs, near, namesAgree)
		matchWhere(logs, near, couldBePart, throughputsAgree(0.05))
		// The one log and the one summary that are left, if no name sets them apart.
		matchWhere(logs, near, couldBePart, func(r *loggedRun, _ *invocation) bool { return r.files[0].LogPrefix == "pgbench_log" })
		for _, run := range logs {
			run.summaryInDoubt = run.summary == nil && slices.ContainsFunc(near, func(in *invocation) bool { return mayPair(run, in) && couldBePart(run, in) })
		}
	}
}

type evidence func(*loggedRun, *invocation) bool

// mayPair reports whether both are still unmatched, and not of different variants.
func mayPair(run *loggedRun, in *invocation) bool {
	if run.summary != nil || in.log != nil {
		return false
	}
	variant := run.files[0].Labels[label.Variant]
	return variant == "" || variant == in.file.Labels[label.Variant]
}

// matchWhere pairs a log and a summary if each is the other's only match.
func matchWhere(logs []*loggedRun, summaries []*invocation, all ...evidence) {
	only, suitors := map[*loggedRun]*invocation{}, map[*invocation]int{}
	for _, run := range logs {
		if run.summary != nil {
			continue
		}
		matches := group.Filter(summaries, func(in *invocation) bool {
			return !slices.ContainsFunc(all, func(holds evidence) bool { return !holds(run, in) }) && mayPair(run, in)
		})
		for _, in := range matches {
			suitors[in]++
		}
		if len(matches) == 1 {
			only[run] = matches[0]
		}
	}
	for run, in := range only {
		if suitors[in] == 1 {
			run.summary, in.log = in, run
		}
	}
}

// matchInOrder pairs the logs of a series of like runs, whose counts cannot tell
// them apart, as under -t: the log that began first goes with the first summary.
// It pairs all that are left or none.
func matchInOrder(logs []*loggedRun, summaries []*invocation) {
	logs = group.Filter(logs, func(r *loggedRun) bool { return r.summary == nil })
	summaries = group.Filter(summaries, func(in *invocation) bool { return in.log == nil })
	if len(logs) < 2 || len(logs) != len(summaries) {
		return
	}
	slices.SortStableFunc(logs, func(a, b *loggedRun) int { return cmp.Compare(a.Start, b.Start) })
	for i, in := range summaries {
		first := summaries[0]
		alike := in.file == first.file ||
			maps.Equal(in.file.Labels, first.file.Labels) && maps.Equal(in.block.Labels, first.block.Labels)
		partial := (logs[i].Aggregate || logs[i].Sampled()) && couldBePart(logs[i], in)
		if !alike || !mayPair(logs[i], in) || !countsAgree(logs[i], in) && !partial {
			return
		}
	}
	for i, in := range summaries {
		logs[i].summary, in.log = in, logs[i]
	}
}

// namesAgree holds if package paths took the log for a companion of the summary's file.
func namesAgree(run *loggedRun, in *invocation) bool { return run.files[0].Leader == in.file }

// processed is the summary's count of transactions, if it has one.
func (in *invocation) processed() (int64, bool) {
	if in.block.Run == nil || in.block.Run.Transactions == nil {
		return 0, false
	}
	return *in.block.Run.Transactions, true
}

// countsAgree allows for old versions, whose summaries count the skipped transactions as processed.
func countsAgree(run *loggedRun, in *invocation) bool {
	count, known := in.processed()
	return known && (count == run.Whole.Succeeded || count == run.Whole.Succeeded+run.Whole.Skipped)
}

func couldBePart(run *loggedRun, in *invocation) bool {
	count, known := in.processed()
	return known && run.Whole.Succeeded <= count
}

// throughputsAgree holds if the log's throughput is within a share of the summary's.
func throughputsAgree(share float64) evidence {
	return func(run *loggedRun, in *invocation) bool {
		tps, known := run.Throughput()
		at := in.placeOf(metric.TPS)
		return known && at >= 0 && math.Abs(tps-in.block.Samples.ValueAt(at)) <= share*in.block.Samples.ValueAt(at)
	}
}
