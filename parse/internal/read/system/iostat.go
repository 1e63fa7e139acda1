package system

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	iostatHeader = regexp.MustCompile(`avg-cpu: +%user|\bDevice:?\s+(tps|r/s|rrqm/s)\s|\s(%util|rareq-sz|kB_dscd|MB_dscd|kB_wrtn) Device\b`)
	// banner begins each invocation, of sar and mpstat too.
	banner = regexp.MustCompile(`(^|\s)Linux \d\S+ \(\S*\)`)
)

// DetectIostat reports whether the text has a header of iostat.
func DetectIostat(head []byte) bool {
	mayHead := func(text []byte) bool {
		return bytes.Contains(text, []byte("Device")) || bytes.Contains(text, []byte("avg-cpu"))
	}
	return mayHead(head) && slices.ContainsFunc(slices.Collect(bytes.Lines(head)), func(line []byte) bool { return mayHead(line) && iostatHeader.Match(line) })
}

// iostat reads reports, each of a time, a table of CPU time and one or more tables of devices. Any of them may be missing.
type iostat struct {
	series
	disks
	// table is the one whose rows come next.
	table iostatTable
	// seen has the first column of each table of the latest report.
	seen []string
	// invoked says that the next report is the first of an invocation.
	invoked bool
	cpu     map[string]*block.Gauge
	// wrapped is a long name of a device, whose figures are on the next line.
	wrapped string
	// rates has the figures per second of each first report, by its index.
	rates map[int][]float64
}

// cpuColumns gives the column that each share of CPU time is added to.
var cpuColumns = map[string]string{"%user": "%user", "%nice": "%user", "%system": "%system", "%sys": "%system", "%iowait": "%iowait", "%steal": "%steal"}

// ReadIostat takes the reports of iostat out of a stream.
func ReadIostat(stream *text.Stream) (*block.Block, error) {
	r := &iostat{series: series{stream: stream, program: "iostat", timeFlag: "-xt"}, invoked: true, rates: map[int][]float64{}}
	r.cpu = map[string]*block.Gauge{"%user": r.newGauge(metric.CPUUser, ""), "%system": r.newGauge(metric.CPUSystem, ""),
		"%iowait": r.newGauge(metric.CPUIOWait, ""), "%steal": r.newGauge(metric.CPUSteal, "")}
	if err := r.eachLine(r.readLine); err != nil {
		return nil, err
	}
	r.closeReport(&r.series, r.table.columns == nil)
	b := r.block(r.began)
	if b != nil && len(b.Watch.Ticks) > 0 {
		keepBusiest(stream, b)
	}
	return b, nil
}

func (r *iostat) readLine(line *text.Line, words []string, above stamp) (usedAbove bool) {
	if table, at, found := iostatTableOf(line.Text, words); found {
		if above.isWhole() || !at.exists() {
			at = above
		}
		r.beginTable(table, at, above.exists(), line.Number)
		line.Claimed = true
		return true
	}
	inside, around := r.table.withoutStamp(words)
	switch {
	case strings.Contains(line.Text, "Linux ") && banner.MatchString(line.Text):
		r.invoked, r.table.columns, line.Claimed = true, nil, true
	case len(inside) == 0:
		r.table.columns, line.Claimed = nil, around
	case r.table.columns == nil:
		line.Claimed = around && stampOf(inside).exists()
	case r.table.isCPU:
		if line.Claimed = r.readCPU(inside); !line.Claimed && areFigures(inside) {
			r.damaged, line.Claimed = append(r.damaged, line.Number), true
		}
	default:
		line.Claimed = r.readDevice(inside, line.Number)
	}
	return false
}

// beginTable also begins a report if a time stands above the table, or the report so far cannot have it.
func (r *iostat) beginTable(table iostatTable, at stamp, underTime bool, line int) {
	if r.invoked || underTime || table.isCPU || slices.Contains(r.seen, table.columns[0]) {
		r.closeReport(&r.series, true)
		r.add(report{stamp: at, line: line, opens: r.invoked})
		r.invoked, r.seen = false, r.seen[:0]
	}
	r.table, r.seen, r.wrapped = table, append(r.seen, table.columns[0]), ""
	if !table.isCPU {
		r.printed.add(table.roles)
	}
}

func (r *iostat) readCPU(words []string) bool {
	if len(words) != len(r.table.columns) {
		return false
	}
	shares := map[string]float64{}
	for i, column := range r.table.columns {
		share, ok := figureOf(strings.TrimSuffix(words[i], "%"))
		if !ok {
			return false
		}
		shares[cpuColumns[column]] += share
	}
	for column, g := range r.cpu {
		if share, printed := shares[column]; printed {
			r.set(g, share)
		}
	}
	r.table.columns = nil
	return true
}

func (r *iostat) readDevice(words []string, line int) bool {
	name, cells := words[0], words[1:]
	switch {
	case len(words) == 1 && !r.table.nameLast:
		r.wrapped = name
		return !lex.StartsWithDigit(name)
	case r.wrapped != "" && len(words) == len(r.table.columns):
		name, cells = r.wrapped, words
	case r.table.nameLast:
		name, cells = words[len(words)-1], words[:len(words)-1]
	}
	r.wrapped = ""
	figures, ok := r.table.figures(cells)
	if !ok {
		isRow := r.knows(name) || areFigures(cells)
		if isRow {
			r.damaged, r.torn = append(r.damaged, line), true
		}
		return isRow
	}
	r.record(name, r.table.roles, figures)
	if last := len(r.reports) - 1; r.reports[last].opens {
		r.rates[last] = append(r.rates[last], r.table.exactRates(cells)...)
	}
	return true
}

func areFigures(words []string) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !lex.StartsWithDigit(word) })
}

// began returns the start of an invocation's first report if that covers one interval, as under
// iostat -y. Nothing says so but its rates: each then makes a whole count in that time, which
// averages since boot do only by a chance that the two decimals of each make small.
//
//	3730.00 16576.00 1740.00    one second
//	 250.10  7217.77   69.99    since boot
func (r *iostat) began(first int, moments []lex.Moment) lex.Moment {
	const lastDigit, byChance = 0.01, 1e-5
	if first+1 == len(moments) || r.reports[first+1].opens || moments[first].IsZero() || moments[first+1].IsZero() {
		return lex.Moment{}
	}
	step, chance := moments[first+1].Sub(moments[first].Time), 1.0
	for _, rate := range slices.Compact(slices.Sorted(slices.Values(r.rates[first]))) { // a volume repeats its disk's figures
		count, rounding := rate*step.Seconds(), lastDigit*step.Seconds()
		if math.Abs(count-math.Round(count)) > rounding/2 {
			return lex.Moment{}
		}
		chance *= min(1, rounding)
	}
	if step <= 0 || chance > byChance {
		return lex.Moment{}
	}
	from := moments[first]
	from.Time = from.Add(-step)
	return from
}
