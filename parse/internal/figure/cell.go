package figure

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
)

var (
	bareNumber = regexp.MustCompile(`^\d+(\.\d+)?$`)
	timesSigns = strings.NewReplacer("×", "x", "X", "x")
	figureCell = regexp.MustCompile(`^[~≈]? ?([+-]?\d+(?:[.,']\d+| \d{3}\b)*(?:[eE][-+]?\d+)?) *([\pL/%×]*) *` +
		`(?:(?:±|\+/?-) *[\d.,]+ *([\pL/%]*))? *(?:\(([^()]*)\)|(faster|slower))?$`)
	// keyedCell is a line of a program in a cell, and remarkedCell a figure with any words after its unit.
	keyedCell    = regexp.MustCompile(`(?i)^(tps|qps|(?:execution )?time) ?[=:] ?([^(]*\d[^(]*?)( *\(.*)?$`)
	remarkedCell = regexp.MustCompile(`^([~≈]? ?\d[\d.,]*[kKM]? ?[\pL/%×]+)[,;]? +([\pL(<].*)$`)
	scaledCell   = regexp.MustCompile(`^([~≈]? ?\d[\d.,]*)([kKM])( .*|/s)?$`)
	missingCell  = regexp.MustCompile(`(?i)^(-+|[–—?]|n/?a|null|nan|none|timeout|timed out|oom|fail(ed)?|error|crash(ed)?|dnf|skipped|[<>] ?\d.*)$`)
)

// ParseCell reads a table's cell that holds one figure. The remark is what stands in brackets.
//
//	980 TPS          980 in TPS
//	12.3 ± 0.4 ms    12.3 in ms
//	tps = 980 ✅     980 in tps
//	95 (-21%)        95, with the remark "-21%"
//	8 clients        no figure, since that is no unit
func ParseCell(cell string) (written Written, remark string, ok bool) {
	if bareNumber.MatchString(cell) {
		return Written{Number: cell}, "", true
	}
	cell = Plain(strings.TrimFunc(cell, isOrnament))
	if keyed := keyedCell.FindStringSubmatch(cell); keyed != nil {
		if cell = keyed[2] + keyed[3]; unit.IsRate(keyed[1]) && lex.IsNumber(keyed[2]) {
			cell = keyed[2] + " " + keyed[1] + keyed[3]
		}
	}
	m := figureCell.FindStringSubmatch(cell)
	if m == nil {
		return written, "", false
	}
	written = Written{Number: m[1], Unit: timesSigns.Replace(m[2])}
	if written.Unit == "" && m[3] != "%" {
		written.Unit = m[3]
	}
	return written, m[4], written.Unit == "" || IsRelative(written.Unit) || unit.IsKnown(written.Unit)
}

// isOrnament is true of what authors put beside a figure to stress it: an emoji, an arrow, the mark of a footnote.
func isOrnament(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '*' || r == '_' || r == ' '
	}
	return unicode.In(r, unicode.So, unicode.No, unicode.Mn, unicode.Zs) || strings.ContainsRune("†‡↑↓", r)
}

// ParseResultCell is ParseCell for a column of results, where "10k" and "41 ms when warm" are figures too. Elsewhere they name a case.
func ParseResultCell(cell string) (written Written, remark string, ok bool) {
	cell = strings.TrimFunc(cell, isOrnament)
	if m := scaledCell.FindStringSubmatch(cell); m != nil {
		written, remark, ok = ParseResultCell(m[1] + m[3])
		written.Number += m[2]
		return written, remark, ok
	}
	if written, remark, ok = ParseCell(cell); ok {
		return written, remark, ok
	}
	// "3 ms to 5 ms" and "2 min 1 day" are more than one figure.
	m := remarkedCell.FindStringSubmatch(Plain(cell))
	if m == nil || strings.ContainsAny(strings.Split(m[2], "(")[0], "0123456789") {
		return Written{}, "", false
	}
	written, _, ok = ParseCell(m[1])
	return written, m[2], ok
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

// IsMeasured reports whether the cell is a result with a unit of time or of throughput.
func IsMeasured(cell string) bool {
	written, _, ok := ParseResultCell(cell)
	return ok && (unit.IsTime(written.Unit) || unit.IsRate(written.Unit))
}

// IsMissing reports whether the cell stands in for a result: "n/a", "timeout", "> 600".
func IsMissing(cell string) bool { return missingCell.MatchString(cell) }

// StandsForResult reports whether the cell is a figure, a measured result, or a stand-in for one.
func StandsForResult(cell string) bool {
	return IsMissing(cell) || strings.ContainsAny(cell, "0123456789") && (IsFigure(cell) || IsMeasured(cell))
}

// IsRelative reports whether a unit is that of a percentage or a ratio.
func IsRelative(word string) bool { return word == "%" || word == "x" }
