package cli

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/pgverdict/pgverdict/internal/source"
)

func TestProgressAppearsAfterASecondAndIsWiped(t *testing.T) {
	for _, interrupted := range []bool{false, true} {
		var out strings.Builder
		var now time.Time
		var interrupt func()
		line := &progressLine{
			out: &out, columns: func(io.Writer) int { return 80 }, now: func() time.Time { return now },
			onInterrupt: func(tidy func()) func() { interrupt = tidy; return func() {} },
		}
		watch := line.start()
		after := func(wait time.Duration) string {
			out.Reset()
			now = now.Add(wait)
			watch(source.Progress{Name: "a\x1b.log", Read: 100, Size: 400})
			return out.String()
		}
		if got := after(time.Second); got != "" {
			t.Errorf("too early: %q", got)
		}
		shown := after(time.Millisecond)
		if !strings.HasPrefix(shown, "\r"+`reading a\x1b.log: 100`) || !strings.HasSuffix(shown, "(25%)") {
			t.Errorf("got %q", shown)
		}
		if got := after(time.Millisecond); got != "" {
			t.Errorf("too often: %q", got)
		}
		if interrupted {
			interrupt()
		} else {
			line.stop()
		}
		if want := "\r" + strings.Repeat(" ", len(shown)+1) + "\r"; out.String() != want {
			t.Errorf("wiped with %q", out.String())
		}
		if got := after(time.Hour); got != "" {
			t.Errorf("drawn after the wipe: %q", got)
		}
	}
}

func TestProgressNeedsATerminal(t *testing.T) {
	if line := (&progressLine{out: io.Discard, columns: terminalColumns, now: time.Now}); line.start() != nil {
		t.Error("the line would be drawn")
	}
}

func TestProgressFitsEveryWidth(t *testing.T) {
	for columns := range 100 {
		text := progressText(source.Progress{Name: strings.Repeat("結果/", 30) + "run.log", Read: 5}, columns)
		if uniseg.StringWidth(text) > columns || strings.Contains(text, "%") || columns > 40 && !strings.Contains(text, "run.log") {
			t.Errorf("%d columns: %q", columns, text)
		}
	}
}

func TestProgressNamesLongWorkOnceReadingIsQuiet(t *testing.T) {
	var out strings.Builder
	var now time.Time
	line := &progressLine{
		out: &out, columns: func(io.Writer) int { return 80 }, now: func() time.Time { return now },
		onInterrupt: func(func()) func() { return func() {} },
	}
	watch := line.start()
	now = now.Add(3 * time.Second)
	watch(source.Progress{Name: "a.log"})
	if out.Reset(); !line.drawWork("sorting") || out.Len() > 0 {
		t.Errorf("drawn over the reading: %q", out.String())
	}
	now = now.Add(time.Second)
	if line.drawWork("sorting"); !strings.HasPrefix(out.String(), "\rsorting: 4 s") {
		t.Errorf("got %q", out.String())
	}
	if line.stop(); line.drawWork("sorting") {
		t.Error("it would go on after the stop")
	}
}

func TestALaterStepCountsItsSecondFromTheStartOfAll(t *testing.T) {
	var out strings.Builder
	var began time.Time
	line := &progressLine{
		out: &out, columns: func(io.Writer) int { return 80 }, began: began, now: func() time.Time { return began.Add(1100 * time.Millisecond) },
		onInterrupt: func(func()) func() { return func() {} },
	}
	line.start()
	if line.drawWork("sorting"); out.String() != "\rsorting: 1 s" {
		t.Errorf("got %q", out.String())
	}
}
