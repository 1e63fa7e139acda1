package parse

import (
	"testing"

	"github.com/pgverdict/pgverdict/measure"
)

func TestATextFollowsItsPrecedentOnlyWithLikeNotes(t *testing.T) {
	with := func(code, source string, severity measure.Severity, line int) outcome {
		return outcome{[]bool{true}, []measure.Note{{Code: code, Severity: severity, Origin: measure.Origin{Source: source, Line: line}}}}
	}
	first := with("column-roles", "a.csv", measure.Info, 1)
	if !first.isLike(with("column-roles", "b.csv", measure.Info, 1)) {
		t.Error("the same note in another file differs")
	}
	for _, other := range []outcome{{claimed: []bool{true}}, with("unit-assumed", "b.csv", measure.Info, 1), with("column-roles", "b.csv", measure.Warning, 1), with("column-roles", "b.csv", measure.Info, 2)} {
		if first.isLike(other) {
			t.Errorf("%+v passes for %+v", other, first)
		}
	}
}
