package freeform

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

func TestALineIsSplitAsTheExpressionOfItsStyleWouldSplitIt(t *testing.T) {
	pieces := []string{" ", " ", " ", "  ", "\t", "\r", "\v", "\u00a0", "scan", "12.5", "ms", "s", "%", "(", ")", "[", "]", "±", "+/-", "é", "\xff", "**"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		line := ""
		for range random.IntN(10) {
			line += pieces[random.IntN(len(pieces))]
		}
		for style, pattern := range map[Style]*regexp.Regexp{Gaps: gapCell, Words: wordCell} {
			if got, want := style.split(line), cellsMatching(pattern, line); !slices.Equal(got, want) {
				t.Fatalf("%q in style %d: %+v, not %+v", line, style, got, want)
			}
		}
	}
}
