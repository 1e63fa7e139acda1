package parse_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse"
)

func TestAThreadThatEndsEarlyIsNotedUnlessItsWorkWasDone(t *testing.T) {
	for notes, early := range map[string]string{"log-differs": thread(1, 0, 300, always(10_000)), "!log-differs": thread(1, 0, 1000, always(3000))} {
		checkNotes(t, tree{"r/log.7": tenSeconds(0, 100), "r/log.7.1": early}.described(t, "r"), notes)
	}
}

func TestLargeThreadsStayWithTheirOwnRun(t *testing.T) {
	large := func(client, start int) string {
		return thread(client, start, 40_000, func(i int) int { return 1 + i + start })
	}
	files := tree{"r/log.7": large(0, 0), "r/log.7.1": large(1, 0), "r/log.7.1.gz": large(1, 0), "r/log.7.gz": large(0, 0), "r/log.8": large(0, 2), "r/log.8.1": large(1, 2)}
	var medians []float64
	for _, d := range files.described(t, "r").Distributions {
		if medians = append(medians, d.Percentiles["p50"].Low); d.Count != 80_000 {
			t.Errorf("%s has %d transactions", d.Source, d.Count)
		}
	}
	if !slices.Equal(medians, []float64{20.0005, 20.0005, 20.0025}) {
		t.Errorf("the medians are %v", medians)
	}
	_, err := parse.Read(files.inputs("r/log.8 r/log.8.1"), parse.Options{Compare: true})
	if err == nil || !strings.Contains(err.Error(), "r/log.8.1: it is a thread of the same run as r/log.8") {
		t.Errorf("the error is %v", err)
	}
}

func TestAPauseThatNoTransactionSpansIsNotBlamedOnTheServer(t *testing.T) {
	lines := slices.Collect(strings.Lines(tenSeconds(0, 100)))
	later := slices.Collect(strings.Lines(tenSeconds(int(time.Hour.Seconds()), 100)))
	notes := tree{"log": strings.Join(append(lines[:500], later[500:]...), "")}.described(t, "log").Notes
	if !slices.ContainsFunc(notes, func(n measure.Note) bool { return n.Code == "stall" && strings.Contains(n.Advice, "its clock was set") }) {
		t.Errorf("the notes are %+v", notes)
	}
}
