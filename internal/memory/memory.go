// Package memory paces the garbage collector by the text that is in memory. Left alone, the collector lets
// a large heap double, and runs needlessly often on a small one.
package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

var (
	held  atomic.Int64
	paced atomic.Bool
	// mostUsed is the most that a collection has found in use.
	mostUsed atomic.Int64
)

// spare is the least room above what is in use.
const spare = 12 << 20

// Pace takes over the collector of the whole process, and so is for a main program alone.
func Pace() {
	debug.SetGCPercent(-1)
	go begin() // on a core that is still idle
}

func begin() {
	useHugePages()
	paced.Store(true)
	afterEachCollection()
}

// Hold counts bytes of input that are read whole. Those that are streamed need no room.
func Hold(bytes int) {
	const step = 256 << 10 // setting a limit stops all cores for a moment
	if now := held.Add(int64(bytes)); paced.Load() && now/step != (now-int64(bytes))/step {
		setLimit()
	}
}

// MakeRoom comes before one large allocation. The collector would start only after it, with all garbage still there.
func MakeRoom(bytes int) {
	if !paced.Load() || bytes < spare {
		return
	}
	objects := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(objects); int64(objects[0].Value.Uint64())+int64(bytes) > debug.SetMemoryLimit(-1) {
		runtime.GC()
	}
}

func afterEachCollection() {
	setLimit()
	runtime.AddCleanup(new(*byte), func(struct{}) { afterEachCollection() }, struct{}{})
}

func setLimit() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	inUse := int64(live[0].Value.Uint64())
	mostUsed.Store(max(mostUsed.Load(), inUse))
	// Staying below what was once in use would cost time, and not lower the peak.
	debug.SetMemoryLimit(max(limitFor(held.Load(), inUse), mostUsed.Load()+spare))
}

// limitFor keeps to 64 MiB plus ten times the input, less the program's own size, and below that while it can, since a
// folder of gigabytes must not fill the machine with garbage. It always leaves room above what is in use, or the program
// would do nothing but collect; more of it the further the bound is out of reach.
func limitFor(input, inUse int64) int64 {
	const base, ample = 36 << 20, 400 << 20
	aim, bound := min(base+9*input, max(ample, 3*inUse)), base+10*input
	if inUse < bound {
		return max(aim, min(inUse+inUse/5+spare, max(bound, inUse+spare)))
	}
	return inUse + min(inUse/2, 2*(inUse-bound)) + spare
}
