package assemble

import (
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/pgverdict/pgverdict/internal/group"
)

var (
	logExtension = regexp.MustCompile(`(?i)(\.(gz|zst|zstd|xz|bz2|txt|log))+$`)
	logNumber    = regexp.MustCompile(`^(.+)\.(\d{1,10})$`)
)

// nameLogs finds the files that are the threads of one process, and gives them one prefix and process.
func nameLogs(files []*File) {
	logs := group.Filter(files, func(f *File) bool { return f.log != nil })
	for _, file := range logs {
		file.awaitLog()
	}
	for _, folder := range group.By(logs, folderOf) {
		stems := map[string]bool{}
		for _, file := range folder {
			stems[logStem(file)] = true
		}
		var processes [][]*File
		for _, family := range group.By(folder, func(f *File) string { return processName(f, stems) }) {
			processes = append(processes, splitFamily(family)...)
		}
		for _, threads := range adoptRenamed(processes) {
			nameProcess(threads, processName(threads[0], stems))
		}
	}
}

func folderOf(f *File) string { return path.Dir(f.Source) }

func logStem(f *File) string { return logExtension.ReplaceAllString(path.Base(f.Source), "") }

// processName takes the thread off PREFIX.PID.THREAD. A prefix may end in a
// number too, so the clients decide: thread k has none below k.
func processName(f *File, stems map[string]bool) string {
	const mostThreads = 256
	stem := logStem(f)
	m := logNumber.FindStringSubmatch(stem)
	if m == nil {
		return stem
	}
	thread, _ := strconv.Atoi(m[2]) // too long a number is no thread either way
	switch {
	case thread == 0:
	case len(f.log.Clients) > 0 && thread <= int(f.log.Clients[0]):
		return m[1]
	case f.log.Aggregate && logNumber.MatchString(m[1]) && (stems[m[1]] || thread < mostThreads):
		return m[1]
	}
	return stem
}

// splitFamily parts files that are named like threads, but cannot be.
func splitFamily(family []*File) [][]*File {
	var processes [][]*File
	for _, file := range family {
		if i := slices.IndexFunc(processes, func(threads []*File) bool { return fits(threads, file) }); i >= 0 {
			processes[i] = append(processes[i], file)
		} else {
			processes = append(processes, []*File{file})
		}
	}
	return processes
}

func fits(threads []*File, file *File) bool {
	return !slices.ContainsFunc(threads, func(other *File) bool {
		return !other.log.Alongside(file.log.Log) || file.log.Aggregate && logStem(other) == logStem(file)
	})
}

// adoptRenamed joins files without client 0, which cannot be a whole run, to
// the only run in their folder that they fit.
func adoptRenamed(processes [][]*File) [][]*File {
	var whole, parts [][]*File
	for _, threads := range processes {
		if slices.ContainsFunc(threads, func(f *File) bool { return len(f.log.Clients) == 0 || f.log.Clients[0] == 0 }) {
			whole = append(whole, threads)
		} else {
			parts = append(parts, threads)
		}
	}
	var orphans [][]*File
	for _, part := range parts {
		var homes []int
		for i, threads := range whole {
			if !slices.ContainsFunc(part, func(f *File) bool { return !fits(threads, f) }) {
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

func nameProcess(threads []*File, name string) {
	prefix, process := name, ""
	if m := logNumber.FindStringSubmatch(name); m != nil {
		prefix, process = m[1], m[2]
	} else if len(threads) == 1 {
		prefix = "" // its own name serves
	}
	for _, file := range threads {
		file.LogPrefix, file.LogProcess, file.log.first = prefix, process, threads[0]
	}
}
