package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/cli"
	output "github.com/pgverdict/pgverdict/report"
)

var record = flag.String("record", "", "record what this tree promises in testdata/released/`NAME`")

// eachRelease runs a test inside testdata, on the folder of each release.
func eachRelease(t *testing.T, write, check func(t *testing.T, folder string)) {
	t.Chdir(storedData)
	if *record != "" {
		write(t, path.Join("released", *record))
	}
	folders, _ := filepath.Glob("released/*")
	if len(folders) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { check(t, filepath.ToSlash(folder)) })
	}
}

func contentOf(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTheReleasedGoAPIStillHolds(t *testing.T) {
	public, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: "../..", BuildFlags: []string{"-trimpath"}},
		"./measure", "./parse", "./compare", "./report")
	if err != nil || packages.PrintErrors(public) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	eachRelease(t, func(t *testing.T, folder string) {
		for _, p := range public {
			// The path in front is what the apidiff command expects.
			out := bytes.NewBufferString(p.PkgPath + "\n")
			if err := gcexportdata.Write(out, token.NewFileSet(), p.Types); err != nil {
				t.Fatal(err)
			}
			putFile(t, folder+"/"+p.Name+".api", out.Bytes())
		}
	}, func(t *testing.T, folder string) {
		for _, p := range public {
			_, exported, _ := bytes.Cut(contentOf(t, folder+"/"+p.Name+".api"), []byte("\n"))
			released, err := gcexportdata.Read(bytes.NewReader(exported), token.NewFileSet(), map[string]*types.Package{}, p.PkgPath)
			if err != nil || released.Scope().Len() == 0 {
				t.Fatalf("%s.api cannot be read: %v", p.Name, err)
			}
			for _, change := range apidiff.Changes(released, p.Types).Changes {
				if !change.Compatible {
					t.Errorf("%s.%s", p.Name, change.Message)
				}
			}
		}
	})
}

// surface lists the commands, flags, output formats and JSON fields, one to a line.
func surface(t *testing.T) []string {
	var lines []string
	for _, command := range cli.Command().Commands() {
		lines = append(lines, "command "+command.Name())
		command.Flags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("flag %s --%s %s default=%q short=%q", command.Name(), f.Name, f.Value.Type(), f.DefValue, f.Shorthand))
		})
	}
	for _, format := range output.Formats() {
		lines = append(lines, "format "+format)
	}
	// Another test holds the output to the schema.
	schema := decodedAs[node](t, contentOf(t, "../docs/result.schema.json"))
	definitions := schema["$defs"].(node)
	definitions["Result"] = schema
	for name, definition := range definitions {
		required, _ := definition.(node)["required"].([]any)
		for field, kind := range definition.(node)["properties"].(node) {
			written, _ := json.Marshal(kind)
			lines = append(lines, fmt.Sprintf("field %s.%s required=%t %s", name, field, slices.Contains(required, any(field)), written))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestTheReleasedFlagsAndFieldsAreStillThere(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		putFile(t, folder+"/surface.txt", []byte(strings.Join(surface(t), "\n")+"\n"))
	}, func(t *testing.T, folder string) {
		now := surface(t)
		for line := range strings.Lines(string(contentOf(t, folder+"/surface.txt"))) {
			if !slices.Contains(now, strings.TrimSpace(line)) {
				t.Errorf("gone or changed: %s", line)
			}
		}
	})
}

// storedCalls make the results that a release keeps, and readBack are the calls
// that use them. An @ stands for the release's folder.
var (
	storedCalls = map[string]string{
		"runs": "report example/base", "gate": "check verdicts/by-query", "log": "report pgbench-log/pg18-stall-rate",
		"post": "compare pasted/thread.mbox", "history": "trend history/step.csv", "series": "report pg_stat_io/pg18-series.csv",
		"unechoed": "report verdicts/unechoed-one-doubled.txt", "aborted": "report pgbench/pg18-aborted.txt",
		"sweep": "compare experiments/io-method-sweep --base sync",
	}
	readBack = []string{
		"check base=@/runs.json.gz example/commit-delay", "check @/gate.json.gz", "check @/gate.json.gz#master verdicts/by-query/patch",
		"check @/log.json.gz --limit latency_p99<=1ms", "compare @/post.json.gz", "trend @/history.json.gz",
		"check @/series.json.gz --limit reads>=1", "check @/unechoed.json.gz verdicts/unechoed-one-doubled.txt",
		"check pgbench/pg18-plain.txt @/aborted.json.gz --noise 3%", "compare @/sweep.json.gz",
		"check @/gate.json.gz --config @/pgverdict.toml", "check example --config @/pgverdict.toml",
	}
)

// argumentsOf gives every release the same recording for "example", since the manual's may be made anew.
func argumentsOf(call, folder string) []string {
	return strings.Fields(strings.NewReplacer("@", folder, " example", " experiments/untimed").Replace(call))
}

// judgement is one thing that programs act on: an exit status, a verdict or one of the gate's checks.
type judgement struct {
	subject, outcome string
	// paired says that it rests on interleaved rounds.
	paired bool
}

func judgementsOf(t *testing.T, folder, call string) []judgement {
	status, data, stderr := invoke(nil, argumentsOf(call+" --format json", folder)...)
	if status == 2 {
		t.Fatalf("%s: %s", call, stderr)
	}
	all := []judgement{{subject: call + ": ", outcome: fmt.Sprint("exit status ", status)}}
	result := decodedAs[compare.Result](t, data)
	var gatedInRounds []bool
	for _, c := range result.Comparisons {
		if c.Primary || c.Ignored {
			subject := fmt.Sprintf("  %s %v of %s: %d v %d, margin %v%%, ", c.Metric, c.Case, c.Candidate, c.NBase, c.NCandidate, c.MarginPct)
			all = append(all, judgement{subject, fmt.Sprintf("%s by %s", c.Verdict, c.Method), c.Method == compare.Interleaved})
		}
		if c.Primary {
			gatedInRounds = append(gatedInRounds, c.Method == compare.Interleaved)
		}
	}
	for _, change := range result.ChangePoints {
		all = append(all, judgement{subject: "  " + change.Metric + " ", outcome: fmt.Sprintf("%s at %s", change.Verdict, change.At)})
	}
	for i, check := range result.Checks() {
		all = append(all, judgement{fmt.Sprintf("  %s %s: ", check.Kind, check.Name), string(check.Outcome), i < len(gatedInRounds) && gatedInRounds[i]})
	}
	return all
}

func judgements(t *testing.T, folder string) (out []byte) {
	for _, call := range readBack {
		for _, j := range judgementsOf(t, folder, call) {
			out = fmt.Appendln(out, j.subject+j.outcome)
		}
	}
	return out
}

// judgesAlike wants each of a release's judgements again, in their order. That of a whole suite may be new. Where
// the release did not pair rounds, those that are paired now may have a sharper verdict, but no other exit status.
func judgesAlike(t *testing.T, folder string) {
	released := string(contentOf(t, folder+"/judgements.txt"))
	lines, knewRounds := strings.Split(strings.TrimSuffix(released, "\n"), "\n"), strings.Contains(released, " by interleaved")
	for _, call := range readBack {
		for _, j := range judgementsOf(t, folder, call) {
			switch {
			case len(lines) > 0 && (lines[0] == j.subject+j.outcome || j.paired && !knewRounds && strings.HasPrefix(lines[0], j.subject)):
				lines = lines[1:]
			case strings.HasPrefix(j.subject, "  comparison geomean") && !strings.Contains(released, j.subject):
			default:
				t.Fatalf("%s: now %q, but the release said %q", call, j.subject+j.outcome, lines[:min(1, len(lines))])
			}
		}
	}
	if len(lines) > 0 {
		t.Errorf("the release also said %q", lines)
	}
}

func storeResults(t *testing.T, folder string) {
	for name, call := range storedCalls {
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_, _ = zipper.Write(documentOf(t, argumentsOf(call, folder)...))
		_ = zipper.Close()
		putFile(t, folder+"/"+name+".json.gz", packed.Bytes())
	}
	putFile(t, folder+"/pgverdict.toml", contentOf(t, "released/00cb745/pgverdict.toml"))
	putFile(t, folder+"/judgements.txt", judgements(t, folder))
}

func TestWhatAReleaseStoredOpensWholeAndIsJudgedAlike(t *testing.T) {
	eachRelease(t, storeResults, func(t *testing.T, folder string) {
		files, _ := filepath.Glob(folder + "/*.json.gz")
		for _, file := range files {
			packed, err := gzip.NewReader(bytes.NewReader(contentOf(t, file)))
			if err != nil {
				t.Fatal(err)
			}
			stored, _ := io.ReadAll(packed)
			command := "report"
			if was := decodedAs[compare.Result](t, stored); len(was.Histories) > 0 {
				command = "trend"
			}
			opensWhole(t, file, stored, documentOf(t, command, file))
		}
		if len(files) == 0 {
			t.Error("the release stored no result")
		}
		judgesAlike(t, folder)
	})
}

// opensWhole wants every measured value of a stored document in the one that was made from it.
func opensWhole(t *testing.T, name string, stored, again []byte) {
	t.Helper()
	read := map[string]any{}
	eachValue("", measured(t, again), func(path string, value any, _ func(any)) { read[path] = value })
	eachValue("", measured(t, stored), func(path string, value any, _ func(any)) {
		if kind := reflect.ValueOf(value).Kind(); kind != reflect.Map && kind != reflect.Slice && read[path] != value {
			t.Errorf("%s: %s was %v, and is now %v", name, path, value, read[path])
		}
	})
}
