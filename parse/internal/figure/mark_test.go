package figure

import "testing"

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
