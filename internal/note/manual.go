package note

import (
	"fmt"
	"strings"
)

// Table writes the catalogue as the Markdown table of docs/notes.md.
func Table() string {
	var out strings.Builder
	out.WriteString("| Code | Severity | Meaning |\n|---|---|---|\n")
	for _, k := range catalogue {
		mark := ""
		if k.traits&stopsGate != 0 {
			mark = " †"
		}
		fmt.Fprintf(&out, "| `%s`%s | %s | %s |\n", k.code, mark, k.severity(), k.meaning)
	}
	return out.String()
}
