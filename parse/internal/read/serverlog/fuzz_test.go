package serverlog

import (
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/sets"
)

// seeds are short pieces of the recordings of one format, since the fuzzer is slow on long inputs.
func seeds(f *testing.F, ending string, lines int) (pieces []string) {
	all := recordings(f)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if filepath.Ext(name) == ending {
			for piece := range slices.Chunk(strings.SplitAfter(all[name], "\n"), lines) {
				pieces = append(pieces, strings.Join(piece, ""))
			}
		}
	}
	return pieces
}

func fuzzContents(f *testing.F, contents []string) {
	for _, content := range contents {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) { checkReading(t, content, "") })
}

func FuzzStderr(f *testing.F) {
	contents := seeds(f, ".log", 25)
	for _, wrap := range wrappings {
		contents = append(contents, wrap.all(plainLog))
	}
	fuzzContents(f, contents)
}

func FuzzCSVLog(f *testing.F) { fuzzContents(f, seeds(f, ".csv", 12)) }

func FuzzJSONLog(f *testing.F) { fuzzContents(f, seeds(f, ".json", 4)) }

func FuzzGivenPrefix(f *testing.F) {
	for name, prefix := range prefixes {
		f.Add(recordings(f)[name][:800], prefix)
	}
	f.Fuzz(checkReading)
}

// imitation matches the end of a severity, a time of day, and a session ID.
var imitation = regexp.MustCompile(`:  |\d\d:\d\d:\d\d|[4-9][\da-f]{7}\.[\da-f]`)

// FuzzDetectedPrefix holds that no name of a user, a database or an application changes what is read.
func FuzzDetectedPrefix(f *testing.F) {
	for _, name := range []string{"app", "[unknown]", "worker 12", "pool-7 [3]", "10.0.0.1(5432)", "2026", "a:b", "job-1772445000.120"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		// The server keeps 63 printable bytes of such a name. One that imitates a part of the prefix needs --log-line-prefix.
		if len(name) > 63 || strings.ContainsFunc(name, func(c rune) bool { return c < ' ' || c > '~' }) || imitation.MatchString(name+" ") {
			return
		}
		set := whole(t, replacing("] ", "] app="+name+" ").all(plainLog))
		expect(t, "read", spellStatements(set)+spellEvents(set)+spellNotes(set.Notes), plainStatements+plainEvents)
	})
}

// checkReading holds that a log is refused with its name, or gives valid sets with and without a window.
func checkReading(t *testing.T, content, prefix string) {
	Detect([]byte(content))
	options := Options{Prefix: prefix}
	if options.Check() != nil {
		return
	}
	r := NewReader(options)
	defer r.Close()
	log, err := readOne(r, "a.log", content)
	if err != nil {
		expect(t, err.Error()+" names the file", strings.HasPrefix(err.Error(), "a.log:"), true)
		return
	}
	expect(t, "foreign lines", strings.Count(string(log.Foreign), "\n"), len(log.ForeignLines))
	window := Window{Span{0, math.MaxInt64 / 2}, []Span{{instant(0), instant(9)}}}
	for _, windows := range [][]Window{nil, {window}} {
		within, outside, err := r.Measure([]*Log{log}, nil, windows, nil)
		for _, set := range append(within, outside) {
			if err == nil {
				err = sets.Check(&set)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
