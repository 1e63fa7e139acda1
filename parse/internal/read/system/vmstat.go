package system

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// The names of the memory columns are translated, and those after them are not.
var (
	vmstatHeader = regexp.MustCompile(`^\s+so\s+bi\s+bo\s+in\s+cs\s+us\s+sy\s+id(\s|$)`)
	vmstatTitle  = regexp.MustCompile(`(\S+ +-{2,}\S+-{2,} +-+\S+-+ +-+\S+-+ +-+\S+-+ +-+\S+-)`)
	zoneName     = regexp.MustCompile(`^([A-Z]{3,5}|[+-]\d\d(\d\d)?)$`)
)

// DetectVmstat reports whether the text has a header of vmstat, or begins with its rows.
func DetectVmstat(head []byte) bool {
	if beginsWithRows(head) {
		return true
	}
	for found := bytes.Contains(head, []byte("bi")); found; {
		if _, head, found = bytes.Cut(head, []byte(" si ")); found && vmstatHeader.Match(append([]byte{' '}, head[:min(len(head), 120)]...)) {
			return true
		}
	}
	return false
}

// beginsWithRows knows the output of vmstat -t whose headers were filtered out.
func beginsWithRows(head []byte) bool {
	const fewestRows, longestRow = 3, 200
	head = head[:min(len(head), fewestRows*longestRow)]
	for range fewestRows {
		row, rest, ended := bytes.Cut(head, []byte("\n"))
		if head = rest; !ended || !lex.StartsWithDigit(string(bytes.TrimSpace(row))) || !isBareRow(strings.Fields(string(row))) {
			return false
		}
	}
	return true
}

// vmstat reads the rows under the latest header.
type vmstat struct {
	series
	header vmstatColumns
	// newPage says that a header stands above the next row.
	newPage bool
	// beforePage is a time that stood above that header.
	beforePage stamp
	// bareLine is the number of the first row that no header stands above, or 0.
	bareLine int
	figures  []float64
	gauge    map[string]*block.Gauge
	// The memory columns give away vmstat -S, which the header does not show.
	inPages    bool
	mostMemory float64
}

// ReadVmstat takes the reports of vmstat out of a stream.
func ReadVmstat(stream *text.Stream) (*block.Block, error) {
	v := &vmstat{series: series{stream: stream, program: "vmstat", timeFlag: "-t"}, gauge: map[string]*block.Gauge{}, inPages: true}
	for _, g := range vmstatGauges {
		v.gauge[g.column] = v.newGauge(g.metric, "")
	}
	if err := v.eachLine(v.readLine); err != nil {
		return nil, err
	}
	if v.bareLine > 0 {
		stream.Note(v.bareLine, note.UnusableSamples.Say("These rows of vmstat have no header, which alone shows those that are averages since boot.").
			Advise("Keep all that vmstat -t prints."))
	}
	v.joinPages()
	v.scaleSwapping()
	return v.block(func(int, []lex.Moment) lex.Moment { return lex.Moment{} }), nil
}

// vmstatGauges has the factor from each column's unit to its metric's. Blocks are of 1 KiB.
var vmstatGauges = [...]struct {
	column string
	metric metric.Metric
	factor float64
}{
	{"us", metric.CPUUser, 1}, {"sy", metric.CPUSystem, 1}, {"wa", metric.CPUIOWait, 1}, {"st", metric.CPUSteal, 1},
	{"r", metric.RunQueue, 1}, {"b", metric.Blocked, 1}, {"si", metric.SwapIn, 1}, {"so", metric.SwapOut, 1},
	{"bi", metric.DeviceRead, 1024}, {"bo", metric.DeviceWrite, 1024},
}

func (v *vmstat) readLine(line *text.Line, words []string, above stamp) (usedAbove bool) {
	if header, found := vmstatColumnsOf(line.Text, words); found {
		v.header, v.newPage, line.Claimed = header, true, true
		return v.holdForPage(above)
	}
	if strings.Contains(line.Text, "--") && vmstatTitle.MatchString(line.Text) {
		line.Claimed = true
		return v.holdForPage(above)
	}
	if v.header.names == nil && v.bareLine == 0 && isBareRow(words) {
		v.bareLine = line.Number
	}
	if v.header.names == nil || len(words) < len(v.header.names)/2 {
		return false
	}
	var at stamp
	var isRow bool
	if v.figures, at, isRow = v.header.readRow(line.Text, words, v.figures); !isRow {
		if mostlyFigures(words) {
			v.damaged, line.Claimed = append(v.damaged, line.Number), true
			v.add(report{line: line.Number, opens: v.newPage})
			v.newPage = false
		}
		return false
	}
	for _, other := range [...]stamp{above, v.beforePage} {
		if !at.isWhole() && other.exists() {
			at = other
		}
	}
	v.add(report{stamp: at, line: line.Number, opens: v.newPage})
	v.newPage, v.beforePage, line.Claimed = false, stamp{}, true
	v.record()
	return true
}

func (v *vmstat) holdForPage(above stamp) bool {
	if above.exists() {
		v.beforePage = above
	}
	return true
}

func mostlyFigures(words []string) bool {
	count := 0
	for _, word := range words {
		if strings.Trim(word, "-0123456789") == "" {
			count++
		}
	}
	return 3*count > 2*len(words)
}

func (v *vmstat) record() {
	for _, g := range vmstatGauges {
		if column := slices.Index(v.header.names, g.column); column >= 0 {
			v.set(v.gauge[g.column], v.figures[column]*g.factor)
		}
	}
	user := v.gauge["us"].Values
	user[len(user)-1] += v.header.guestShare(v.figures)
	const pageKiB = 4
	swapIn, memory := slices.Index(v.header.names, "si"), 0.0
	for _, amount := range v.figures[swapIn-3 : swapIn] {
		v.inPages, memory = v.inPages && uint64(amount)%pageKiB == 0, memory+amount
	}
	v.mostMemory = max(v.mostMemory, memory)
}

// joinPages tells the header that vmstat repeats from that of another invocation, whose first row is an average
// since boot. Into a file it prints 21 rows to a page, and keeps its pace. In doubt, that one row is not used.
func (v *vmstat) joinPages() {
	const rowsToPage = 21
	moments, _ := v.moments()
	usual, top := v.usualStep(moments), 0
	for i, r := range v.reports {
		if !r.opens || i == 0 {
			continue
		}
		step := moments[i].Sub(moments[i-1].Time)
		v.reports[i].opens, top = i-top != rowsToPage || step <= 0 || step > usual+time.Second, i
	}
}

// scaleSwapping turns si and so into bytes. They are in the unit of the memory columns: KiB if those
// are all whole pages, and else what makes a likely size of a machine.
func (v *vmstat) scaleSwapping() {
	const mostMiB = 4 << 20
	factor, name := 1024.0, ""
	switch {
	case v.inPages:
	case v.mostMemory < mostMiB:
		factor, name = 1<<20, "MiB, as under vmstat -S M"
	default:
		factor, name = 1000, "kB, as under vmstat -S k"
	}
	for _, g := range [...]*block.Gauge{v.gauge["si"], v.gauge["so"]} {
		for i, value := range g.Values {
			if value > 0 && name != "" && !v.reports[i].opens {
				v.stream.Note(v.reports[i].line, note.SamplesAssumed.Say("By the size of the memory columns, si and so were read as %s.", name).
					Advise("Leave out -S, which also rounds light swapping to 0."))
				name = ""
			}
			g.Values[i] *= factor
		}
	}
}
