package histogram

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The label that names the program behind a trace, and its values.
const (
	tracerLabel = "tracer"
	biolatency  = "biolatency"
	bpftrace    = "bpftrace"
)

var (
	banner = regexp.MustCompile(`^(Tracing .*Ctrl-C.*|Attach(ing|ed) \d+ probes?\.*)$`)
	// filler is what tracers print between histograms: ^C, the time, and averages.
	filler = regexp.MustCompile(`^(\^C|\d\d:\d\d:\d\d:?|avg = \d.*)?$`)
)

// printout is one histogram as a tracer printed it.
type printout struct {
	first, last int
	labels      measure.Labels
	// name is what notes call it. unit is empty if it is not of latencies.
	name, unit string
	entries    []entry
}

// ReadTrace claims the histograms of biolatency and bpftrace in doc. A block
// is one invocation, with one snapshot: its intervals are summed.
func ReadTrace(doc *text.Doc) ([]block.Block, error) {
	var groups [][]printout
	end := 0
	for i := 0; i < len(doc.Lines); i++ {
		p, err := printoutAt(doc, i)
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		if joined := p.takeLinesAbove(doc, end); !joined || len(groups) == 0 {
			groups = append(groups, nil)
		}
		doc.Claim(p.first, p.last)
		groups[len(groups)-1] = append(groups[len(groups)-1], *p)
		i, end = p.last, p.last+1
	}
	var blocks []block.Block
	for _, group := range groups {
		histograms, err := assemble(doc, latenciesOf(doc, group))
		if err != nil {
			return nil, err
		}
		if len(histograms) > 0 {
			origin := doc.Origin(group[0].first)
			blocks = append(blocks, block.Block{
				FirstLine: origin.Line, LastLine: doc.Lines[group[len(group)-1].last].Number,
				Content: unit.Plural(len(histograms), "latency histogram") + " from " + group[0].labels[tracerLabel],
				Kind:    block.Snapshots, Snapshots: []block.Snapshot{{Origin: origin, Whole: true, Rows: histograms}},
			})
		}
	}
	return blocks, nil
}

// traceLine is the trimmed text at index i; a claimed or missing line is not ok.
func traceLine(doc *text.Doc, i int) (line string, ok bool) {
	if i < 0 || i >= len(doc.Lines) || doc.Lines[i].Claimed {
		return "", false
	}
	return strings.TrimSpace(strings.TrimPrefix(doc.Lines[i].Text, "^C")), true
}

// takeLinesAbove extends p over the tracer's own lines, and reports whether
// nothing else lies between it and the printout that ended before floor.
func (p *printout) takeLinesAbove(doc *text.Doc, floor int) bool {
	for i := p.first - 1; i >= floor; i-- {
		line, ok := traceLine(doc, i)
		if banner.MatchString(line) {
			p.first = i
			if above, _ := traceLine(doc, i-1); banner.MatchString(above) {
				p.first--
			}
			return false
		}
		if !ok || !filler.MatchString(line) {
			return false
		}
		if line != "" {
			p.first = i
		}
	}
	return true
}

// latenciesOf returns the entries of one invocation, in milliseconds.
func latenciesOf(doc *text.Doc, group []printout) []entry {
	var entries []entry
	seen, noted := map[string]bool{}, map[[2]string]bool{}
	noteOnce := func(p printout, subject string, draft note.Draft) {
		if key := [2]string{subject, p.name}; !noted[key] {
			noted[key] = true
			doc.Note(p.first, draft)
		}
	}
	for _, p := range group {
		if p.unit == "" {
			noteOnce(p, "kind", note.NotLatency.Say("The histogram of %s was left out, since it is not of latencies.", p.name))
			continue
		}
		if p.unit == unnamedUnit {
			p.unit = "us"
			noteOnce(p, "unit", unitAssumed(p.name, "Give the map a name that ends in _ns, _us or _ms."))
		}
		key := label.Key(p.labels)
		if seen[key] {
			noteOnce(printout{first: p.first}, "sum", intervalsSummed(p.labels[tracerLabel]))
		}
		seen[key] = true
		for _, e := range p.entries {
			e.span, e.labels, e.key = e.inMilliseconds(p.unit), p.labels, key
			entries = append(entries, e)
		}
	}
	return entries
}

func intervalsSummed(tracer string) note.Draft {
	kind := note.IntervalsSummed
	if tracer == bpftrace {
		kind = note.PrintoutsSummed
	}
	return kind.Say("The histograms of several intervals were summed.")
}
