package system

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const kib, mib = 1024, 1024 * 1024

var unknown = math.NaN()

// gauge is the values that a gauge must have, each times a factor.
type gauge struct {
	metric metric.Metric
	device string
	factor float64
	values []float64
}

func machine(m metric.Metric, values ...float64) gauge { return gauge{m, "", 1, values} }

// outcome is what a text must give. Gauges that it does not list are not checked.
type outcome struct {
	ticks, notes, rest string
	gauges             []gauge
}

// spellTicks joins the ticks that touch: "44-45-46 47-48" are three, by their seconds. The first time is in full.
func spellTicks(b *block.Block) string {
	if b == nil {
		return "none"
	}
	if len(b.Watch.Ticks) == 0 {
		return b.Content
	}
	var s strings.Builder
	s.WriteString(b.Watch.First.Format("2006-01-02 15:04:"))
	for i, tick := range b.Watch.Ticks {
		if i == 0 {
			s.WriteString(tick.From.Format("05"))
		} else if !tick.From.Equal(b.Watch.Ticks[i-1].At.Time) {
			s.WriteString(tick.From.Format(" 05"))
		}
		s.WriteString(tick.At.Format("-05"))
	}
	return s.String()
}

// check reads the input whole, and in pieces that end within its reports.
func (want outcome) check(t *testing.T, read readertest.Sampler, input string) *block.Block {
	t.Helper()
	var got readertest.Sifted
	for _, pieceBytes := range []int64{97, text.PieceBytes} {
		got = read.Sift(t, input, pieceBytes)
		if ticks := spellTicks(got.Block); ticks != want.ticks || got.Notes != want.notes || got.Rest != want.rest {
			t.Fatalf("in pieces of %d:\ngot  %s [%s] %q\nwant %s [%s] %q", pieceBytes, ticks, got.Notes, got.Rest, want.ticks, want.notes, want.rest)
		}
		for _, g := range want.gauges {
			values := valuesOf(got.Block, g.metric, g.device)
			if !slices.EqualFunc(values, g.values, func(x, y float64) bool {
				return math.Abs(x-y*g.factor) <= 1e-9*x || math.IsNaN(x) && math.IsNaN(y)
			}) {
				t.Errorf("%s %s is %v, want %v times %v", g.metric.Name, g.device, values, g.values, g.factor)
			}
		}
	}
	return got.Block
}

func valuesOf(b *block.Block, m metric.Metric, device string) []float64 {
	for _, g := range b.Watch.Gauges {
		if g.Metric.Name == m.Name && g.Device == device {
			return g.Values
		}
	}
	return nil
}

func checkRecordings(t *testing.T, folder string, detect func([]byte) bool, read readertest.Sampler, wanted map[string]outcome) {
	t.Helper()
	for _, name := range readertest.Names(t, folder) {
		t.Run(name, func(t *testing.T) {
			input := readertest.Recording(t, folder+"/"+name)
			if !detect([]byte(input)) {
				t.Error("not detected")
			}
			wanted[name].check(t, read, input)
			wanted[name].check(t, read, strings.ReplaceAll(input, "\n", "\r\n"))
		})
	}
}

// checkCuts cuts a recording at every byte. What is left may lack figures, but has none that the whole has not.
func checkCuts(t *testing.T, path string, read readertest.Sampler) {
	t.Helper()
	input := readertest.Recording(t, path)
	whole := read.Sift(t, input, text.PieceBytes)
	for end := range len(input) {
		cut := read.Sift(t, input[:end], text.PieceBytes)
		if cut.Block == nil {
			continue
		}
		for i, tick := range cut.Watch.Ticks {
			at := slices.Index(whole.Watch.Ticks, tick)
			if at < 0 {
				t.Fatalf("cut after %q, it has the tick %v", input[max(0, end-40):end], tick)
			}
			for _, g := range cut.Watch.Gauges {
				if want := valuesOf(whole.Block, g.Metric, g.Device)[at]; g.Values[i] != want && !math.IsNaN(g.Values[i]) {
					t.Fatalf("cut after %q, %s is %v and not %v", input[max(0, end-40):end], g.Metric.Name, g.Values[i], want)
				}
			}
		}
	}
}

func TestOtherTextsAreLeftAlone(t *testing.T) {
	for _, input := range []string{
		"run,r,b,si,so,tps\n1,4,0,0,0,812\n",
		" r | b | tps \n---+---+-----\n 1 | 2 | 812\n",
		"r b swpd free buff cache si so bi bo in cs us sy id%\n1 0 0 8 4 4 0 0 1 2 9 15 20 10 70\n",
		"Device  clients  tps\nnvme0n1  8  812\n",
		"Device tps latency\nnvme0n1 812 4.5\n",
		"The columns si so bi bo of vmstat were 0, and avg-cpu: was low.\n",
	} {
		for _, read := range []readertest.Sampler{ReadIostat, ReadVmstat} {
			outcome{ticks: "none", rest: strings.TrimSpace(input)}.check(t, read, strings.TrimLeft(input, " "))
		}
	}
}

func TestTimesAreReadInAnyLocale(t *testing.T) {
	for _, form := range []string{
		"03/25/2026 02:05:%02d PM", "25/03/26 14:05:%02d", "25.03.2026 14:05:%02d", "25.03.26 14.05.%02d", "2026-03-25T14:05:%02d+0000",
		"2026年03月25日 14时05分%02d秒", "Wed 25 Mar 2026 02:05:%02d PM UTC", "Wednesday 25 March 2026 02:05:%02d PM UTC", "17744475%02d",
	} {
		input := ""
		for second := range 3 {
			input += fmt.Sprintf(form, second) + "\navg-cpu:  %user %idle\n  12,50 87,50\n\n"
		}
		t.Run(form, func(t *testing.T) {
			outcome{ticks: "2026-03-25 14:05:00-01-02", gauges: []gauge{machine(metric.CPUUser, 12.5, 12.5)}}.check(t, ReadIostat, input)
		})
	}
}

func TestMidnightSettlesTheOrderOfDayAndMonth(t *testing.T) {
	const report = "\navg-cpu:  %user %idle\n  10.00 90.00\n\n"
	if b := (outcome{ticks: "2026-04-03 23:59:59-00"}).check(t, ReadIostat, "03/04/26 23:59:59"+report+"04/04/26 00:00:00"+report); b.Watch.DayInDoubt {
		t.Error("in doubt after midnight")
	}
	if b := (outcome{ticks: "2026-03-04 10:00:00-01"}).check(t, ReadIostat, "03/04/26 10:00:00"+report+"03/04/26 10:00:01"+report); !b.Watch.DayInDoubt {
		t.Error("not in doubt within a day")
	}
}

func fuzzMonitor(f *testing.F, folder string, read readertest.Sampler) {
	for _, name := range readertest.Names(f, folder) {
		f.Add(readertest.Recording(f, folder+"/"+name))
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := read.Sift(t, input, text.PieceBytes)
		if got.Block == nil {
			return
		}
		ticks := got.Watch.Ticks
		for i, tick := range ticks {
			if !tick.From.Before(tick.At.Time) || i > 0 && tick.From.Before(ticks[i-1].At.Time) {
				t.Errorf("the tick %v is out of order", tick)
			}
		}
		for _, g := range got.Watch.Gauges {
			if len(g.Values) != len(ticks) || slices.ContainsFunc(g.Values, func(v float64) bool { return v < 0 || math.IsInf(v, 0) }) {
				t.Errorf("%s is %v for %d ticks", g.Metric.Name, g.Values, len(ticks))
			}
		}
	})
}

func FuzzIostat(f *testing.F) { fuzzMonitor(f, "samples/iostat", ReadIostat) }

func FuzzVmstat(f *testing.F) { fuzzMonitor(f, "samples/vmstat", ReadVmstat) }
