package activity

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/readertest"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const folder = "samples/waits"

func sift(t *testing.T, input string) readertest.Sifted {
	t.Helper()
	return readertest.Sampler(Read).Sift(t, input, text.PieceBytes)
}

// spellSessions writes "Lock:relation*2" for a count, and "12=Lock:relation<11" for a pid and its blocker.
func spellSessions(sample block.WaitSample) string {
	return strings.Join(slices.Sorted(slices.Values(group.Map(sample.Sessions, func(s block.Session) string {
		word := s.WaitType + ":" + s.WaitEvent
		if s.PID != 0 {
			word = fmt.Sprint(s.PID, "=", word)
		}
		if s.Count != 1 {
			word += fmt.Sprint("*", s.Count)
		}
		if s.Blockers != nil {
			word += "<" + strings.Trim(fmt.Sprint(*s.Blockers), "[]")
		}
		return word
	}))), ",")
}

func secondsOf(sample block.WaitSample) string { return sample.At.Format("05.999999") }

func spell(b *block.Block) string {
	if b == nil {
		return "none"
	}
	return strings.Join(group.Map(b.Watch.Waits, func(s block.WaitSample) string { return secondsOf(s) + "[" + spellSessions(s) + "]" }), " ")
}

// In all recordings pid 1250 holds a lock and sleeps, and two others wait for it. Those named ends-* go on after that.
func TestRecordings(t *testing.T) {
	const (
		counts  = "Lock:relation*2,Timeout:PgSleep"
		pids    = "1250=Timeout:PgSleep,1554=Lock:relation,1555=Lock:relation"
		blocked = "1250=Timeout:PgSleep,1554=Lock:relation<1250,1555=Lock:relation<1250"
	)
	wanted := map[string]struct {
		sessions, seconds string
		empty, unseen     int
		notes, rest       string
	}{
		"counts-date-At.txt":          {sessions: counts, seconds: "49 50 51", notes: "samples-assumed:2"},
		"counts-event-only.txt":       {sessions: counts, seconds: "49.395817 49.460635 49.52537"},
		"counts-joined.csv":           {sessions: counts, seconds: "49.197406 49.263855 49.333429"},
		"counts-watch.txt":            {sessions: counts, seconds: "49.5 49.75 50 50.25 50.5 50.75 51 51.25 51.5 51.75", rest: "Timing is on."},
		"ends-date-At.txt":            {sessions: counts, seconds: "54 55 56 57 58 59 01 02", empty: 3, notes: "samples-assumed:2"},
		"ends-watch.txt":              {sessions: counts, seconds: "54 55 56 57 58 59 00 01", empty: 3},
		"ends-watch-expanded.txt":     {sessions: counts, seconds: "54 55 56 57 58", unseen: 3},
		"ends-watch-now.txt":          {sessions: pids, seconds: "54.8752 55.375075 55.875066 56.376289 56.874991 57.375029 57.87499 58.456039 58.874994", empty: 7},
		"rows-At.txt":                 {sessions: pids, seconds: "48.422176 48.4871 48.550437"},
		"rows-aligned.txt":            {sessions: blocked, seconds: "46.484987 46.551872 46.614278"},
		"rows-border0.txt":            {sessions: blocked, seconds: "47.645725 47.70869 47.773072"},
		"rows-clock-timestamp.txt":    {sessions: pids, seconds: "49.00801 49.071288 49.136209"},
		"rows-copy.tsv":               {sessions: pids, seconds: "48.616026 48.682015 48.747829"},
		"rows-expanded-unaligned.txt": {sessions: blocked, seconds: "47.264999 47.327692 47.390544"},
		"rows-expanded.csv":           {sessions: blocked, seconds: "47.453214 47.520289 47.584426"},
		"rows-expanded.txt":           {sessions: blocked, seconds: "47.061969 47.127746 47.193852"},
		"rows-tuples.txt":             {sessions: pids, seconds: "48.226532 48.291201 48.356218"},
		"rows-unaligned.txt":          {sessions: blocked, seconds: "46.871019 46.934188 46.999108"},
		"rows-unicode.txt":            {sessions: blocked, seconds: "47.838643 47.902825 47.967548"},
		"rows-wrapped.txt":            {sessions: blocked, seconds: "48.032257 48.095721 48.16069"},
		"rows.csv":                    {sessions: blocked, seconds: "46.682363 46.745184 46.808468"},
		"rows.jsonl":                  {sessions: pids, seconds: "48.812797 48.877517 48.942121"},
	}
	minute := time.Date(2026, 12, 25, 23, 23, 0, 0, time.UTC)
	for _, name := range readertest.Names(t, folder) {
		t.Run(name, func(t *testing.T) {
			input, want := readertest.Recording(t, folder+"/"+name), wanted[name]
			got := sift(t, input)
			if !Detect([]byte(input)) || got.Block == nil {
				t.Fatal("not read", got.Notes)
			}
			waits := got.Watch.Waits
			if seconds := strings.Join(group.Map(waits, secondsOf), " "); !strings.HasPrefix(seconds+" ", want.seconds+" ") || !waits[0].At.Truncate(time.Minute).Equal(minute) {
				t.Errorf("from %v at %s", waits[0].At, seconds)
			}
			filled := len(waits) - want.empty
			if sessions := group.Map(waits, spellSessions); !slices.Equal(sessions, append(slices.Repeat([]string{want.sessions}, filled), make([]string, want.empty)...)) ||
				filled != strings.Count(input, "PgSleep") {
				t.Errorf("sessions %q", sessions)
			}
			if got.Notes != want.notes || got.Rest != want.rest || got.Watch.Unseen != want.unseen {
				t.Errorf("notes %q, rest %q, %d unseen", got.Notes, got.Rest, got.Watch.Unseen)
			}
			if again := sift(t, strings.ReplaceAll(input, "\n", "\r\n")); spell(again.Block) != spell(got.Block) {
				t.Errorf("with CRLF: %s", spell(again.Block))
			}
		})
	}
}

// minuteIn writes the times of a test, which has only "@" and the seconds.
func minuteIn(input string) string { return strings.ReplaceAll(input, "@", "2026-03-25 10:00:") }

func TestShapes(t *testing.T) {
	const byPID, byCount = "now,pid,wait_event_type,wait_event\n", "now,wait_event_type,wait_event,count\n"
	for _, c := range []struct{ name, input, want, notes string }{
		{"no wait", byPID + "@01.5,71,,\n@02.5,71,IO,WalSync\n", "01.5[71=:] 02.5[71=IO:WalSync]", ""},
		{"a word for no wait", "now,wait_event,count\n@01.5,CPU,3\n@01.5,WALWrite,2\n@02.5,CPU,5\n", "01.5[:*3,LWLock:WALWrite*2] 02.5[:*5]", ""},
		{"a separator ends each line", "now,wait_event_type,count,\n@01.5,Lock,3,\n@02.5,IO,2,\n", "01.5[Lock:*3] 02.5[IO:*2]", ""},
		{"only types", "now,wait_event_type,count\n@01.5,Lock,3\n@02.5,IO,2\n", "01.5[Lock:*3] 02.5[IO:*2]", ""},
		{"rows without pids", "now,wait_event_type,wait_event\n@01.5,Lock,tuple\n@01.5,Lock,tuple\n@02.5,Lock,tuple\n", "01.5[Lock:tuple,Lock:tuple] 02.5[Lock:tuple]", ""},
		{"an outer join", byPID + "@01.5,71,Lock,tuple\n@02.5,,,\n", "01.5[71=Lock:tuple] 02.5[]", ""},
		{"a wait lacks its pid", byPID + "@01.5,71,Lock,tuple\n@01.5,,Lock,tuple\n@02.5,71,,\n", "01.5[71=Lock:tuple] 02.5[71=:]", "samples-left-out:3"},
		{"a row for each holder", "now,pid,wait_event_type,wait_event,blocking_pid\n@01.5,71,Lock,tuple,72\n@01.5,71,Lock,tuple,73\n@02.5,71,Lock,tuple,73\n",
			"01.5[71=Lock:tuple<72 73] 02.5[71=Lock:tuple<73]", "samples-left-out:3"},
		{"whole seconds", byPID + "@01,71,Lock,tuple\n@01,71,IO,WalSync\n@02,71,Lock,tuple\n@02,71,,\n", "01[71=Lock:tuple] 01.5[71=IO:WalSync] 02[71=Lock:tuple] 02.5[71=:]", ""},
		{"a history sorted by pid", "pid,ts,event_type,event\n71,@01.5,Lock,tuple\n71,@02.5,IO,WalSync\n72,@01.5,IO,WalSync\n", "01.5[71=Lock:tuple,72=IO:WalSync] 02.5[71=IO:WalSync]", "samples-assumed:4"},
		{"the clock goes back", byCount + "@05.5,Lock,tuple,2\n@03.5,Lock,tuple,3\n@04.5,Lock,tuple,4\n", "03.5[Lock:tuple*3] 04.5[Lock:tuple*4] 05.5[Lock:tuple*2]", "samples-assumed:3"},
		{"a row lacks columns", byCount + "@01.5,Lock,tuple,2\n@02.5,Lock\n@03.5,Lock,tuple,4\n", "01.5[Lock:tuple*2] 03.5[Lock:tuple*4]", "samples-left-out:3"},
		{"a count is no number", byCount + "@01.5,Lock,tuple,2\n@02.5,Lock,tuple,x\n@03.5,Lock,tuple,4\n", "01.5[Lock:tuple*2] 03.5[Lock:tuple*4]", "samples-left-out:3"},
		{"the last line is cut", byCount + "@01.5,Lock,tuple,2\n@02.5,Lock,tuple,3\n@02.5,IO,Wal", "01.5[Lock:tuple*2]", "samples-left-out:4"},
		{"the last event is cut", byPID + "@01.5,71,Lock,tuple\n@02.5,71,Lock,tuple\n@03.5,71,Lock,tu", "01.5[71=Lock:tuple] 02.5[71=Lock:tuple]", "samples-left-out:4"},
		{"a look fails", byCount + "@01.5,Lock,tuple,2\npsql: error: FATAL:  sorry, too many clients already\n" + byCount + "@03.5,Lock,tuple,4\n", "01.5[Lock:tuple*2] 03.5[Lock:tuple*4]", ""},
		{"no time", "wait_event_type,wait_event,count\nLock,tuple,2\n\nwait_event_type,wait_event,count\nLock,tuple,3\n", "none", "unusable-samples:1"},
		{"only the start of queries", "query_start,pid,wait_event_type,wait_event\n@01.5,71,Lock,tuple\n@02.5,72,Lock,tuple\n", "none", ""},
		{"a profile", byCount + "@01.5,Lock,tuple,2000\n@02.5,Lock,tuple,2900\n@03.5,Lock,tuple,4100\n", "none", "unusable-samples:1"},
		{"a count or a pid", "@01.5|Lock|tuple|40\n@02.5|Lock|tuple|45\n", "none", "unusable-samples:1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sift(t, minuteIn(c.input)); spell(got.Block) != c.want || got.Notes != c.notes {
				t.Errorf("got  %s [%s]\nwant %s [%s]", spell(got.Block), got.Notes, c.want, c.notes)
			}
		})
	}
}

func TestOtherTablesAreLeftAlone(t *testing.T) {
	for name, input := range map[string]string{
		"results with a wait":   "ts,variant,tps,wait_event\n@01,master,812,WALWrite\n@31,patched,950,WalSync\n",
		"times with a wait":     "ts,variant,run,time_ms,wait_event\n@01,master,1,812,WALWrite\n@31,patched,1,950,WalSync\n",
		"rates with a wait":     "ts,variant,qps,wait_event\n@01,master,812,WALWrite\n@31,patched,950,WalSync\n",
		"events of another log": "ts,event,count\n@01,Lock screen,3\n@02,login,4\n@03,logout,4\n",
		"pg_locks":              "now,pid,locktype,mode\n@01,71,relation,AccessShareLock\n@02,71,tuple,ExclusiveLock\n",
		"one listing":           "pid | wait_event_type | wait_event\n----+-----------------+-----------\n 71 | Lock            | tuple\n(1 row)\n",
	} {
		t.Run(name, func(t *testing.T) {
			input = minuteIn(input)
			if got := sift(t, input); got.Block != nil || got.Notes != "" {
				t.Errorf("read as %s [%s]", spell(got.Block), got.Notes)
			}
		})
	}
}

func TestPiecesOfAnySizeGiveTheSameSamples(t *testing.T) {
	var input, want strings.Builder
	input.WriteString("now,pid,wait_event_type,wait_event,query\n")
	for i := range 590 {
		at := strings.TrimSuffix(fmt.Sprintf("%02d.%d", i/10, i%10), ".0")
		for pid := 71; pid <= 73; pid++ {
			fmt.Fprintf(&input, "@%s,%d,Lock,tuple,\"update t\n set a = 1\"\n", at, pid)
		}
		fmt.Fprintf(&want, " %s[71=Lock:tuple,72=Lock:tuple,73=Lock:tuple]", at)
	}
	for _, pieceBytes := range []int64{4099, 30011, text.PieceBytes} {
		if got := readertest.Sampler(Read).Sift(t, minuteIn(input.String()), pieceBytes); " "+spell(got.Block) != want.String() || got.Notes+got.Rest != "" {
			t.Errorf("in pieces of %d: %s, notes %q, rest %.80q", pieceBytes, got.Content, got.Notes, got.Rest)
		}
	}
}

// A sample that lost rows would say that fewer sessions waited, and a cell that lost letters would be another event.
func TestACutLineGivesNoOtherSample(t *testing.T) {
	for _, name := range []string{"counts-joined.csv", "counts-event-only.txt", "rows-At.txt", "rows-tuples.txt", "rows.jsonl", "counts-date-At.txt"} {
		t.Run(name, func(t *testing.T) {
			input := readertest.Recording(t, folder+"/"+name)
			whole := spell(sift(t, input).Block)
			for end := len(input) * 2 / 3; end < len(input); end++ {
				if cut := sift(t, input[:end]); input[end-1] != '\n' && !strings.HasPrefix(whole, spell(cut.Block)) {
					t.Fatalf("cut after %q: %s [%s]", input[max(0, end-30):end], spell(cut.Block), cut.Notes)
				}
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range readertest.Names(f, folder) {
		if input := readertest.Recording(f, folder+"/"+name); len(input) < 3000 {
			f.Add(input)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		Detect([]byte(input))
		got := sift(t, input)
		if got.Block == nil {
			return
		}
		waits := got.Watch.Waits
		if !slices.IsSortedFunc(waits, func(x, y block.WaitSample) int { return x.At.Compare(y.At.Time) }) {
			t.Errorf("out of order: %s", spell(got.Block))
		}
		for _, sample := range waits {
			if slices.ContainsFunc(sample.Sessions, func(s block.Session) bool { return s.Count < 1 || s.WaitEvent != "" && s.WaitType == "" }) {
				t.Errorf("no sessions: %s", spellSessions(sample))
			}
		}
	})
}
