package figure

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
)

var (
	figureCell = regexp.MustCompile(`^[~≈]? ?([+-]?\d+(?:[.,']\d+| \d{3}\b)*) *([\pL/%×]*) *` +
		`(?:(?:±|\+/?-) *[\d.,]+ *([\pL/%]*))? *(?:\(([^()]*)\)|(faster|slower))?\*?$`)
	scaledCell  = regexp.MustCompile(`^(\d[\d.,]*)([kKM])( .*)?$`)
	missingCell = regexp.MustCompile(`(?i)^(-+|[–—?]|n/?a|null|nan|none|timeout|timed out|oom|fail(ed)?|error|crash(ed)?|dnf|skipped|[<>] ?\d.*)$`)
)

// ParseCell reads a table's cell that holds one figure. The remark is what stands in brackets.
//
//	980 TPS          980 in TPS
//	12.3 ± 0.4 ms    12.3 in ms
//	95 (-21%)        95, with the remark "-21%"
//	8 clients        no figure, since that is no unit
func ParseCell(cell string) (written Written, remark string, ok bool) {
	m := figureCell.FindStringSubmatch(FlattenDurations(cell))
	if m == nil {
		return written, "", false
	}
	written = Written{Number: m[1], Unit: strings.NewReplacer("×", "x", "X", "x").Replace(m[2])}
	if written.Unit == "" && m[3] != "%" {
		written.Unit = m[3]
	}
	return written, m[4], written.Unit == "" || IsRelative(written.Unit) || unit.IsKnown(written.Unit)
}

// ParseResultCell is ParseCell for a column of results, where "10k" is a figure too. Elsewhere it names a case.
func ParseResultCell(cell string) (written Written, remark string, ok bool) {
	m := scaledCell.FindStringSubmatch(cell)
	if m == nil {
		return ParseCell(cell)
	}
	written, remark, ok = ParseCell(m[1] + m[3])
	written.Number += m[2]
	return written, remark, ok
}

// IsFigure reports whether ParseCell can read the cell.
func IsFigure(cell string) bool {
	_, _, ok := ParseCell(cell)
	return ok
}

// IsResult reports whether ParseResultCell can read the cell.
func IsResult(cell string) bool {
	_, _, ok := ParseResultCell(cell)
	return ok
}

// IsMissing reports whether the cell stands in for a result: "n/a", "timeout", "> 600".
func IsMissing(cell string) bool { return missingCell.MatchString(cell) }

// IsRelative reports whether a unit is that of a percentage or a ratio.
func IsRelative(word string) bool { return word == "%" || word == "x" }
