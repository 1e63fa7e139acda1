//go:build unix

package main

import (
	"io"
	"time"
)

const nights = 365

// nightly is a case's time. One case in ten steps up on the way.
func (w *inputWriter) nightly(day, query int) float64 {
	level := float64(10 + query%90)
	if query%10 == 0 && day > 200 {
		level *= 1.2
	}
	return w.near(level)
}

// history writes one table of 200 cases by 365 days, run a second apart. Its first columns tell when.
func history(columns string, cells func(at time.Time) string) func(*inputWriter, int) {
	return func(w *inputWriter, scale int) {
		w.file("nightly.csv", func(out io.Writer) {
			put(out, "%s,query,time_ms\n", columns)
			for day := range nights {
				for query := range 200 * scale {
					put(out, "%s,q%d,%.2f\n", cells(began.AddDate(0, 0, day).Add(time.Duration(query)*time.Second)), query, w.nightly(day, query))
				}
			}
		})
	}
}

// writeNights has the same runs in a file for each night, whose name alone has the date.
func writeNights(w *inputWriter, scale int) {
	for day := range nights {
		w.file(began.AddDate(0, 0, day).Format(time.DateOnly)+".csv", func(out io.Writer) { w.cases(out, day, 200*scale) })
	}
}

// writeCases has 10,000 cases of one run each.
func writeCases(w *inputWriter, scale int) {
	w.file("cases.csv", func(out io.Writer) { w.cases(out, 0, 10_000*scale) })
}

func (w *inputWriter) cases(out io.Writer, day, count int) {
	put(out, "query,time_ms\n")
	for query := range count {
		put(out, "q%d,%.2f\n", query, w.nightly(day, query))
	}
}

// writeSides has 8,000 cases of ten factors, each with one run of two variants side by side, as psql prints a summary.
func writeSides(w *inputWriter, scale int) {
	w.file("summary.txt", func(out io.Writer) {
		put(out, " machine | device | dataset | caching  | workers | work_mem | depth | combine | readahead | matches |   master   |  patched\n")
		put(out, "---------+--------+---------+----------+---------+----------+-------+---------+-----------+---------+------------+-----------\n")
		for row := range 8000 * scale {
			level := 40 + float64(row%977)
			put(out, " %-7s | %-6s | %-7s | %-8s | %7d | %8d | %5d | %7d | %9d | %7d | %10.3f | %10.3f\n",
				[]string{"small", "large"}[row%2], []string{"nvme", "sata"}[row/2%2], []string{"linear", "random"}[row/4%2], []string{"cached", "uncached"}[row/8%2],
				4*(row/16%2), 4096<<(row/32%2), 1<<(row/64%5), 8<<(row/320%5), 256<<(row/1600%5), 10*(1+row/8000), w.near(level), w.near(level))
		}
	})
}
