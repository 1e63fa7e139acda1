package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is the tag or commit that the Go tool stamped on the build.
func version() string {
	stamp := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		stamp = info.Main.Version
	}
	return fmt.Sprintf("%s, built with %s for %s/%s", stamp, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// helpEndingInExamples moves the examples, which are there to be pasted, to where the eye lands.
const helpEndingInExamples = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND [flags]

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{else}}{{.UseLine}}{{end}}

Flags:
{{.LocalFlags.FlagUsagesWrapped 80 | trimTrailingWhitespaces}}{{if .HasExample}}

Examples:
{{.Example}}{{end}}
`
