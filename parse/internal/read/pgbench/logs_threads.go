package pgbench

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/read/pgbench/txnlog"
)

var (
	logExtension = regexp.MustCompile(`(?i)(\.(gz|zst|zstd|xz|bz2|txt|log))+$`)
	logNumber    = regexp.MustCompile(`^(.+)\.(\d{1,10})$`)
)

// NameThreads waits for the logs to be read, and finds the files that are the
// threads of one process. It sets their LogPrefix and LogProcess.
//
//	pgbench_log.7001    process 7001
//	pgbench_log.7001.1  process 7001
//	pgbench_log.7044    process 7044
func (l *Logs) NameThreads(files []*block.File) {
	for _, file := range files {
		l.Await(file)
	}
	for _, folder := range group.By(l.logsAmong(files), func(f *logFile) string { return folderOf(f.File) }) {
		stems := map[string]bool{}
		for _, file := range folder {
			stems[logStem(file)] = true
		}
		name := func(f *logFile) string { return processName(logStem(f), f.log, stems) }
		var processes [][]*logFile
		for _, family := range group.By(folder, name) {
			processes = append(processes, splitIntoProcesses(family)...)
		}
		for _, threads := range joinRenamedThreads(processes) {
			nameProcess(threads, name(threads[0]))
		}
	}
}

func folderOf(f *block.File) string { return path.Dir(f.Source) }

func logStem(f *logFile) string { return stemOf(f.Source) }

func stemOf(source string) string { return logExtension.ReplaceAllString(path.Base(source), "") }

// processName takes the thread off PREFIX.PID.THREAD. A prefix may end in a number
// too, so the clients decide: thread k has none below k. "run.2" is a thread of
// "run" if its clients start at 4, but a process if they start at 0.
func processName(stem string, log *txnlog.Log, stems map[string]bool) string {
	const mostThreads = 256
	m := logNumber.FindStringSubmatch(stem)
	if m == nil {
		return stem
	}
	thread, _ := strconv.Atoi(m[2]) // too long a number is no thread either way
	switch {
	case thread == 0:
	case len(log.Clients) > 0 && thread <= int(log.Clients[0]):
		return m[1]
	case log.Aggregate && logNumber.MatchString(m[1]) && (stems[m[1]] || thread < mostThreads):
		return m[1]
	}
	return stem
}

// splitIntoProcesses parts files that are named like threads of one process, but cannot be.
func splitIntoProcesses(family []*logFile) [][]*logFile {
	var processes [][]*logFile
	for _, part := range group.By(family, keeperOf) {
		if i := slices.IndexFunc(processes, func(threads []*logFile) bool { return canBeOneProcess(threads, part) }); i >= 0 {
			processes[i] = append(processes[i], part...)
		} else {
			processes = append(processes, part)
		}
	}
	return processes
}

// keeperOf is equal for the files whose counts were added up while they were read.
func keeperOf(f *logFile) *txnlog.Log { return f.log.Keeper() }

func canBeOneProcess(threads, part []*logFile) bool {
	for _, file := range part {
		if slices.ContainsFunc(threads, func(other *logFile) bool {
			return !other.log.Alongside(file.log) || file.log.Aggregate && logStem(other) == logStem(file)
		}) {
			return false
		}
	}
	return true
}

// checkPooledThreads refuses labels that part threads whose counts were added up while they were read.
func checkPooledThreads(logs []*logFile) error {
	for _, pooled := range group.By(logs, keeperOf) {
		for _, file := range pooled {
			if file.Group != pooled[0].Group {
				return fmt.Errorf("%s: it is a thread of the same run as %s, so it cannot have other labels; to treat them as two runs, move one to another folder",
					file.Source, pooled[0].Source)
			}
		}
	}
	return nil
}

// findShortThread finds a file that ends long before the last of its run.
func findShortThread(threads []*logFile) *logFile {
	last := slices.MaxFunc(threads, func(a, b *logFile) int { return cmp.Compare(a.log.End, b.log.End) })
	if i := slices.IndexFunc(threads, func(f *logFile) bool { return f.log.EndsBefore(last.log) }); i >= 0 {
		return threads[i]
	}
	return nil
}

// joinRenamedThreads joins threads whose names do not show it. A file without
// client 0 cannot be a whole run, so it goes to the only run in its folder that it fits.
//
//	first.log   clients 0 to 3
//	second.log  clients 4 to 7, at the same time: one run with first.log
func joinRenamedThreads(processes [][]*logFile) [][]*logFile {
	var whole, parts [][]*logFile
	for _, threads := range processes {
		if slices.ContainsFunc(threads, func(f *logFile) bool { return len(f.log.Clients) == 0 || f.log.Clients[0] == 0 }) {
			whole = append(whole, threads)
		} else {
			parts = append(parts, threads)
		}
	}
	var orphans [][]*logFile
	for _, part := range parts {
		var homes []int
		for i, threads := range whole {
			if canBeOneProcess(threads, part) {
				homes = append(homes, i)
			}
		}
		if len(homes) == 1 {
			whole[homes[0]] = append(whole[homes[0]], part...)
		} else {
			orphans = append(orphans, part)
		}
	}
	return append(whole, orphans...)
}

func nameProcess(threads []*logFile, name string) {
	prefix, process := name, ""
	if m := logNumber.FindStringSubmatch(name); m != nil {
		prefix, process = m[1], m[2]
	} else if len(threads) == 1 {
		prefix = "" // its own name serves
	}
	for _, file := range threads {
		file.LogPrefix, file.LogProcess, file.first = prefix, process, threads[0]
	}
}
