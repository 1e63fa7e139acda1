//go:build darwin || freebsd || netbsd || openbsd || dragonfly

package collect

import (
	"cmp"
	"syscall"
)

// endWithParent has no means here.
func endWithParent(*syscall.SysProcAttr) {}

func cpuModel() string {
	brand, _ := syscall.Sysctl("machdep.cpu.brand_string") // each system has one of the two
	model, _ := syscall.Sysctl("hw.model")
	return cmp.Or(brand, model)
}
