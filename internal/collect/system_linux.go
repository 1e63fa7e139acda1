package collect

import (
	"os"
	"syscall"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// endWithParent holds even if collect is killed.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

var modelName = regexp.MustCompile(`(?m)^(?:model name|cpu|uarch)\s*: (.+)$`)

func cpuModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the model is not known
	if m := modelName.FindSubmatch(info); m != nil {
		return string(m[1])
	}
	return ""
}
