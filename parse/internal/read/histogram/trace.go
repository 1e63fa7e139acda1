package histogram

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The programs behind a trace, as values of label.Tracer.
const (
	biolatency = "biolatency"
	bpftrace   = "bpftrace"
)

var (
	banner = regexp.MustCompile(`^(Tracing .*Ctrl-C.*|Attach(ing|ed) \d+ probes?\.*)$`)
	// filler is what tracers print between histograms: ^C, the time, and averages.
	filler = regexp.MustCompile(`^(\^C|` + lex.TimeOfDay + `:?|avg = \d.*)?$`)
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
	var invocations [][]printout
	end := 0
	for i := 0; i < len(doc.Lines); i++ {
		p, err := printoutAt(doc, i)
		if err != nil {
			return nil, err
		}
		if p == nil {
			continue
		}
		if joined := p.takeLinesAbove(doc, end); !joined || len(invocations) == 0 {
			invocations = append(invocations, nil)
		}
		doc.Claim(p.first, p.last)
		invocations[len(invocations)-1] = append(invocations[len(invocations)-1], *p)
		i, end = p.last, p.last+1
	}
	var blocks []block.Block
	for _, printouts := range invocations {
		histograms, err := buildHistograms(doc, latenciesOf(doc, printouts))
		if err != nil {
			return nil, err
		}
		if len(histograms) > 0 {
			origin := doc.Origin(printouts[0].first)
			blocks = append(blocks, block.Block{
				FirstLine: origin.Line, LastLine: doc.Lines[printouts[len(printouts)-1].last].Number,
				Content: unit.Plural(len(histograms), "latency histogram") + " from " + printouts[0].labels[label.Tracer],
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

// takeLinesAbove extends p upwards over the tracer's own lines, but not above floor,
// where the printout before it ended. It reports whether both are of one invocation:
// they are if only blank lines and a time such as "10:05:01" part them, and are not
// after a banner such as "Attaching 2 probes...".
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

// latenciesOf returns the entries of one invocation, in milliseconds. It leaves out
// the maps that hold no latencies, with a note.
func latenciesOf(doc *text.Doc, printouts []printout) []entry {
	var entries []entry
	seen, noted := map[string]bool{}, map[[2]string]bool{}
	noteOnce := func(p printout, subject string, draft note.Draft) {
		if key := [2]string{subject, p.name}; !noted[key] {
			noted[key] = true
			doc.Note(p.first, draft)
		}
	}
	for _, p := range printouts {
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
			noteOnce(printout{first: p.first}, "sum", intervalsSummed(p.labels[label.Tracer]))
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
