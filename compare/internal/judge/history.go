package judge

import (
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/stat"
)

// MinNights is the fewest nights that a new one is judged against, and AmpleNights the fewest that go without a warning.
const (
	MinNights   = 3
	AmpleNights = 10
)

// byHistory judges the candidate's runs, as one night, against the spread between earlier nights.
func (t Terms) byHistory(j Judgement, nights, tonight sets.Runs) Judgement {
	if len(nights) < MinNights {
		j.Method, j.Reason, j.ChangePct = History, TooFewNights, new(100*(*j.CandidateValue / *j.BaseValue - 1))
		return j
	}
	test := stat.Predicted(sideOf(nights), sideOf(tonight))
	j = t.byTest(test, max(sideOf(nights).Resolution, sideOf(tonight).Resolution))
	if j.Method = History; j.RunsNeeded != nil { // more runs do not help
		j.Reason, j.RunsNeeded, j.ResolvesPct, j.VariationPct = NightsVary, nil, new(ToPercent(test.Reach())), 100*test.Variation()
	}
	return j
}
