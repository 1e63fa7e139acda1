package serverlog

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

func readOne(r *Reader, source, content string) (*Log, error) {
	return r.Read(source, bufio.NewReaderSize(strings.NewReader(content), 64<<10))
}

// readAll names the files 1.log, 2.log and so on.
func readAll(t *testing.T, options Options, contents ...string) (*Reader, []*Log) {
	t.Helper()
	r := NewReader(options)
	t.Cleanup(r.Close)
	var logs []*Log
	for i, content := range contents {
		log, err := readOne(r, fmt.Sprintf("%d.log", i+1), content)
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, log)
	}
	return r, logs
}

// whole measures some files without windows, and adds the notes of reading them.
func whole(t *testing.T, contents ...string) measure.Set {
	t.Helper()
	r, logs := readAll(t, Options{}, contents...)
	_, set, err := r.Measure(logs, nil, nil, nil)
	if err == nil {
		err = sets.Check(&set)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, log := range logs {
		set.Notes = append(set.Notes, log.Notes...)
	}
	return set
}

var ten = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)

func instant(seconds float64) measure.Instant {
	return measure.Instant(ten.UnixMicro() + int64(seconds*1e6))
}

// at writes a line with the default prefix, so many seconds after ten o'clock.
func at(seconds float64, pid int, text string) string {
	return fmt.Sprintf("%s UTC [%d] %s\n", time.UnixMicro(int64(instant(seconds))).UTC().Format("2006-01-02 15:04:05.000"), pid, text)
}

func spellEvents(set measure.Set) string {
	var spelled []string
	for _, e := range set.Events {
		text := fmt.Sprintf("%s[%s]@%g", e.Kind, e.Subject, float64(e.Time-instant(0))/1e6)
		if e.Duration != nil {
			text += fmt.Sprintf("+%g", *e.Duration)
		}
		if e.Values["unfinished"] > 0 {
			text += "?"
		}
		if e.Holders != nil {
			text += fmt.Sprint(e.Holders)
		}
		spelled = append(spelled, text)
	}
	return strings.Join(spelled, " ")
}

// spellStatements has each one's count and total time.
func spellStatements(set measure.Set) string {
	var spelled []string
	for _, d := range set.Distributions {
		spelled = append(spelled, fmt.Sprintf("%s: %d in %.3f", d.Labels[metric.Query], d.Count, *d.Mean*float64(d.Count)))
	}
	return strings.Join(spelled, "; ")
}

func spellNotes(notes []measure.Note) string {
	var spelled []string
	for _, n := range notes {
		spelled = append(spelled, fmt.Sprintf("%s:%d", n.Code, n.Line))
	}
	return strings.Join(spelled, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
