//go:build unix

package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// inputKind is one kind of input. write fills a folder, at the usual size if scale is 1.
type inputKind struct {
	name string
	// args come before the folder.
	args  []string
	write func(w *inputWriter, scale int)
	// refused says that it is over a limit, and so has one size only.
	refused bool
}

func inputKinds() []inputKind {
	compare, report, trend := []string{"compare"}, []string{"report"}, []string{"trend"}
	return []inputKind{
		{name: "progress", args: compare, write: writeProgress},
		{name: "psql", args: compare, write: writeTimings},
		{name: "unechoed", args: compare, write: writeUnechoed},
		{name: "bare", args: compare, write: writeBare},
		{name: "literals", args: compare, write: literals(" balance \n---------\n    4711\n(1 row)\n\n")},
		{name: "terse", args: compare, write: literals("")},
		{name: "plans", args: compare, write: writePlans},
		{name: "summaries", args: compare, write: writeSummaries},
		{name: "files", args: compare, write: writeFiles},
		{name: "scripted", args: compare, write: writeScripted},
		{name: "pairs", args: compare, write: writePairs},
		{name: "series", args: report, write: writeSeries},
		{name: "watch", args: report, write: writeWatch},
		{name: "unknown", args: compare, write: writeUnknown},
		{name: "trend", args: trend, write: history("date", func(at time.Time) string { return at.Format(time.DateOnly) })},
		{name: "commits", args: trend, write: history("date,commit", func(at time.Time) string { return fmt.Sprintf("%s,c%07x", at.Format(time.DateOnly), 7919*at.YearDay()) })},
		{name: "stamps", args: trend, write: history("ts", func(at time.Time) string { return at.Format(time.DateTime) })},
		{name: "nights", args: trend, write: writeNights},
		{name: "cases", args: report, write: writeCases},
		{name: "sides", args: compare, write: writeSides},
		{name: "commas", args: report, refused: true, write: func(w *inputWriter, _ int) {
			w.file("a.csv", func(out io.Writer) { put(out, "%s\n", strings.Repeat(",", 16_000_000)) })
		}},
		{name: "members", args: report, refused: true, write: writeMembers},
		{name: "rows", args: report, refused: true, write: func(w *inputWriter, _ int) {
			w.file("a.csv", func(out io.Writer) {
				put(out, "variant,query,time_ms\n")
				for row := range 5_000_001 {
					put(out, "%s,q%d,%.2f\n", sides[row%2], row/2%100, w.near(50))
				}
			})
		}},
	}
}

var (
	sides = []string{"master", "patched"}
	began = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
)

// inputWriter keeps the first error, and counts the bytes as they are before any compression.
type inputWriter struct {
	folder string
	random *rand.Rand
	bytes  int
	err    error
	to     io.Writer
}

func (w *inputWriter) Write(p []byte) (int, error) {
	w.bytes += len(p)
	return w.to.Write(p)
}

func (w *inputWriter) file(name string, write func(io.Writer)) {
	path := filepath.Join(w.folder, name)
	w.err = errors.Join(w.err, os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.Create(path)
	if w.err = errors.Join(w.err, err); err != nil {
		return
	}
	buffer := bufio.NewWriter(file)
	if w.to = buffer; strings.HasSuffix(name, ".gz") {
		packed := gzip.NewWriter(buffer)
		w.to = packed
		write(w)
		err = packed.Close()
	} else {
		write(w)
	}
	w.err = errors.Join(w.err, err, buffer.Flush(), file.Close())
}

// put leaves errors to the flush of the file.
func put(out io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(out, format, args...) }

func (w *inputWriter) near(value float64) float64 { return value * (1 + 0.03*w.random.NormFloat64()) }

func (w *inputWriter) summary(out io.Writer, clients, seconds int) {
	tps := w.near(1000)
	put(out, "transaction type: <builtin: TPC-B (sort of)>\nscaling factor: 100\nquery mode: simple\nnumber of clients: %d\nnumber of threads: 1\n"+
		"maximum number of tries: 1\nduration: %d s\nnumber of transactions actually processed: %.0f\nnumber of failed transactions: 0 (0.000%%)\n"+
		"latency average = %.3f ms\ninitial connection time = %.3f ms\ntps = %f (without initial connection time)\n",
		clients, seconds, tps*float64(seconds), float64(clients)*1000/tps, w.near(12), tps)
}

const pgbenchBanner = "pgbench (18.1)\n"

// writeProgress has an hour of -P 1 a side.
func writeProgress(w *inputWriter, scale int) {
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			put(out, pgbenchBanner)
			for second := range 3600 * scale {
				put(out, "progress: %d.0 s, %.1f tps, lat %.3f ms stddev %.3f, 0 failed\n", second+1, w.near(1000), w.near(8), w.near(2))
			}
			w.summary(out, 8, 3600*scale)
		})
	}
}

// writeTimings has 10,000 echoed statements a side, each with its result.
func writeTimings(w *inputWriter, scale int) {
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			for i := range 10_000 * scale {
				put(out, "select count(*) from orders_%d where total > 100;\n count \n-------\n  4711\n(1 row)\n\nTime: %.3f ms\n", i%20, w.near(20))
			}
		})
	}
}

// writeUnechoed has as many without their statements, which three headers tell apart.
func writeUnechoed(w *inputWriter, scale int) {
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			for i := range 9999 * scale {
				put(out, " %s \n-------\n  4711\n(1 row)\n\nTime: %.3f ms\n", []string{"count", "total", "first"}[i%3], w.near(20))
			}
		})
	}
}

// literals has 10,000 echoed statements a side, each with its own constant, and so a case of its own.
func literals(result string) func(*inputWriter, int) {
	return func(w *inputWriter, scale int) {
		for _, side := range sides {
			w.file(side+".txt", func(out io.Writer) {
				for i := range 10_000 * scale {
					put(out, "select balance from accounts where id = %d;\n%sTime: %.3f ms\n", 100_000+37*i, result, w.near(0.3))
				}
			})
		}
	}
}

// writeBare has 10,000 timings a side, and nothing else.
func writeBare(w *inputWriter, scale int) {
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			for range 10_000 * scale {
				put(out, "Time: %.3f ms\n", w.near(20))
			}
		})
	}
}

// writePlans has 1,000 runs of EXPLAIN ANALYZE a side, of four nodes each.
func writePlans(w *inputWriter, scale int) {
	const width = 130
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			for range 1000 * scale {
				ms := w.near(20)
				put(out, "explain analyze select * from orders o join shops s using (shop_id) where o.id < 900;\n%*s%*s\n%s\n", width/2+5, "QUERY PLAN", width/2-5, "", strings.Repeat("-", width))
				put(out, " Hash Join  (cost=1.50..48.20 rows=899 width=140) (actual time=0.061..%.3f rows=899.00 loops=1)\n   Hash Cond: (o.shop_id = s.shop_id)\n   Buffers: shared hit=21\n", ms)
				put(out, "   ->  Index Scan using orders_pkey on orders o  (cost=0.42..41.10 rows=899 width=90) (actual time=0.012..%.3f rows=899.00 loops=1)\n", ms/2)
				put(out, "         Index Cond: (id < 900)\n         Buffers: shared hit=20\n")
				put(out, "   ->  Hash  (cost=1.05..1.05 rows=5 width=54) (actual time=0.020..%.3f rows=5.00 loops=1)\n         Buckets: 1024  Batches: 1  Memory Usage: 9kB\n", w.near(0.03))
				put(out, "         ->  Seq Scan on shops s  (cost=0.00..1.05 rows=5 width=54) (actual time=0.008..%.3f rows=5.00 loops=1)\n               Buffers: shared hit=1\n", w.near(0.01))
				put(out, " Planning Time: %.3f ms\n Execution Time: %.3f ms\n(12 rows)\n\nTime: %.3f ms\n", w.near(0.2), ms+0.1, ms+0.6)
			}
		})
	}
}

// writeSummaries has 1,000 runs a side, in one file.
func writeSummaries(w *inputWriter, scale int) {
	for _, side := range sides {
		w.file(side+".txt", func(out io.Writer) {
			for i := range 1000 * scale {
				put(out, pgbenchBanner)
				w.summary(out, 1+i%50, 60)
			}
		})
	}
}

// writeFiles has 500 runs a side, a file for each.
func writeFiles(w *inputWriter, scale int) {
	for _, side := range sides {
		for i := range 500 * scale {
			w.file(fmt.Sprintf("%s/c%d-run%d.txt", side, 1+i%50, 1+i/50), func(out io.Writer) { put(out, pgbenchBanner); w.summary(out, 1+i%50, 60) })
		}
	}
}

// writeScripted has the same runs in one folder, each between the lines of the script that made it.
func writeScripted(w *inputWriter, scale int) {
	for i := range 1000 * scale {
		clients, run := 1+i/2%50, 1+i/100
		w.file(fmt.Sprintf("pgbench_%s_%d_%d.log", sides[i%2], clients, run), func(out io.Writer) {
			put(out, "Run %d with %d clients\n%s\n%sstarting vacuum...end.\n", run, clients, began.Add(time.Duration(i)*61*time.Second).Format(time.UnixDate), pgbenchBanner)
			w.summary(out, clients, 60)
			put(out, "\nreal\t1m%.3fs\nuser\t0m%.3fs\nsys\t0m%.3fs\n", w.near(0.2), w.near(4), w.near(9))
		})
	}
}

const ioHeader = "ts,backend_type,object,context,reads,read_bytes,read_time,writes,write_bytes,write_time,writebacks,writeback_time," +
	"extends,extend_bytes,extend_time,hits,evictions,reuses,fsyncs,fsync_time,stats_reset\n"

// snapshot has the 80 rows of pg_stat_io, of which one in five is at work.
func (w *inputWriter) snapshot(out io.Writer, second int) {
	row := 0
	for _, backend := range []string{"client backend", "autovacuum launcher", "autovacuum worker", "background worker", "background writer", "checkpointer", "io worker", "standalone backend", "startup", "walsender"} {
		for _, place := range []string{"relation,normal", "relation,bulkread", "relation,bulkwrite", "relation,init", "relation,vacuum", "temp relation,normal", "wal,init", "wal,normal"} {
			count := 0
			if row++; row%5 == 1 {
				count = 1000*second + w.random.IntN(900)
			}
			put(out, "%s,%s,%s,%[4]d,%[5]d,%.3[6]f,%[4]d,%[5]d,%.3[6]f,0,0,0,0,0,%[4]d,0,0,,,2026-03-01 00:00:00+00\n",
				began.Add(time.Duration(second)*time.Second).Format("2006-01-02 15:04:05.000000-07"), backend, place, count, 8192*count, float64(count)/50)
		}
	}
}

// writePairs has 100 runs, each between two snapshots.
func writePairs(w *inputWriter, scale int) {
	for i := range 100 * scale {
		folder := fmt.Sprintf("%s/run%d/", sides[i%2], 1+i/2)
		w.file(folder+"pgbench.txt", func(out io.Writer) { put(out, pgbenchBanner); w.summary(out, 8, 60) })
		for j, side := range []string{"before", "after"} {
			w.file(folder+"pg_stat_io."+side+".csv", func(out io.Writer) { put(out, ioHeader); w.snapshot(out, 70*i+61*j) })
		}
	}
}

// writeWatch is writeSeries as psql's \watch prints it.
func writeWatch(w *inputWriter, scale int) {
	w.file("io.txt", func(out io.Writer) {
		for second := range 360 * scale {
			rows := bytes.NewBufferString(ioHeader)
			w.snapshot(rows, second)
			put(out, "%s (every 1s)\n\n", began.Add(time.Duration(second)*time.Second).Format(time.ANSIC))
			for i, row := range strings.Split(strings.TrimSpace(rows.String()), "\n") {
				cells := strings.Split(row, ",")[1:] // the title has the time
				line := fmt.Sprintf(" %-19s | %-13s | %-9s", cells[0], cells[1], cells[2])
				for _, cell := range cells[3:] {
					line += fmt.Sprintf(" | %14s", cell)
				}
				if put(out, "%s\n", line); i == 0 {
					put(out, "%s\n", strings.ReplaceAll(notBar.ReplaceAllString(line, "-"), "|", "+"))
				}
			}
			put(out, "(80 rows)\n\n")
		}
	})
}

var notBar = regexp.MustCompile(`[^|]`)

// writeSeries has six minutes of snapshots, one each second.
func writeSeries(w *inputWriter, scale int) {
	w.file("io.csv", func(out io.Writer) {
		for second := range 360 * scale {
			put(out, ioHeader)
			w.snapshot(out, second)
		}
	})
}

// writeUnknown has six runs, each beside 2 MB that no reader takes: sar's output, compressed, or a profile.
func writeUnknown(w *inputWriter, scale int) {
	for i := range 6 {
		folder := fmt.Sprintf("%s/run%d/", sides[i%2], 1+i/2)
		w.file(folder+"pgbench.txt", func(out io.Writer) { put(out, pgbenchBanner); w.summary(out, 8, 60) })
		w.file(folder+[]string{"sar.log.gz", "perf.txt"}[i/2%2], func(out io.Writer) {
			if i/2%2 == 0 {
				put(out, "Linux 6.1.0 (db) \t03/02/26 \t_x86_64_\t(32 CPU)\n\n10:00:00        CPU     %%user     %%nice   %%system   %%iowait    %%steal     %%idle\n")
			}
			for line := range 25_000 * scale {
				if i/2%2 == 0 {
					put(out, "%s %10d %9.2f %9.2f %9.2f %9.2f %9.2f %9.2f\n", began.Add(time.Duration(line/32)*time.Second).Format(time.TimeOnly), line%32, w.near(60), 0.0, w.near(10), w.near(5), 0.0, w.near(25))
				} else {
					put(out, "\t%16x heap_page_prune_opt+0x%x (/usr/lib/postgresql/18/bin/postgres)\n", w.random.Uint32(), w.random.IntN(4096))
				}
			}
		})
	}
}

// writeMembers has a run more than a call may have files, in a compressed tar.
func writeMembers(w *inputWriter, _ int) {
	w.file("runs.tar.gz", func(out io.Writer) {
		archive := tar.NewWriter(out)
		for i := range 200_001 {
			var run bytes.Buffer
			w.summary(&run, 8, 60)
			w.err = errors.Join(w.err, archive.WriteHeader(&tar.Header{Name: fmt.Sprintf("%s/run%d.txt", sides[i%2], 1+i/2), Size: int64(run.Len())}))
			put(archive, "%s", run.Bytes())
		}
		w.err = errors.Join(w.err, archive.Close())
	})
}
