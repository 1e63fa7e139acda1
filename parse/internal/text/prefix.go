package text

import (
	"regexp"
	"strings"
)

const (
	clockPattern = `\d\d:\d\d:\d\d(?:[.,]\d+)?`
	isoPattern   = `\d{4}-\d\d-\d\d[T ]` + clockPattern + `(?:Z|[+-]\d\d(?::?\d\d)?| UTC)?`
	datePattern  = `(?:` + isoPattern + `|(?:\pL{3} )?\pL{3} [ \d]\d ` + clockPattern + `)`
	// maxPrefixes is how many may be stacked, as when a CI job shows a container's timestamps.
	maxPrefixes = 3
	// maxPrefixBytes bounds the search, which is repeated for every kind.
	maxPrefixBytes = 400
)

// prefix is something that a tool puts in front of every line.
type prefix struct {
	// pattern may capture the name of the line's writer, and then text that it only looks ahead at.
	pattern *regexp.Regexp
	// writer is what that name is the name of.
	writer string
	// distinct says that no table's header starts like this.
	distinct bool
}

var prefixes = [...]prefix{
	{regexp.MustCompile(`^` + isoPattern + ` [[:xdigit:]]{2}[OE](?:[ +]|$)`), "", true},                       // GitLab
	{regexp.MustCompile(`^([^\t]+)\t[^\t]+\t` + isoPattern + `(?: |$)`), "job", true},                         // gh run view
	{regexp.MustCompile(`^` + datePattern + ` [\w.-]+ ([\w.@/-]+)\[\d+\]:(?: |$)`), "unit", true},             // journalctl
	{regexp.MustCompile(`^(?:` + datePattern + `|` + clockPattern + `|1\d{9}\.\d+)(?: |$)`), "", true},        // GitHub, Azure, ts
	{regexp.MustCompile(`^\[(?:` + datePattern + `|` + clockPattern + `| *\d+\.\d+)\]:?(?: |$)`), "", true},   // Jenkins
	{regexp.MustCompile(`^#\d+ \d+\.\d+(?: |$)`), "", true},                                                   // docker build
	{regexp.MustCompile(`^\[pod/([^\s\]]+)\](?: |$)`), "container", true},                                     // kubectl
	{regexp.MustCompile(`^(\w[\w.-]*[-_]\d+) +\|(?: |$)`), "container", true},                                 // docker compose
	{regexp.MustCompile(`^(\pL[\w.-]*) +\|(?: |$)`), "container", false},                                      // with container_name
	{regexp.MustCompile(`^([^\s:]*(?:/[^\s:]+|\.[A-Za-z]\w*(?:\.\d+)?)):(?:\d+:)?`), "file", true},            // grep -H
	{regexp.MustCompile(`^(\d*[\pL_.=+-][\w.=+-]*):(?:\d+:)?(tps ?=|Time: |latency average)`), "file", false}, // without an extension
	{regexp.MustCompile(`^(?:\d+:| +\d+\t)`), "", false},                                                      // grep -n, cat -n
}

var (
	// tableStart matches a header, which has no figures, or the first row of pg_stat_io.
	tableStart = regexp.MustCompile(`^\W*(\pL\d*(\pL\d+|\D)*$|[a-z ]+[|,\t] ?(relation|wal) *[|,\t])`)
	ioHeader   = regexp.MustCompile(`^\W{0,4}backend_type"?[,:\t]`)
)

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

// shownBy reports whether the line proves that this is a prefix and not a
// table's first column: a program's own line follows it.
func (p prefix) shownBy(line string, stacked int) bool {
	_, rest, found := p.cut(line)
	if !found {
		return false
	}
	if printed.MatchString(rest) || p.distinct && ioHeader.MatchString(rest) {
		return true
	}
	for _, inner := range prefixes {
		if stacked > 1 && inner.shownBy(rest, stacked-1) {
			return true
		}
	}
	return false
}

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

// takePrefixes removes prefixes from the outside in.
func (d *Doc) takePrefixes() error {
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
		if err := d.keepApart(p.writer, names); err != nil {
			return err
		}
	}
	return nil
}

// findPrefix returns the outermost prefix and marks the lines that have it, if any do.
func (d *Doc) findPrefix() (prefix, []bool) {
	witnesses := d.witnesses()
	for _, p := range prefixes {
		var proofs []int
		for _, i := range witnesses {
			if p.shownBy(d.Lines[i].Text, maxPrefixes) {
				proofs = append(proofs, i)
			}
		}
		if proofs != nil {
			return p, d.linesWith(p, proofs)
		}
	}
	for _, p := range prefixes {
		if p.distinct && d.leadsTable(p) {
			return p, d.linesWith(p, []int{0})
		}
	}
	return prefix{}, nil
}

// witnesses lists the lines that may have something in front of a program's own
// line. In a long file a sample will do, since a prefix is then on nearly all.
func (d *Doc) witnesses() []int {
	const dense, step, longest = 2000, 101, 10_000
	var all []int
	seen := 0
	for i, line := range d.Lines {
		if !mayBePrinted(line.Text) && !strings.Contains(line.Text, "backend_type") {
			continue
		}
		if seen++; (seen < dense || seen%step == 0) && len(line.Text) < longest && !printed.MatchString(line.Text) {
			all = append(all, i)
		}
	}
	return all
}

// leadsTable reports whether the prefix stands before a table's header and its rows alike.
func (d *Doc) leadsTable(p prefix) bool {
	for i, line := range d.Lines[:min(len(d.Lines), 20)] {
		_, rest, found := p.cut(line.Text)
		if !found && !IsBlank(rest) || i == 0 && (!tableStart.MatchString(rest) || !strings.ContainsAny(rest, ",;|\t ")) {
			return false
		}
	}
	return len(d.Lines) > 1
}

// linesWith marks all the lines with the prefix if most have it. Otherwise a
// piece of a log was pasted into other text, and only that piece is marked.
func (d *Doc) linesWith(p prefix, proofs []int) []bool {
	has, balance := make([]bool, len(d.Lines)), 0
	for i, line := range d.Lines {
		if _, _, has[i] = p.cut(line.Text); has[i] {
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
