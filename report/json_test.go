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
	for _, count := range []int{0, 1, 255, 256, 257, 512, 20_000, 3} {
		series := measure.Series{Metric: "time", Labels: measure.Labels{"runs": "\n   \"runs\": [\n   ]"}, Unechoed: true}
		for i := range count {
			series.Runs = append(series.Runs, measure.Sample{Value: float64(i), Bounds: &measure.Bounds{High: new(1e6)}})
		}
		result.Series = append(result.Series, series)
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
