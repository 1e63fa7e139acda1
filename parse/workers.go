package parse

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// workers read texts on all cores. Each fills in only its own file, so the result does not depend on their number or their pace.
type workers struct {
	jobs chan func()
	// waitingLong has a mark for each long text among the jobs.
	waitingLong chan struct{}
	running     sync.WaitGroup
	// faults has the error of each file that gave one.
	faults sync.Map
	failed atomic.Bool
}

func startWorkers() *workers {
	// A text that waits is in memory. Short ones may wait in numbers, so that no core is woken for each.
	const waiting, waitingLong = 128, 1
	w := &workers{jobs: make(chan func(), waiting), waitingLong: make(chan struct{}, waitingLong)}
	for range runtime.GOMAXPROCS(0) {
		w.running.Go(func() {
			for job := range w.jobs {
				job()
			}
		})
	}
	return w
}

func (w *workers) add(file *block.File, size int, read func() error) {
	isLong := size > sniffBytes
	if isLong {
		w.waitingLong <- struct{}{}
	}
	w.jobs <- func() {
		if isLong {
			<-w.waitingLong
		}
		if err := read(); err != nil {
			w.faults.Store(file, err)
			w.failed.Store(true)
		}
	}
}

// finish waits for all. No file can be added after it.
func (w *workers) finish() {
	close(w.jobs)
	w.running.Wait()
}

// firstFault is that of the first of the files to have one.
func (w *workers) firstFault(files []*block.File) error {
	for i := 0; i < len(files) && w.failed.Load(); i++ {
		if err, found := w.faults.Load(files[i]); found {
			return err.(error)
		}
	}
	return nil
}
