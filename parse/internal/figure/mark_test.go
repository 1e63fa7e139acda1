package figure

import (
	"testing"

	"github.com/pgverdict/pgverdict/internal/lex"
)

func TestManyNumbersWeighAsTheyDoOneByOne(t *testing.T) {
	numbers := map[int]string{5000: "1,250", 5001: "2.500", 9000: "3,125", 9001: "7,5", 12500: "4.750", 12999: "81234"}
	number := func(i int) Written {
		if numbers[i] == "" {
			return Written{Number: "2.5", Line: i}
		}
		return Written{Number: numbers[i], Line: i}
	}
	var together, singly Evidence
	together.WeighAll(13000, number)
	for i := range 13000 {
		singly.Weigh(number(i), false)
	}
	if together != singly || together.comma.Line != 5000 || together.point.Line != 5001 || together.commas != 1 {
		t.Errorf("%+v, but one by one %+v", together, singly)
	}
}

func TestANumberThatQuicklyProvesThePointReadsInNoOtherWay(t *testing.T) {
	proofs := 0
	for _, number := range []string{"1.5", "12.48", "12.480", "0.125", "1.2345", "1234.567", "12.", ".5", "1.23.456", "1.5k", "1,5", "15", "1.5e3", "-1.5"} {
		_, withPoint := lex.ParseNumber(number, '.')
		_, withComma := lex.ParseNumber(number, ',')
		if lex.ProvesPoint(number) {
			if proofs++; !withPoint || withComma {
				t.Errorf("%s proves nothing", number)
			}
		}
	}
	if proofs != 3 {
		t.Errorf("%d proofs", proofs)
	}
}
