package parse

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// workers read texts on all cores. Each fills in only its own file, so the result does not depend on their number or their pace.
type workers struct {
	jobs    chan func()
	running sync.WaitGroup
	// faults has the error of each file that gave one.
	faults sync.Map
	failed atomic.Bool
}

func startWorkers() *workers {
	const waiting = 1 // a text that waits is in memory
	w := &workers{jobs: make(chan func(), waiting)}
	for range runtime.GOMAXPROCS(0) {
		w.running.Go(func() {
			for job := range w.jobs {
				job()
			}
		})
	}
	return w
}

func (w *workers) add(file *block.File, read func() error) {
	w.jobs <- func() {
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
