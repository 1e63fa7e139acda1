package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// test is one way in which a comparison gets its verdict, in the words of a footer.
type test struct {
	used func(*compare.Comparison) bool
	// name stands in a list of tests, and why explains it on a page.
	name, why string
}

func by(method compare.Method) func(*compare.Comparison) bool {
	return func(x *compare.Comparison) bool { return x.Method == method }
}

func knownTests() []test {
	return []test{
		{by(compare.Welch), "Welch's t test", ""},
		{by(compare.Trimmed), "Yuen's trimmed t test", "Yuen's test is used where a few runs lie far out."},
		{
			func(x *compare.Comparison) bool { return x.Method == compare.Interleaved && len(x.TrimmedRuns) == 0 }, "a paired t test over interleaved rounds", pairedBecause,
		},
		{
			func(x *compare.Comparison) bool { return x.Method == compare.Interleaved && len(x.TrimmedRuns) > 0 }, "a trimmed t test over interleaved rounds", pairedBecause,
		},
		{by(compare.Paired), "a paired t test along each curve", "A curve is judged as a whole, and a repeated point also by itself."},
		{
			by(compare.AgainstHistory), "a t test against the spread between nights",
			"Each night counts as one run, the mean of its own, and only the nights since the level last changed count.",
		},
		{by(compare.AssumedNoise), "a z test with the declared noise", ""},
		{by(compare.BucketBounds), "the bounds of the buckets", ""},
		{func(x *compare.Comparison) bool { return x.Method == compare.Shares && x.P != nil }, "a test on the shares of lost transactions", ""},
		{
			func(x *compare.Comparison) bool { return x.ClearGapPct != nil }, "the rule of the clear gap",
			"A gap is clear if even the candidate's best run is far worse than the baseline's median, which disturbed runs hardly move.",
		},
	}
}

const pairedBecause = "Rounds are paired where that makes the interval much narrower."

// tests names those that the answer rests on.
func (c *composer) tests() []doc.Block {
	judged := c.primary
	if len(judged) == 0 {
		judged = c.Comparisons
	}
	if len(judged) == 0 {
		return nil
	}
	var names, reasons []string
	for _, t := range knownTests() {
		count := len(group.Filter(judged, t.used))
		if count > 0 && count < len(judged) {
			t.name += fmt.Sprintf(" (%d of %d)", count, len(judged))
		}
		if count > 0 {
			names, reasons = append(names, t.name), append(reasons, t.why)
		}
	}
	if len(names) == 0 {
		return []doc.Block{{Paragraph: "No test was made, since no comparison has repeats above zero on both sides."}}
	}
	margin, listed := unit.Short(c.MarginPct, 3)+"%", strings.Join(names, ", ")
	if slices.ContainsFunc(judged, func(x *compare.Comparison) bool { return x.CIPct != nil }) {
		listed += phrase.Agree(len(names), "", ",") + " on the logarithms of whole runs"
	}
	listed = strings.ToUpper(listed[:1]) + listed[1:]
	return []doc.Block{
		{Only: doc.Brief, Paragraph: listed + "; margin " + margin + "."},
		{Only: doc.Page, Paragraph: joined(" ", listed+".", joined(" ", group.Unique(reasons)...), c.meansInWords(), "The figures are geometric means, and a whole run is the unit of evidence. "+
			"The margin, the largest change that counts as none, is "+margin+". The adjusted p allows for the number of comparisons: "+
			"a loss that does not survive it is suspect, and a gain inconclusive.", orderInWords(judged))},
	}
}

func orderInWords(judged []*compare.Comparison) string {
	switch {
	case slices.ContainsFunc(judged, func(x *compare.Comparison) bool { return len(x.Rounds) == 0 && x.CIPct != nil }):
		return "No test can tell a drift of the machine from a change, unless the variants' runs were interleaved."
	case slices.ContainsFunc(judged, func(x *compare.Comparison) bool { return len(x.Rounds) > 0 }):
		return "The variants ran in turns, which keeps most of what the machine did out of the change."
	}
	return ""
}

func (c *composer) meansInWords() string {
	switch {
	case slices.ContainsFunc(c.Summaries, func(s compare.Summary) bool { return s.P != nil }):
		return "The geometric mean over cases is tested likewise, taking run i of all cases for one run of the suite."
	case slices.ContainsFunc(c.Summaries, func(s compare.Summary) bool { return s.CIPct != nil }):
		return "The interval of a geometric mean over cases is the mean of theirs."
	}
	return ""
}
