package cli_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/internal/cli"
)

// writeSweep writes 4 variants of so many curves of 33 points, one run a point.
func writeSweep(tb testing.TB, curves int) string {
	tb.Helper()
	r := rand.New(rand.NewPCG(3, 5))
	var table strings.Builder
	table.WriteString("version,dataset,scan,depth,rows,time_ms\n")
	for curve := range curves {
		for v, version := range []string{"master", "v1", "v2", "v3"} {
			for point := 1; point <= 33; point++ {
				ms := float64(point*point) * (1 + 0.1*float64(v*(curve%3-1)) + 0.02*r.NormFloat64())
				fmt.Fprintf(&table, "%s,set%d,%s,%d,%d,%.3f\n", version, curve/30, []string{"seq", "index", "bitmap"}[curve%3], curve/3%10, point*point*10, ms)
			}
		}
	}
	path := filepath.Join(tb.TempDir(), "sweep.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o666); err != nil {
		tb.Fatal(err)
	}
	return path
}

// BenchmarkSweep reports what ten times the rows cost, text and page included.
func BenchmarkSweep(b *testing.B) {
	paths := []string{writeSweep(b, 270), writeSweep(b, 2700)}
	var took [2]time.Duration
	for b.Loop() {
		for i, path := range paths {
			start := time.Now()
			if status := cli.Run([]string{"compare", path, "--x", "rows", "-o", path + ".html"}, nil, io.Discard, os.Stderr); status != 0 {
				b.Fatalf("exit status %d", status)
			}
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(took[0].Seconds()/float64(b.N), "s/35640rows")
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "x/10xrows")
}
