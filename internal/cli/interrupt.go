package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// holdInterrupts puts off Ctrl-C until the returned function is called, so
// that it cannot leave a temporary file behind.
func holdInterrupts() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM)
	return func() {
		signal.Stop(held)
		select {
		case received := <-held:
			if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) != nil {
				_ = self.Kill() // Windows cannot raise the signal again
			}
		default:
		}
	}
}
