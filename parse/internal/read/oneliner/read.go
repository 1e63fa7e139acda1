// Package oneliner reads comparisons that fit on a line, and checks the arithmetic in them.
//
//	scan base=120ms patch=95ms 1.26x
//	sort: 120 ms -> 95 ms (-21%)
//
// It also reads lines of psql and pgbench that were each tagged with a variant,
// such as "master: tps = 812".
package oneliner

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// maxLine is far more than anyone means to be read as one line.
const maxLine = 1024

var (
	pair      = regexp.MustCompile(`([\pL][\w.-]*)=([^\s,;=]+)`)
	pairsLine = regexp.MustCompile(`^[\s#\[]*([\pL][\w.-]*=[^\s,;=]+[\s,;]*)+$`)
)

// Read returns a block for each one-liner, and claims its lines. A line of
// key=value pairs labels the one-liners right below it.
//
//	clients=8 io_method=worker
//	scan base=120ms patch=95ms    both have clients=8 and io_method=worker
//	sort base=40ms patch=38ms
func Read(doc *text.Doc) ([]block.Block, error) {
	var blocks []block.Block
	var lines []line
	var numbers []figure.Written
	var used [][2]int
	var labels measure.Labels
	heading := 0
	for i := 0; i < len(doc.Lines); i++ {
		current := doc.Lines[i]
		if strings.Trim(current.Text, " \t-=`") == "" {
			continue
		}
		if !isReadable(current) || current.Quote != doc.Lines[heading].Quote {
			labels = nil
		}
		if !isReadable(current) {
			continue
		}
		l, ok := parseLine(current.Text, i)
		if !ok {
			labels, heading = labelsIn(current.Text), i
			continue
		}
		first := i
		for i+1 < min(first+4, len(doc.Lines)) && isReadable(doc.Lines[i+1]) && l.takeWrappedTail(doc.Lines[i+1].Text, i+1) {
			i++
		}
		lines, numbers = append(lines, l), append(numbers, l.numbers()...)
		used = append(used, [2]int{first, i})
		if labels != nil {
			used = append(used, [2]int{heading, heading})
		}
		blocks = append(blocks, block.Block{
			FirstLine: current.Number, LastLine: doc.Lines[i].Number, Content: "one-line comparison",
			Compares: true, Labels: label.Merge(labels),
		})
	}
	witness := figure.MarkWitness(numbers)
	var claims figure.Checksum
	for i, l := range lines {
		samples, err := l.samples(doc, witness, &claims)
		if err != nil {
			return nil, err
		}
		blocks[i].Samples = block.SamplesOf(samples...)
	}
	claims.Close(doc)
	for _, span := range used {
		doc.Claim(span[0], span[1])
	}
	return append(blocks, readTagged(doc)...), nil
}

func isReadable(line text.Line) bool { return !line.Claimed && len(line.Text) <= maxLine }

// labelsIn reads a line that has only key=value pairs; it returns nil for any other.
func labelsIn(line string) measure.Labels {
	line = strings.TrimRight(line, " \t:]")
	if !strings.Contains(line, "=") || !pairsLine.MatchString(line) {
		return nil
	}
	labels := measure.Labels{}
	for _, m := range pair.FindAllStringSubmatch(line, -1) {
		labels[m[1]] = m[2]
	}
	return labels
}
