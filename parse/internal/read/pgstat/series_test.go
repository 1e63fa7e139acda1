package pgstat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// polled repeats a form for the seconds 1 to 3, which stand for each "#". "@" is the minute.
func polled(form string) (all string) {
	for _, second := range []string{"1", "2", "3"} {
		all += strings.NewReplacer("#", second, "@", "2026-03-25 10:00:").Replace(form)
	}
	return all
}

func TestPolledViews(t *testing.T) {
	const (
		reset     = "2026-03-01 08:00:00+00"
		header    = "wal_records,wal_fpi,wal_bytes,stats_reset\n"
		row       = "#00,#,#000," + reset + "\n"
		aligned   = " wal_records | wal_bytes\n-------------+-----------\n         #00 |      #000\n(1 row)\n\n"
		databases = "now,datname,xact_commit\n@0#+00,shop,#0\n@0#+00,mail,#\n"
		timed     = "01=100 02=200 03=300"
	)
	for _, c := range []struct{ name, input, want, notes string }{
		{"now() and a header each time", polled("now," + header + "@0#+00," + row), timed, ""},
		{"now() and one header", "now," + header + polled("@0#+00,"+row), timed, ""},
		{"a Unix time", polled("extract," + header + "177443280#.000000," + row), timed, ""},
		{"no header", polled("@0#+00|#00|#|#000|0|" + reset + "\n"), timed, ""},
		{"under watch", polled("Wed Mar 25 10:00:0# 2026 (every 1s)\n\n" + aligned), timed, ""},
		{"date above", polled("Wed Mar 25 10:00:0# UTC 2026\n" + aligned), timed, ""},
		{"date above CSV", polled("177443280#\n" + header + row), timed, ""},
		{"date above two views", polled("@0#\n" + aligned + "datname | xact_commit\n--------+------------\nshop    |          #0\n(1 row)\n\n"), timed + " 01=10 02=20 03=30", ""},
		{"date below", polled(aligned + "@0#\n"), "-=100 -=200 -=300", ""},
		{"several rows", polled(databases), "01=11 02=22 03=33", ""},
		{"stopped between two rows", polled(databases) + "now,datname,xact_commit\n2026-03-25 10:00:04+00,shop,40\n", "01=11 02=22 03=33", "truncated"},
		{"stopped within a row", polled(databases) + "2026-03-25 10:00:04+00,shop,40\n2026-03-25 10:00:04+00,ma", "01=11 02=22 03=33", "truncated truncated"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, err := text.Read("pg_stat_wal.txt", strings.NewReader(c.input))
			if err != nil {
				t.Fatal(err)
			}
			blocks, err := Read(doc)
			if err != nil {
				t.Fatal(err)
			}
			got := spellSeries(blocks)
			notes := make([]string, len(doc.Notes))
			for i, n := range doc.Notes {
				notes[i] = n.Code
			}
			if got != c.want || strings.Join(notes, " ") != c.notes {
				t.Errorf("got  %s %v\nwant %s [%s]", got, notes, c.want, c.notes)
			}
		})
	}
}

// spellSeries writes the second of each snapshot and its records or commits: "01=100". Records come first.
func spellSeries(blocks []block.Block) string {
	var words []string
	for _, column := range []string{"wal_records", "xact_commit"} {
		for _, b := range blocks {
			for _, s := range b.Snapshots {
				sum, second := 0.0, "-"
				for _, row := range s.Rows {
					sum += row.Values[column]
				}
				if !s.At.IsZero() {
					second = s.At.Format("05")
				}
				if sum > 0 {
					words = append(words, fmt.Sprint(second, "=", sum))
				}
			}
		}
	}
	return strings.Join(words, " ")
}
