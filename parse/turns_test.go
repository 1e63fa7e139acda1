package parse

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// longTexts have one piece after another, as programs print them.
var longTexts = map[string]func(i int, figure float64) string{
	"progress": func(i int, figure float64) string {
		return fmt.Sprintf("progress: %d.0 s, %.1f tps, lat 8.010 ms stddev 2.100, 0 failed\n", i+1, figure)
	},
	"timings": func(i int, figure float64) string {
		return fmt.Sprintf("select count(*) from t%d;\n count \n-------\n    17\n(1 row)\n\nTime: %.3f ms\n", i%3, figure)
	},
	"summaries": func(_ int, figure float64) string {
		return fmt.Sprintf("pgbench (18.1)\nscaling factor: 10\nnumber of clients: 4\nduration: 10 s\ntps = %f (without initial connection time)\n", figure)
	},
	"snapshots": func(i int, _ float64) string {
		return fmt.Sprintf("backend_type,object,context,reads,evictions\nclient backend,relation,normal,%d,0\ncheckpointer,relation,normal,,0\n", 100*i)
	},
	"table": func(i int, figure float64) string {
		return strings.Repeat("variant,query,time_ms\n", 1-min(i, 1)) + fmt.Sprintf("%s,q%d,%.2f\n", []string{"master", "patched"}[i%2], i%5, figure)
	},
}

func shortRecordings(t *testing.T) (all []string) {
	t.Helper()
	err := filepath.WalkDir("../testdata", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "golden" || entry.Name() == "released" {
			return fs.SkipDir
		}
		if data, _ := os.ReadFile(path); len(data) > 0 && len(data) < 3000 && !strings.HasSuffix(path, ".gz") { // a folder has none
			all = append(all, string(data))
		}
		return nil
	})
	if err != nil || len(all) < 100 {
		t.Fatalf("%d recordings: %v", len(all), err)
	}
	return all
}

func TestAFewReadersGiveWhatAllWouldWhateverStandsInALongText(t *testing.T) {
	random, recordings, sketched := rand.New(rand.NewPCG(19, 1)), shortRecordings(t), 0
	const tries = 40
	for _, kind := range []string{"progress", "timings", "summaries", "snapshots", "table"} {
		for range tries {
			var pieces []string
			for lines := 0; lines < 1200; lines += strings.Count(pieces[len(pieces)-1], "\n") {
				pieces = append(pieces, longTexts[kind](len(pieces), 900+100*random.Float64()))
			}
			stranger := recordings[random.IntN(len(recordings))]
			content := strings.Join(slices.Insert(pieces, random.IntN(len(pieces)), stranger), "")
			var files [2]block.File
			var docs [2]*text.Doc
			var errs [2]error
			for i := range docs {
				if docs[i], errs[i] = text.Read("a", strings.NewReader(content)); errs[i] != nil {
					t.Fatal(errs[i])
				}
			}
			if docs[0].Sketch != nil {
				sketched++
			}
			docs[1].Sketch = nil
			_, errs[0] = takeTurns(&files[0], docs[0], textFormats(Options{}.tables()))
			_, errs[1] = giveTo(textFormats(Options{}.tables()), &files[1], docs[1], nil)
			if docs[0].Sketch = nil; fmt.Sprint(errs[0]) != fmt.Sprint(errs[1]) || !reflect.DeepEqual(files[0], files[1]) || !slices.Equal(docs[0].Lines, docs[1].Lines) || len(docs[0].Notes) != len(docs[1].Notes) {
				t.Errorf("%s are read in another way with this among them:\n%s", kind, stranger)
			}
		}
	}
	if sketched < 4*tries {
		t.Errorf("only %d texts had a sketch", sketched)
	}
}

// readEach reads some texts as files of one folder, by the shortcuts for short texts or without them.
func readEach(t *testing.T, texts []string, shortcuts bool) (files []*block.File, followed int) {
	t.Helper()
	r, err := newReading(Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i := range r.formats {
		if !shortcuts {
			r.formats[i].opens = nil
		}
	}
	for _, content := range texts {
		file := &block.File{Source: "runs/a.txt", Path: "a.txt"}
		saved, _ := text.Load(file.Source, strings.NewReader(content))
		var like *precedent
		if shortcuts {
			like = r.precedents.enter(file, saved)
		}
		if like != nil && like.readers != nil {
			followed++
		}
		if err := r.readSaved(file, saved, nil, like); err != nil {
			*file = block.File{Skipped: err.Error()}
		}
		like.release(file)
		files = append(files, file)
	}
	return files, followed
}

func TestAFewReadersGiveWhatAllWouldForShortTextsOfOneShape(t *testing.T) {
	random, recordings, followed := rand.New(rand.NewPCG(19, 2)), shortRecordings(t), 0
	withOtherFigures := func(content string) string {
		return regexp.MustCompile(`\d+`).ReplaceAllStringFunc(content, func(digits string) string {
			if random.IntN(4) > 0 {
				return digits
			}
			return strconv.Itoa(random.IntN([]int{2, 100, 100_000}[random.IntN(3)]))
		})
	}
	for _, recording := range recordings {
		stranger := recordings[random.IntN(len(recordings))]
		for _, content := range []string{recording, "Run 1 with 8 clients\n" + recording + "\nreal\t1m0.2s\n", recording + stranger} {
			texts := []string{content, withOtherFigures(content), withOtherFigures(content)}
			quick, count := readEach(t, texts, true)
			whole, _ := readEach(t, texts, false)
			for i := range texts {
				if !reflect.DeepEqual(quick[i], whole[i]) {
					t.Errorf("this is read in another way:\n%s", texts[i])
				}
			}
			followed += count
		}
	}
	if followed < len(recordings) {
		t.Errorf("only %d texts followed a precedent", followed)
	}
}
