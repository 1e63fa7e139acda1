package lex

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestPlainNumbersAreRoundedAsByStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		digits := strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
		at := 1 + random.IntN(len(digits))
		text := digits[:at] + "." + digits[at:]
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := ParseNumber(text, '.'); !ok || got.Value != want || got.Plain != text {
			t.Fatalf("%s gave %v", text, got)
		}
	}
}
