package text

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

const (
	isoPattern  = `\d{4}-\d\d-\d\d[T ]` + lex.TimeOfDay + `(?:Z|[+-]\d\d(?::?\d\d)?| UTC)?`
	datePattern = `(?:` + isoPattern + `|(?:\pL{3} )?\pL{3} [ \d]\d ` + lex.TimeOfDay + `)`
	// maxPrefixes is how many may be stacked, as when a CI job shows a container's timestamps.
	maxPrefixes = 3
	// maxPrefixBytes bounds the search, which is repeated for every kind.
	maxPrefixBytes = 400
	// fileWriter is the writer in grep's output. Unlike processes, files never interleave.
	fileWriter = "file"
)

// prefix is something that a tool puts in front of every line.
type prefix struct {
	// pattern matches the prefix. Its first group, if any, is the name of the
	// line's writer, and a second is text that must follow but stays in the line.
	pattern *regexp.Regexp
	// writer is the kind of thing so named, such as "container"; or empty.
	writer string
	// unlikeHeader says that no table's header starts like this.
	unlikeHeader bool
}

var prefixes = [...]prefix{
	{regexp.MustCompile(`^` + isoPattern + ` [[:xdigit:]]{2}[OE](?:[ +]|$)`), "", true},                           // GitLab
	{regexp.MustCompile(`^([^\t]+)\t[^\t]+\t` + isoPattern + `(?: |$)`), "job", true},                             // gh run view
	{regexp.MustCompile(`^` + datePattern + ` [\w.-]+ ([\w.@/-]+)\[\d+\]:(?: |$)`), "unit", true},                 // journalctl
	{regexp.MustCompile(`^(?:` + datePattern + `|` + lex.TimeOfDay + `|1\d{9}\.\d+)(?: |$)`), "", true},           // GitHub, Azure, ts
	{regexp.MustCompile(`^\[(?:` + datePattern + `|` + lex.TimeOfDay + `| *\d+\.\d+)\]:?(?: |$)`), "", true},      // Jenkins
	{regexp.MustCompile(`^#\d+ \d+\.\d+(?: |$)`), "", true},                                                       // docker build
	{regexp.MustCompile(`^\[pod/([^\s\]]+)\](?: |$)`), "container", true},                                         // kubectl
	{regexp.MustCompile(`^(\w[\w.-]*[-_]\d+) +\|(?: |$)`), "container", true},                                     // docker compose
	{regexp.MustCompile(`^(\pL[\w.-]*) +\|(?: |$)`), "container", false},                                          // with container_name
	{regexp.MustCompile(`^([^\s:]*(?:/[^\s:]+|\.[A-Za-z]\w*(?:\.\d+)?)):(?:\d+:)?`), fileWriter, true},            // grep -H
	{regexp.MustCompile(`^(\d*[\pL_.=+-][\w.=+-]*):(?:\d+:)?(tps ?=|Time: |latency average)`), fileWriter, false}, // without an extension
	{regexp.MustCompile(`^(?:\d+:| +\d+\t)`), "", false},                                                          // grep -n, cat -n
}

var (
	// tableStart matches a header, which has no figures, or the first row of pg_stat_io.
	tableStart = regexp.MustCompile(`^\W*(\pL\d*(\pL\d+|\D)*$|[a-z ]+[|,\t] ?(relation|wal) *[|,\t])`)
	ioHeader   = regexp.MustCompile(`^\W{0,4}backend_type"?[,:\t]`)
)

// cut parts "bench-1  | tps = 812" into "bench-1" and "tps = 812".
func (p prefix) cut(line string) (name, rest string, found bool) {
	at := p.pattern.FindStringSubmatchIndex(line[:min(len(line), maxPrefixBytes)])
	switch len(at) {
	case 0:
		return "", line, false
	case 2:
		return "", line[at[1]:], true
	case 4:
		return line[at[2]:at[3]], line[at[1]:], true
	}
	return line[at[2]:at[3]], line[at[4]:], true
}

// isProvedBy reports whether the line shows p to be a prefix and not a table's
// first column: what follows, behind up to stacked prefixes, is a programLine.
//
//	10:05:01 tps = 812             true
//	bench-1  | 10:05:01 tps = 812  true of "bench-1  |"
//	10:05:01 812                   false
func (p prefix) isProvedBy(line string, stacked int) bool {
	_, rest, found := p.cut(line)
	if !found {
		return false
	}
	if programLine.MatchString(rest) || p.unlikeHeader && ioHeader.MatchString(rest) {
		return true
	}
	for _, inner := range prefixes {
		if stacked > 1 && inner.isProvedBy(rest, stacked-1) {
			return true
		}
	}
	return false
}

// isOnlyPrefix reports whether the text is a prefix or quote marks and nothing more, such as "10:05:01 ".
func isOnlyPrefix(text string) bool {
	if !strings.HasSuffix(text, " ") {
		return false
	}
	if depth, rest := cutQuote(text, len(text)); depth > 0 {
		return rest == ""
	}
	for _, p := range prefixes {
		if _, rest, found := p.cut(text); found && rest == "" {
			return true
		}
	}
	return false
}

// stripPrefixes removes what log collectors put in front of lines, from the outside in.
//
//	bench-1  | 10:05:01 scaling factor: 50    scaling factor: 50
//	bench-1  | 10:06:01 tps = 812             tps = 812
func (d *Doc) stripPrefixes() error {
	for range maxPrefixes {
		p, marked := d.findPrefix()
		if marked == nil {
			break
		}
		names := make([]string, len(d.Lines))
		for i := range d.Lines {
			if marked[i] {
				names[i], d.Lines[i].Text, _ = p.cut(d.Lines[i].Text)
			}
		}
		if p.writer == "" {
			continue
		}
		if err := d.separateWriters(p.writer, names); err != nil {
			return err
		}
	}
	return nil
}

// findPrefix returns the outermost prefix, and for each line whether to cut it
// there. The list is nil if no line proves any prefix.
func (d *Doc) findPrefix() (prefix, []bool) {
	candidates := d.candidateProofs()
	for _, p := range append(prefixes[:], d.learnPrefix(candidates)...) {
		var proofs []int
		for _, i := range candidates {
			if p.isProvedBy(d.Lines[i].Text, maxPrefixes) {
				proofs = append(proofs, i)
			}
		}
		if proofs != nil {
			return p, d.markPrefixed(p, proofs)
		}
	}
	for _, p := range prefixes {
		if p.unlikeHeader && d.prefixesTable(p) {
			return p, d.markPrefixed(p, []int{0})
		}
	}
	return prefix{}, nil
}

// candidateProofs lists the lines that may hold a programLine, but do not begin
// with one. In a long file a sample will do, since a prefix is then on nearly all.
func (d *Doc) candidateProofs() []int {
	const dense, step, longest = 2000, 101, 10_000
	var all []int
	seen := 0
	for i, line := range d.Lines {
		if !mayBeProgramLine(line.Text) && !strings.Contains(line.Text, "backend_type") || programLine.MatchString(line.Text) {
			continue
		}
		if seen++; (seen < dense || seen%step == 0) && len(line.Text) < longest {
			all = append(all, i)
		}
	}
	return all
}

// prefixesTable reports whether the file is a table whose header has the prefix
// too. A column of times would have a name in the header instead.
//
//	10:05:01 build,tps
//	10:06:01 master,812    true
//	10:07:01 patched,840
func (d *Doc) prefixesTable(p prefix) bool {
	for i, line := range d.Lines[:min(len(d.Lines), 20)] {
		_, rest, found := p.cut(line.Text)
		if !found && !IsBlank(rest) || i == 0 && (!tableStart.MatchString(rest) || !strings.ContainsAny(rest, ",;|\t ")) {
			return false
		}
	}
	return len(d.Lines) > 1
}

// markPrefixed marks every line with the prefix, if over four in five have it.
// Otherwise a piece of a log was pasted into other text, and only the unbroken
// stretches around the proofs are marked.
//
//	10:06:01 tps = 812           a proof, marked
//	Then the disk filled up:
//	10:09:30 is when it began    not marked
func (d *Doc) markPrefixed(p prefix, proofs []int) []bool {
	has, balance := make([]bool, len(d.Lines)), 0
	for i, line := range d.Lines {
		_, _, has[i] = p.cut(line.Text)
		if has[i] {
			balance++
		} else if !IsBlank(line.Text) {
			balance -= 4
		}
	}
	if balance > 0 {
		return has
	}
	marked := make([]bool, len(d.Lines))
	for _, proof := range proofs {
		for i := proof; i < len(has) && has[i] && !marked[i]; i++ {
			marked[i] = true
		}
		for i := proof - 1; i >= 0 && has[i] && !marked[i]; i-- {
			marked[i] = true
		}
	}
	return marked
}
