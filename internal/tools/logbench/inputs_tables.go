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
