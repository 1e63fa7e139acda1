package cli

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// interrupts are the signals that ask a program to end. Under nohup a hang-up stays ignored.
var interrupts = sync.OnceValue(func() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
})

// holdInterrupts puts them off until the returned function is called, so
// that they cannot leave a temporary file behind.
func holdInterrupts() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, interrupts()...)
	return func() {
		signal.Stop(held)
		select {
		case received := <-held:
			if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) != nil {
				_ = self.Kill() // Windows cannot raise the signal again
			}
			time.Sleep(time.Second) // it may reach another thread, and must not find this one at other work
		default:
		}
	}
}
