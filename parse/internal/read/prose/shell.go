package prose

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var shellTime = regexp.MustCompile(`^\s*(real|user|sys)\s+(?:(\d{1,6}m ?\d\d?[.,]\d{1,6}s)|(\d{1,9}[.,]\d\d))\s*$`)

// ReadShellTimes claims the output of the shell's time, of which it takes the
// elapsed time. Beside other results it only says how long they took to get.
func ReadShellTimes(doc *text.Doc) ([]block.Block, error) {
	var blocks []block.Block
	var lines []int
	adjacent := false
	for i, line := range doc.Lines {
		// The time of a command that failed is no result.
		if line.Claimed || strings.Contains(line.Text, "ERROR:") || strings.Contains(line.Text, "error:") {
			return nil, nil
		}
		m := shellTime.FindStringSubmatch(line.Text)
		if m == nil {
			adjacent = adjacent && strings.TrimSpace(line.Text) == ""
			continue
		}
		if m[1] == "real" {
			number := strings.TrimSuffix(figure.FlattenDurations(m[2]), " s") + m[3]
			seconds, valid := figure.Parse(strings.Replace(number, ",", ".", 1), '.')
			if !valid {
				continue
			}
			if !adjacent {
				blocks, adjacent = append(blocks, block.Block{FirstLine: line.Number, Labels: measure.Labels{}}), true
			}
			kind, block := figure.ParseKind("elapsed:s"), &blocks[len(blocks)-1]
			block.Samples = append(block.Samples, kind.Sample(kind.Convert(seconds), measure.Labels{}, doc.Origin(i)))
			block.Content = unit.Plural(len(block.Samples), "elapsed time")
		}
		if adjacent {
			blocks[len(blocks)-1].LastLine, lines = line.Number, append(lines, i)
		}
	}
	for _, i := range lines {
		doc.Claim(i, i)
	}
	return blocks, nil
}
