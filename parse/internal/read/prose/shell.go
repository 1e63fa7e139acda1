package prose

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var shellTime = regexp.MustCompile(`^\s*(real|user|sys)\s+(?:(\d{1,6}m ?\d\d?[.,]\d{1,6}s)|(\d{1,9}[.,]\d\d))\s*$`)

// ReadShellTimes claims the output of the shell's time. It takes nothing from a file
// with other results, where that only says how long they took to get.
//
//	real  1m2.500s    an elapsed time of 62.5 s
//	user  0m0.012s
//	sys   0m0.004s
func ReadShellTimes(doc *text.Doc) ([]block.Block, error) {
	var blocks []block.Block
	var lines []int
	adjacent := false
	for i, line := range doc.Lines {
		// The time of a command that failed is no result.
		if line.Claimed || text.ContainsAny(line.Text, "ERROR:", "error:") {
			return nil, nil
		}
		m := shellTime.FindStringSubmatch(line.Text)
		if m == nil {
			adjacent = adjacent && text.IsBlank(line.Text)
			continue
		}
		if m[1] == "real" {
			number := strings.TrimSuffix(figure.FlattenDurations(m[2]), " s") + m[3]
			seconds, valid := figure.Parse(strings.Replace(number, ",", ".", 1), '.')
			if !valid {
				continue
			}
			if !adjacent {
				blocks = append(blocks, block.Block{FirstLine: line.Number, Loose: true, Labels: measure.Labels{}})
				adjacent = true
			}
			seconds.Text = "" // the shell printed these lines, so they need no ledger
			kind, b := figure.ParseKind("elapsed:s"), &blocks[len(blocks)-1]
			b.Samples.Add(kind.Sample(kind.Convert(seconds), measure.Labels{}, doc.Origin(i)))
			b.Content = unit.Plural(b.Samples.Len(), "elapsed time")
		}
		if adjacent {
			blocks[len(blocks)-1].LastLine = line.Number
			lines = append(lines, i)
		}
	}
	for _, i := range lines {
		doc.Claim(i, i)
	}
	return blocks, nil
}
