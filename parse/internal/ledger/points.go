package ledger

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// NearThousand is empty unless all figures of a file could be whole numbers whose thousands a point groups. It then has,
// of each metric, the least that is written as 1.204 is, and the greatest that is written as 981 is.
func NearThousand(blocks []*block.Block) (near []block.Sample) {
	for _, b := range blocks {
		for s := range b.Samples.All {
			digits, decimals, pointed := strings.Cut(strings.TrimLeft(s.Text, "+-"), ".")
			if digits == "" || len(digits) > 3 || digitsOf(digits) != digits || pointed && (digits[0] == '0' || len(decimals) != 3) {
				return nil
			}
			if s.Value > 0 && (pointed && len(digits) == 1 || !pointed && len(digits) == 3) {
				near = withNearer(near, s)
			}
		}
	}
	for i := range near {
		near[i].Text = strings.Clone(near[i].Text) // so that the file's text can go
	}
	return near
}

func hasPoint(s block.Sample) bool { return strings.Contains(s.Text, ".") }

// withNearer keeps one sample of each metric and spelling.
func withNearer(near []block.Sample, s block.Sample) []block.Sample {
	at := slices.IndexFunc(near, func(other block.Sample) bool { return other.Metric == s.Metric && hasPoint(other) == hasPoint(s) })
	if at < 0 {
		return append(near, s)
	}
	if hasPoint(s) && s.Value < near[at].Value || !hasPoint(s) && s.Value > near[at].Value {
		near[at] = s
	}
	return near
}

// DoubtPoints notes a figure that was read as hundreds of times below another, and would be near it if its point grouped thousands.
//
//	1.204 ms   981 ms    a doubt
//	1.204 ms   150 ms    none
//	1.204 s    981 ms    none
func DoubtPoints(files []*block.File) []measure.Note {
	const mostApart = 4
	var near []block.Sample
	for _, file := range files {
		for _, s := range file.NearThousand {
			if file.Uses(measure.Note{Origin: s.Origin}) {
				near = withNearer(near, s)
			}
		}
	}
	for _, pointed := range group.Filter(near, hasPoint) {
		for _, whole := range near {
			if grouped := 1000 * pointed.Value; whole.Metric == pointed.Metric && whole.Value < grouped && grouped < mostApart*whole.Value {
				return []measure.Note{note.UnreadFigures.Say("The point in %q (%s) was read as a decimal point, but beside %q (%s) it may mark thousands.",
					pointed.Text, phrase.Place(pointed.Origin), whole.Text, phrase.Place(whole.Origin)).
					Advise("Pass --decimal comma if it does, and else --decimal point.").At(pointed.Origin)}
			}
		}
	}
	return nil
}
