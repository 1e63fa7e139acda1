package histogram

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

const recordings = readertest.Testdata + "histogram"

func recorded(t testing.TB, name string) string {
	t.Helper()
	return readertest.Recording(t, "histogram/"+name)
}

func read(input string) (snapshots []block.Snapshot, codes string, err error) {
	return readertest.Snapshots(input, Read, ReadTrace)
}

// spell writes each bucket as low-high:count, with a slash between snapshots.
func spell(snapshots []block.Snapshot) string {
	var words []string
	for _, snapshot := range snapshots {
		words = append(words, "/")
		for _, h := range snapshot.Rows {
			if len(h.Labels) > 0 {
				words = append(words, "{"+label.Title(h.Labels)+"}")
			}
			for _, bucket := range h.Buckets {
				high := ""
				if bucket.High != nil {
					high = fmt.Sprint(*bucket.High)
				}
				words = append(words, fmt.Sprintf("%v-%s:%d", bucket.Low, high, bucket.Count))
			}
		}
	}
	return strings.TrimPrefix(strings.Join(words, " "), "/ ")
}

func TestRepairedRecordingsEqualCleanOnes(t *testing.T) {
	clean, _, _ := read(recorded(t, "clean.csv"))
	want := spell(clean)
	if !strings.Contains(want, "{client backend, read} 0-0.008:19315 0.008-0.016:30818") || !strings.Contains(want, " 131.072-:22 ") {
		t.Fatal(want)
	}
	for name, wantCodes := range map[string]string{"clean.txt": "", "overlap.csv": "bucket-overlap", "overlap.txt": "bucket-overlap"} {
		if got, codes, err := read(recorded(t, name)); err != nil || spell(got) != want || codes != wantCodes {
			t.Errorf("%s: notes %q, error %v", name, codes, err)
		}
	}
}

func TestEveryFormOfTheServersViewReadsAlike(t *testing.T) {
	form := func(name string) []block.Snapshot {
		snapshots, codes, err := read(readertest.Recording(t, "histogram-server/forms/"+name))
		if err != nil || codes != "" || len(snapshots) != 1 {
			t.Fatalf("%s: %d snapshots, notes %q, error %v", name, len(snapshots), codes, err)
		}
		return snapshots
	}
	const want = "{client backend, bulkread, read} 0-0.008:813 0.008-0.016:3593 "
	for _, name := range []string{"aligned.txt", "expanded.txt", "aligned-no-header.txt", "unaligned-no-header.txt", "csv-no-header.csv"} {
		snapshots := form(name)
		if row := snapshots[0].Rows[0]; !strings.HasPrefix(spell(snapshots), want) || row.StatsReset == "" || row.EdgeSlack != 0.024 {
			t.Errorf("%s: the first row is %+v", name, row)
		}
	}
}

func TestEverySpellingBecomesHalfOpenMilliseconds(t *testing.T) {
	const head = "bucket_ms|count\n"
	const query = "select * from pg_stat_io_histogram where backend_type='b' and object='o' and context='c' and io_type='t';\n"
	for _, c := range []struct{ name, input, want, codes string }{
		{"overlap", head + "[8,17)|2\n[0,9)|1\n[16,)|3\n", "0-8:1 8-16:2 16-:3", "bucket-overlap"},
		{"lone label", head + "[512,1025)|2\n", "512-1024:2", "bucket-overlap"},
		{"sparse neighbour", "op|" + head + "r|[0,11)|1\nr|[10,21)|1\nw|[50,101)|1\n", "{r} 0-10:1 10-20:1 {w} 50-100:1", "bucket-overlap"},
		{"shared ends", head + "[0,8]|1\n[8,16]|2\n", "0-8:1 8-16:2", ""},
		{"inclusive ends", head + "[0,7]|1\n[8,15]|2\n", "0-8:1 8-16:2", ""},
		{"all zero", head + "[0,8)|0\n", "0-8:0", ""},
		{"sparse ladder", head + "2|1\n16|2\n", "0-2:1 8-16:2", ""},
		{"whole ladder", head + "2|1\n4|0\n8|2\n", "0-2:1 2-4:0 4-:2", "open-bucket"},
		{"other labels", head + "1|1\n10|2\nInfinity|3\n", "0-1:1 1-10:2 10-:3", ""},
		{"two bounds", "lower_ns,upper_ns,n\n0,1000,1\n1000,,2\n", "0-0.001:1 0.001-:2", ""},
		{"no unit", "bucket,bucket_count\n[0,8),1\n", "0-0.008:1", "unit-assumed"},
		{"repeats", head + "[0,8)|1\n[0,8)|2\n(2 rows)\n", "0-8:3", "rows-summed"},
		{"seven columns", "b|wal|init|evict|[0,8)|1|2026-03-02 10:00:00+00\n", "{b, wal, init, evict} 0-0.008:1", ""},
		{"an empty cell more", "b,wal,init,read,\"[0,8)\",1,2026-03-02 10:00:00+00,\n", "{b, wal, init, read} 0-0.008:1", ""},
		{"never reset", "b|wal|init|write|[0,8)|1|\n", "{b, wal, init, write} 0-0.008:1", ""},
		{"days", head + "[0,8)|1\n[100000000,)|2\n", "0-8:1 1e+08-:2", "impossible-bucket"},
		{"below zero", "@us:\n[0, 8) 5 |@|\n[8P, 16P) 2 |@|\n", "{bpftrace, map=us} 0-0.008:5", "impossible-bucket"},
		{"two results", head + "[0,8)|1\n" + head + "[0,8)|2\n", "0-8:1 / 0-8:2", ""},
		{"new first bucket", query + head + "[8,16)|1\n[16,32)|1\n[0,8)|1\n[8,16)|2\n", "{b, o, c, t} 8-16:1 16-32:1 / {b, o, c, t} 0-8:1 8-16:2", ""},
		{"no header", "b\twal\tinit\tfsync\t[0,8)\t1\n", "{b, wal, init, fsync} 0-0.008:1", ""},
		{"table of results", "clients,latency_ms,count\n1,0.31,5\n2,0.47,5\n", "", ""},
		{
			"biolatency", "disk = b'sda'\n msecs : count distribution\n 0 -> 1 : 2 |*|\n\n10:00:01\ndisk = b'sda'\n msecs : count distribution\n 0 -> 1 : 3 |*|\n 2 -> 3 : 1 |*|\n",
			"{biolatency, disk=sda} 0-2:5 2-4:1", "intervals-summed",
		},
		{
			"bpftrace", "@ms[a, 1]:\n(..., 0) 1 |@|\n[0] 2 |@|\n[1] 3 |@|\n[512, 1K) 4 |@|\n[1M, ...) 5 |@|\n\n@bytes:\n[4K, 8K) 1 |@|\n",
			"{bpftrace, key=a, 1, map=ms} 0-1:2 1-2:3 512-1024:4 1.048576e+06-:5", "negative-latency not-latency",
		},
		{"unnamed map", "@:\n[2, 4) 1 |@|\n[4, 8) 1", "{bpftrace, map=@} 0.002-0.004:1", "truncated unit-assumed"},
	} {
		if got, codes, err := read(c.input); err != nil || spell(got) != c.want || codes != c.codes {
			t.Errorf("%s: %q, notes %q, error %v", c.name, spell(got), codes, err)
		}
	}
}

func TestBadBucketIsAnErrorWithItsLine(t *testing.T) {
	const head = "bucket_us|count\n[0,9)|1\n"
	for _, input := range []string{
		head + "[5,17)|1\n", head + "[8,16)|1\n[16,32)|1\n", head + "[9,16)|-1\n", head + "[9,16)|many\n",
		head + "[9,16)|\n", head + "[16,9)|1\n", head + "slow|1\n",
		"@us:\n[0] 1 |@|\n[1] x |@|\n", "usecs : count distribution\n0 -> 1 : 1 |*|\n2 -> 3 : -1 |*|\n",
	} {
		if _, _, err := read(input); err == nil || !strings.HasPrefix(err.Error(), "in:3: ") {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func FuzzBucketsAscendWithoutOverlap(f *testing.F) {
	paths, _ := filepath.Glob(recordings + "/*")
	for _, path := range paths {
		f.Add(recorded(f, filepath.Base(path))[:500])
	}
	f.Add("@us[a]:\n(..., 0) 1 |@|\n[0] 2 |@|\n[512, 1K) 4 |@|\n\ndisk = 'a'\nusecs : count distribution\n0 -> 1 : 1 |*|\n")
	f.Fuzz(func(t *testing.T, input string) {
		snapshots, _, _ := read(input)
		for _, snapshot := range snapshots {
			for _, h := range snapshot.Rows {
				edge := new(float64)
				for _, bucket := range h.Buckets {
					if edge == nil || bucket.Low < *edge || bucket.Count < 0 || bucket.High != nil && *bucket.High <= bucket.Low {
						t.Fatal(spell(snapshots))
					}
					edge = bucket.High
				}
			}
		}
	})
}
