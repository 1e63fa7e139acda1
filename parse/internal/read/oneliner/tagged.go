package oneliner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	tag           = `([\pL\d][\w.+/ -]{0,30}?)`
	programFigure = `(?:Time: (\d+\.\d+) ms(?: \([\d:. d]+\))?|tps = (\d+(?:\.\d+)?)(?: \((?:without|including|excluding) [a-z ]+\))?)`
)

// taggedLine is a line of psql or pgbench with a variant's name before or after it.
//
//	master: tps = 812.4
//	Time: 35.2 ms (patched)
//	Time: 34.9 ms <- v2
var taggedLine = regexp.MustCompile(`^\s*(?:` + tag + `:\s+)?` + programFigure + `(?:\s+(?:\(` + tag + `\)|(?:<-+|--|#) ?` + tag + `))?\s*$`)

// taggedSample reads a taggedLine whose tag is the name of a variant.
func taggedSample(doc *text.Doc, index int) (block.Sample, bool) {
	line := doc.Lines[index]
	// The two tps lines of an old pgbench are one run.
	if !isReadable(line) || !text.ContainsAny(line.Text, "Time: ", "tps = ") || strings.Contains(line.Text, "(including connections") {
		return block.Sample{}, false
	}
	// Most such lines are bare, and are spared the pattern.
	start := strings.TrimSpace(line.Text)
	if (strings.HasPrefix(start, "Time: ") || strings.HasPrefix(start, "tps = ")) && !strings.ContainsAny(start, "(<#-") {
		return block.Sample{}, false
	}
	m := taggedLine.FindStringSubmatch(line.Text)
	if m == nil || m[1] != "" && m[4]+m[5] != "" {
		return block.Sample{}, false
	}
	name, kind := m[1]+m[4]+m[5], figure.KindOfUnit(unit.TPS)
	if m[2] != "" {
		kind = figure.KindOfUnit(unit.Milliseconds)
	}
	value, err := figure.Written{Number: cmp.Or(m[2], m[3]), Line: index}.Read(doc, '.')
	isVariant := lex.NamesSide(name) && !fileOrRun.MatchString(name)
	return kind.Sample(value, measure.Labels{label.Variant: name}, doc.Origin(index)), err == nil && isVariant
}

// fileOrRun matches a tag that names a file or one run: "master/1", "master.log", "master run 2".
var fileOrRun = regexp.MustCompile(`[^w]/|\.\pL+$|(?i)run ?\d`)

// readTagged returns a block for each stretch of tagged lines that names a baseline and another variant.
func readTagged(doc *text.Doc) []block.Block {
	var blocks []block.Block
	for i := 0; i < len(doc.Lines); i++ {
		samples, last := taggedStretch(doc, i)
		isBase := func(s block.Sample) bool { return lex.NamesBaseline(s.Labels[label.Variant]) }
		if slices.ContainsFunc(samples, isBase) && slices.ContainsFunc(samples, func(s block.Sample) bool { return !isBase(s) }) {
			doc.Claim(i, last)
			blocks = append(blocks, block.Block{
				FirstLine: doc.Lines[i].Number, LastLine: doc.Lines[last].Number,
				Content:  unit.Plural(len(samples), "figure") + " named by variant",
				Compares: true, Labels: measure.Labels{}, Samples: block.SamplesOf(samples...),
			})
		}
		i = last
	}
	return blocks
}

// taggedStretch reads the tagged lines from index first on, and returns the index of
// the last. It goes on past a blank line only for a variant that it has not seen.
//
//	master: Time: 41.0 ms
//
//	patched: Time: 35.2 ms    the same stretch; another "master:" would begin a new one
func taggedStretch(doc *text.Doc, first int) (samples []block.Sample, last int) {
	var seen []string
	last = first
	for i := first; i < len(doc.Lines) && i <= last+2 && (i == first || !doc.ChangesVoice(i)); i++ {
		if i > first && text.IsBlank(doc.Lines[i].Text) {
			continue
		}
		sample, ok := taggedSample(doc, i)
		known := slices.Contains(seen, sample.Labels[label.Variant])
		if !ok || known && i > last+1 || !known && len(seen) == maxTags {
			break
		}
		if !known {
			seen = append(seen, sample.Labels[label.Variant])
		}
		samples, last = append(samples, sample), i
	}
	return samples, last
}

// maxTags is more variants than anyone sets side by side.
const maxTags = 64
