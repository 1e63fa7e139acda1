package histogram

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// unnamedUnit is the unit of a map whose name gives none.
const unnamedUnit = "?"

const scaled = `(-?\d{1,20}[KMGTPE]?|\.\.\.)`

var (
	bccHeader  = regexp.MustCompile(`^(\S+)\s*:\s*count\s+distribution$`)
	bccSection = regexp.MustCompile(`^(\w+) = (?:b?'(.*)'|(\S.*))$`)
	bccRow     = regexp.MustCompile(`^(\d{1,20})\s*->\s*(\d{1,20})\s*(?::\s*([^\s|]*)\s*(\|.*)?)?$`)
	mapHeader  = regexp.MustCompile(`^@(\w*)(?:\[(.*)\])?:$`)
	mapRow     = regexp.MustCompile(`^[\[(]` + scaled + `(?:,\s*` + scaled + `)?[\])]\s*([^\s|]*)\s*(\|.*)?$`)
	wordStart  = regexp.MustCompile(`([a-z])([A-Z])`)
)

// printoutAt reads the histogram whose header is at index i, or returns nil. It knows
// biolatency's form and bpftrace's.
//
//	usecs     : count  distribution      @read_us:
//	  8 -> 15 : 412    |********|        [8, 16)   412 |@@@@@@@@|
func printoutAt(doc *text.Doc, i int) (*printout, error) {
	line, _ := traceLine(doc, i)
	p, rows := &printout{first: i, last: i}, bccRow
	switch {
	case strings.HasSuffix(line, "distribution") && bccHeader.MatchString(line):
		p.name = bccHeader.FindStringSubmatch(line)[1]
		p.unit, p.labels = unitIn(strings.ToLower(p.name)), measure.Labels{label.Tracer: biolatency}
		above, _ := traceLine(doc, i-1)
		if m := bccSection.FindStringSubmatch(above); m != nil && m[1] != "avg" && m[1] != label.Tracer {
			p.labels[m[1]], p.first = m[2]+m[3], i-1
		}
	case strings.HasPrefix(line, "@") && mapHeader.MatchString(line):
		m := mapHeader.FindStringSubmatch(line)
		p.name, p.unit, rows = "@"+m[1], mapUnit(m[1]), mapRow
		p.labels = measure.Labels{label.Tracer: bpftrace, "map": cmp.Or(m[1], "@")}
		if m[2] != "" {
			p.labels["key"] = m[2]
		}
	default:
		return nil, nil
	}
	if err := p.readRows(doc, rows); err != nil || p.last == i {
		return nil, err
	}
	return p, nil
}

// mapUnit tells a bpftrace map's unit by its name.
//
//	@read_us, @readUs  "us"
//	@bytes, @depth     "", since they are no latencies
//	@lat, @reads       unnamedUnit
func mapUnit(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
	switch {
	case unitIn(name) != "":
		return unitIn(name)
	case hasWord(name, "lat", "latency", "time", "duration"):
	case strings.Contains(name, "byte") || strings.Contains(name, "size") ||
		hasWord(name, "kb", "mb", "len", "length", "depth", "qd", "count", "sectors", "blocks", "pages", "offset", "ret", "retval"):
		return ""
	}
	return unnamedUnit
}

func (p *printout) readRows(doc *text.Doc, rows *regexp.Regexp) error {
	for i := p.last + 1; ; i++ {
		line, _ := traceLine(doc, i)
		m := rows.FindStringSubmatch(line)
		// Without its bar, a row may have lost digits of its count.
		partial := m != nil && m[4] == "" || m == nil && strings.IndexAny(line, "[(0123456789") == 0
		if partial && doc.CutShort && i == len(doc.Lines)-1 {
			p.last = i
			doc.Note(i, note.Truncated.Say("The histogram is cut off here. An incomplete bucket was left out, and slower ones may be missing."))
			return nil
		}
		if m == nil {
			if next, _ := traceLine(doc, i+1); rows.MatchString(next) && !bccHeader.MatchString(line) && !mapHeader.MatchString(line) {
				return doc.At(i, fmt.Errorf("%.60q is not a bucket, but stands among them; mend or remove it", line))
			}
			return nil
		}
		p.last = i
		if err := p.addRow(doc, i, m[1], m[2], m[3]); err != nil {
			return err
		}
	}
}

func (p *printout) addRow(doc *text.Doc, i int, low, high, cell string) error {
	count, err := strconv.ParseInt(cell, 10, 64)
	if err != nil || count < 0 {
		return doc.At(i, fmt.Errorf("%.40q is not a count of zero or more; correct it, or save the output again", cell))
	}
	edges := span{low: scaledEdge(low, 0), high: scaledEdge(high, math.Inf(1))}
	if high == "" {
		edges.high = edges.low + 1
	} else if p.labels[label.Tracer] == biolatency {
		edges.high++ // 128 -> 255 takes in 255
	}
	if edges.low >= 0 && edges.high > 0 {
		p.entries = append(p.entries, entry{span: edges, count: count, line: i})
	} else if count > 0 && p.unit != "" {
		doc.Note(i, note.NegativeLatency.Say("The bucket below zero, with a count of %d, was left out.", count))
	}
	return nil
}

// scaledEdge reads an edge such as 512 or 2K, in which K is 1024.
func scaledEdge(label string, missing float64) float64 {
	digits := strings.TrimRight(label, "KMGTPE")
	if digits == label {
		return edgeValue(label, missing)
	}
	return math.Ldexp(edgeValue(digits, missing), 10*(1+strings.Index("KMGTPE", label[len(digits):])))
}
