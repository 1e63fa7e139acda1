package memory

import (
	"runtime"
	"syscall"
)

// useHugePages asks for them on the first bytes of the heap. Most distributions give them only on request,
// and a short call else spends a fifth of its time on faulting in small ones.
func useHugePages() {
	const bytes = 60 << 20
	// Memory that is fresh from the system is not touched by this, and the collection hands it to the program.
	if syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
