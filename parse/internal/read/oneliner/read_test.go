package oneliner

import (
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/readertest"
)

const (
	ambiguous = "master: 1,234 ms, patched: 1,300 ms"
	unitless  = "master=2 patched=3"
)

func shapes() []readertest.Shape {
	return []readertest.Shape{
		{Name: "wrapped", Input: "scan  base= 200.0ms  patch=  50.0ms  4.00x\n( 75.0%)  (reads=20→10, io_time=3.5->1.5ms)",
			Samples: "base, scan time 200; patch, scan time 50; base, scan reads 20; patch, scan reads 10; base, scan io_time 3.5; patch, scan io_time 1.5"},
		{Name: "patch first", Input: "q1 new: 1.5 s old: 900 ms (reads=4->2)", Samples: "new, q1 time 1500; old, q1 time 900; old, q1 reads 4; new, q1 reads 2"},
		{Name: "wrong ratio", Input: "q base=300.0ms patch=100.0ms speedup=4.9x", Samples: "base, q time 300; patch, q time 100", Notes: "stated-figure"},
		{Name: "arrow", Input: "big sort: 120 ms -> 95 ms (-21%)", Samples: "before, big sort time 120; after, big sort time 95"},
		{Name: "wrong percentage", Input: "sort: 120 -> 95 ms (-31%)", Samples: "before, sort time 120; after, sort time 95", Notes: "stated-figure"},
		{Name: "three variants", Input: "master: 980 tps, v1: 1010 tps (+3.1%), io_uring: 990 tps", Samples: "master tps 980; v1 tps 1010; io_uring tps 990"},
		{Name: "labels", Input: "method=worker n=2\na base=1ms patch=2ms\n\nb base=3ms patch=4ms\nAnd then:\nc base=5ms patch=6ms",
			Samples: "base, a, method=worker, n=2 time 1; patch, a, method=worker, n=2 time 2; base, b, method=worker, n=2 time 3; patch, b, method=worker, n=2 time 4; base, c time 5; patch, c time 6"},
		{Name: "setting in the name", Input: "clients=8 master=5tps patched=6tps", Samples: "master, clients=8 tps 5; patched, clients=8 tps 6"},
		{Name: "no unit", Input: unitless, Samples: "master value 2; patched value 3", Notes: "unknown-unit"},
		{Name: "prose", Input: "a=b\nWith base=1ms it is fine.\nWe saw base=1ms patch=2ms but only on that one machine."},
		{Name: "settings", Input: "shared_buffers: 128 MB -> 8 GB\nrow old=1 new=2\n  128 -> 255 : 484"},
	}
}

func TestEachShapeGivesItsFiguresAndNotes(t *testing.T) {
	readertest.Reader(Read).CheckShapes(t, shapes())
}

func TestAnAmbiguousCommaNeedsTheFlag(t *testing.T) {
	readertest.Reader(Read).CheckDecimalFlag(t, ambiguous)
}

func TestTheUserMayNameTheUnit(t *testing.T) { readertest.Reader(Read).CheckValueFlag(t, unitless) }

func FuzzRead(f *testing.F) {
	readertest.Reader(Read).FuzzShapes(f, shapes())
}
