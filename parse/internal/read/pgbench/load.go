package pgbench

import (
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const stepNames = `((?:drop|create) tables|(?:client|server)-side generate|generate|vacuum|(?:primary|foreign) keys)`

var (
	loadEnd    = regexp.MustCompile(`^done in \S+ s \(` + stepNames)
	loadStep   = regexp.MustCompile(stepNames + ` ` + lex.Decimal + ` s`)
	loaded     = regexp.MustCompile(`^done in ` + lex.Decimal + ` s \(((?:` + loadStep.String() + `(?:, )?)+)\)\.?$`)
	accounts   = regexp.MustCompile(`^\d+ of (\d{1,12})00000 tuples \(\d+%\) (?:of pgbench_accounts )?done`)
	partitions = regexp.MustCompile(`^creating (\d+) partitions`)
	failure    = regexp.MustCompile(`^pgbench: (error|fatal): `)
)

// stepLetter is a step's letter in --init-steps.
func stepLetter(step string) string {
	if step == "create tables" {
		return "t"
	}
	return step[:1]
}

// ReadLoads returns a block for each pgbench -i that printed its time, as versions from 13 on do. Read has
// claimed those lines as mere preparation, so this is for a file in which nothing else was measured.
func ReadLoads(doc *text.Doc) ([]block.Block, error) {
	if !doc.HasLine(mayBeOfLoad) {
		return nil, nil
	}
	r := &loadReader{reader: reader{doc: doc}, first: -1, labels: measure.Labels{}}
	for i, line := range doc.Lines {
		if mayBeOfLoad(line.Text) {
			r.readLoadLine(i, text.Fold(line.Text))
		}
	}
	r.giveUp()
	if len(r.loads) == 0 {
		return nil, nil
	}
	doc.Notes = append(doc.Notes, r.flaws...)
	return r.loads, nil
}

// loadReader splits a file into loads.
type loadReader struct {
	reader
	loads []block.Block
	// flaws count only if there are loads.
	flaws []measure.Note
	// first is the index of the open load's first line, or -1.
	first  int
	labels measure.Labels
}

func (r *loadReader) readLoadLine(i int, line string) {
	if line == "dropping old tables..." {
		r.giveUp()
	}
	if r.first < 0 && (preparation.MatchString(line) && !strings.HasPrefix(line, "done in") || loadEnd.MatchString(line)) {
		r.first = i
	}
	if m := accounts.FindStringSubmatch(line); m != nil {
		r.labels[label.Scale] = m[1]
	}
	if m := partitions.FindStringSubmatch(line); m != nil {
		r.labels["partitions"] = m[1]
	}
	switch m := loaded.FindStringSubmatch(line); {
	case m != nil:
		r.loads = append(r.loads, r.loadBlock(r.first, i, r.labels, m))
	case loadEnd.MatchString(line):
		r.flaw(i, note.BadLines.Say("The figures in %.80q cannot be read, so the line was not used.", line).Advise("Restore the line as pgbench printed it."))
	case failure.MatchString(line):
		r.flaw(i, note.AbortedRun.Say("pgbench failed here, so a load or a run is missing: %.160q.", line))
	default:
		return
	}
	r.first, r.labels = -1, measure.Labels{}
}

// giveUp ends a load that never said that it was done.
func (r *loadReader) giveUp() {
	if r.first >= 0 {
		r.flaw(r.first, note.Truncated.Say("This call of pgbench ends without a time, so it is not counted."))
	}
	r.first, r.labels = -1, measure.Labels{}
}

func (r *loadReader) flaw(i int, draft note.Draft) {
	r.flaws = append(r.flaws, draft.At(r.doc.Origin(i)))
}

// loadBlock takes the match of "done in 0.29 s (drop tables 0.01 s, ...)".
func (r *reader) loadBlock(first, last int, labels measure.Labels, done []string) block.Block {
	inMilliseconds := func(seconds string) lex.Figure {
		value, _ := strconv.ParseFloat(seconds+"e3", 64) // the pattern has matched it, and this keeps 1.07 s at exactly 1070 ms
		return lex.Figure{Value: value, Resolution: lex.Step(seconds) * 1000, Index: last}
	}
	b := block.Block{
		FirstLine: r.doc.Lines[first].Number, LastLine: r.doc.Lines[last].Number, Content: "1 load", Labels: labels, Loads: true,
		Samples: block.SamplesOf(r.sample(metric.LoadTime, measure.Primary, nil, inMilliseconds(done[1]))),
	}
	for _, step := range loadStep.FindAllStringSubmatch(done[2], -1) {
		// Either side generates the same data, so the two are set against each other.
		name := step[1]
		if side, generates := strings.CutSuffix(name, "-side generate"); generates {
			name, labels["generated_by"] = "generate", side
		}
		labels["init_steps"] += stepLetter(name)
		b.Samples.Add(r.sample(metric.LoadStepTime, measure.Detail, measure.Labels{"step": name}, inMilliseconds(step[2])))
	}
	r.doc.Claim(last, last)
	return b
}

var mayBeOfLoad = regexp.AnyOf("...", " tuples ", "done in ", "pgbench").MatchString
