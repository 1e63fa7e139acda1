package report_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report"
)

func TestJSONThatIsWrittenInPiecesIsThatOfTheWhole(t *testing.T) {
	var result compare.Result
	for _, count := range []int{0, 1, 63, 64, 65, 128, 20_000, 3} {
		series := measure.Series{Metric: "time", Labels: measure.Labels{"runs": "\n   \"runs\": [\n   ]"}, Unechoed: true}
		history := compare.History{Case: measure.Labels{"points": "["}}
		for i := range count {
			run := measure.Sample{Value: float64(i), When: "<noon>"}
			if i%200 == 64 {
				run.Bounds = &measure.Bounds{Low: run.Value}
			}
			series.Runs, history.Points = append(series.Runs, run), append(history.Points, compare.HistoryPoint{Value: run.Value})
		}
		result.Series, result.Histories = append(result.Series, series), append(result.Histories, history)
	}
	var got bytes.Buffer
	if err := report.Write(&got, "json", &result, report.Options{}); err != nil {
		t.Fatal(err)
	}
	want, err := json.MarshalIndent(&result, "", " ")
	if err != nil || got.String() != string(want)+"\n" {
		t.Errorf("got %d bytes that differ from the whole's %d (%v)", got.Len(), len(want)+1, err)
	}
}
