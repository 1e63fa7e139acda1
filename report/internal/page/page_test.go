package page_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/page"
)

func paragraphs(count int) *doc.Document {
	d := &doc.Document{Answer: "No change."}
	for i := range count {
		d.Sections = append(d.Sections, section(fmt.Sprint("s", i), "Title", doc.Block{Paragraph: "Words."}))
	}
	return d
}

func TestTheSameDocumentGivesTheSameBytes(t *testing.T) {
	if !bytes.Equal(render(t, sample("a", "b")), render(t, sample("a", "b"))) {
		t.Error("two pages of one document differ")
	}
}

func TestTheChartLibraryAndItsNoticesComeOnlyWithCharts(t *testing.T) {
	with, without := render(t, sample("a", "b")), render(t, paragraphs(1))
	for _, notice := range []string{"The Apache Software Foundation", "Mike Bostock", "Baidu Inc.", "Microsoft Corporation"} {
		if !bytes.Contains(with, []byte(notice)) || bytes.Contains(without, []byte(notice)) {
			t.Errorf("%q should be in the page with charts, and only there", notice)
		}
	}
	if len(with) > 1<<20 || len(without) > 40<<10 {
		t.Errorf("pages have %d bytes with charts and %d without", len(with), len(without))
	}
}

func TestBriefBlocksAndTheSectionsTheyFillAreLeftOut(t *testing.T) {
	html := string(render(t, &doc.Document{Sections: []doc.Section{
		section("a", "Dropped heading", doc.Block{Only: doc.Brief, Paragraph: "Dropped words"}),
		section("b", "Kept", doc.Block{Only: doc.Page, Paragraph: "Kept words"}),
	}}))
	if strings.Contains(html, "Dropped") || !strings.Contains(html, "Kept words") {
		t.Error("the page should have the block for pages and not the one for briefs")
	}
}

func TestContentsAreListedFromFiveSections(t *testing.T) {
	for count, want := range map[int]bool{4: false, 5: true} {
		if got := bytes.Contains(render(t, paragraphs(count)), []byte("<nav")); got != want {
			t.Errorf("%d sections: contents %v, want %v", count, got, want)
		}
	}
}

func TestARowWithTooManyCellsIsAnError(t *testing.T) {
	table := &doc.Table{Columns: make([]doc.Column, 1), Rows: []doc.Row{{Cells: make([]doc.Cell, 2)}}}
	err := page.Write(io.Discard, &doc.Document{Sections: []doc.Section{section("a", "A", doc.Block{Table: table})}})
	if err == nil || !strings.Contains(err.Error(), "row 1 has 2 cells for 1 columns") {
		t.Errorf("got %v", err)
	}
}

type closedWriter struct{}

func (closedWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestAFailedWriteIsReported(t *testing.T) {
	if err := page.Write(closedWriter{}, paragraphs(1)); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
