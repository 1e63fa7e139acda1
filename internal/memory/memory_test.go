package memory

import (
	"math"
	"runtime"
	"runtime/debug"
	"testing"
)

func TestTheLimitFollowsTheInputAndAlwaysLeavesRoom(t *testing.T) {
	const mib = 1 << 20
	if got := limitFor(30*mib, 0); got < 240*mib || got > (64+300)*mib {
		t.Errorf("%d MiB for 30 of input", got/mib)
	}
	if got := limitFor(5000*mib, 300*mib); got < 600*mib || got > 1000*mib {
		t.Errorf("%d MiB for 5000 of input, of which 300 are in use", got/mib)
	}
	if got := limitFor(0, 1000*mib); got < 1400*mib {
		t.Errorf("%d MiB with 1000 in use", got/mib)
	}
}

func TestTheLimitRisesWithWhatIsHeldAndWhatIsInUse(t *testing.T) {
	debug.SetGCPercent(-1)
	begin()
	first := debug.SetMemoryLimit(-1)
	if Hold(1 << 20); debug.SetMemoryLimit(-1) <= first {
		t.Error("input did not raise it")
	}
	inUse := make([]byte, 200<<20)
	for tries := 0; debug.SetMemoryLimit(-1) < int64(len(inUse)); tries++ {
		if runtime.GC(); tries > 1000 {
			t.Fatal("it stays below what is in use")
		}
	}
	runtime.KeepAlive(inUse)
}

func TestRoomIsMadeOnlyForWhatWouldExceedTheLimit(t *testing.T) {
	forced := func() uint32 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.NumForcedGC
	}
	begin()
	before := forced()
	if MakeRoom(1 << 10); forced() != before {
		t.Error("a small allocation caused a collection")
	}
	if MakeRoom(math.MaxInt32); forced() == before {
		t.Error("a huge one did not")
	}
}
