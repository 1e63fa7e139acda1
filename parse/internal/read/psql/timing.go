package psql

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// usualTiming is how nearly all timings begin.
const usualTiming = "Time: "

// decimal is bounded in length, so whatever it matches is finite.
const decimal = `(\d{1,18}(?:[.,]\d{1,18})?)`

var (
	usualLine  = regexp.MustCompile(`^` + usualTiming + `\d{1,18}\.\d{3} ms$`)
	timingWord = regexp.MustCompile(text.TimeWords)
	// timingValue is a number, its unit, the same on a clock (perhaps cut short), and a remark.
	timingValue = regexp.MustCompile(`^` + decimal + ` ?(\pL+)(?: ?\((?:\d+ \pL+\.? )?[\d:.,]*(?:\)|$))?\.?( \D*)?$`)
	// damagedValue tells a duration gone wrong from a time of day or a sentence.
	damagedValue = regexp.MustCompile(`^([-+\d.,]+( ?\pL{1,3})?|.*(\d| )(ms|мс|s|milisaniye)\b.*)$`)
	exactNumber  = regexp.MustCompile(`[.,]\d{3}$`)
	runNumber    = regexp.MustCompile(`(?i)^((` + lex.RunWords + `)[ _#=]*)?\d+$`)
	rowLike      = regexp.MustCompile(`^([-\d.:, ]+|[tf]|.*[|│].*|[-+─┼┌┬┐├┤└┴┘]+|-\[ RECORD .*)$`)
	headingLike  = regexp.MustCompile(`:$|^(--|==|#|\*)|^[\w.]+ ?= ?\S+$|(?i)^(` + lex.SideWords + `|with(out)? .*)$`)
)

// figure is a duration in milliseconds and the index of its line.
type figure struct {
	value, resolution float64
	index             int
}

// newFigure converts text that decimal has matched. It reports false for an unknown unit.
func newFigure(index int, number, unitName string) (*figure, bool) {
	number = strings.Replace(number, ",", ".", 1)
	printed := lex.NewFigure(index, number)
	value, known := unit.ToMilliseconds(printed.Value, unitName)
	resolution, _ := unit.ToMilliseconds(printed.Resolution, unitName)
	return &figure{value: value, resolution: resolution, index: index}, known
}

// timingLine is a line that has psql's word for "Time".
type timingLine struct {
	// time is nil if the duration cannot be read.
	time *figure
	// remark is the text around it, such as that of \echo -n.
	remark string
}

// parseTiming reports whether line i is psql's timing, readable or not.
//
//	Time: 1250.480 ms (00:01.250)  1250.48 ms
//	cold Time: 12.480 ms           12.48 ms, with the remark "cold"
//	Time: 1,250.480 ms             a timing that cannot be read
//	Time: 10:05:00                 no timing
func (r *reader) parseTiming(i int) (timingLine, bool) {
	line := r.lines[i]
	if !hasColon(line) {
		return timingLine{}, false
	}
	if usualLine.MatchString(line) {
		time, _ := newFigure(i, line[len(usualTiming):len(line)-len(" ms")], "ms")
		return timingLine{time: time}, true
	}
	at := timingWord.FindStringIndex(line)
	if at == nil || strings.ContainsAny(line, "|│") {
		return timingLine{}, false
	}
	prefix, value := strings.Trim(line[:at[0]], " :=-#*"), line[at[1]:]
	m := timingValue.FindStringSubmatch(value)
	if m == nil {
		cut := value == "" && r.isCutAt(i)
		return timingLine{}, prefix == "" && (cut || damagedValue.MatchString(value))
	}
	time, known := newFigure(i, m[1], m[2])
	switch {
	case prefix != "" && (!known || !exactNumber.MatchString(m[1]) || time.resolution != 0.001):
		return timingLine{}, false // "Elapsed Time: 3 s" is another program's
	case !known:
		return timingLine{}, damagedValue.MatchString(value)
	case r.besidePgbench && time.resolution >= 1000:
		return timingLine{}, false // "Time: 60 s" is the heading of a run
	}
	remark := strings.Trim(prefix+m[3], " ()<>:=-#*")
	if runNumber.MatchString(remark) {
		remark = ""
	}
	return timingLine{time: time, remark: remark}, true
}

// hasColon spares most foreign lines the expressions, which are slow to fail.
func hasColon(line string) bool { return strings.Contains(line, ":") || strings.Contains(line, "：") }

func (r *reader) isTiming(i int) bool {
	line, is := r.parseTiming(i)
	return is && line.time != nil
}

// readTiming reads a line of \timing, which ends the result of one request.
func (r *reader) readTiming(i int) (int, bool) {
	line, is := r.parseTiming(i)
	if !is {
		return i, false
	}
	r.take(i, i)
	if r.isResultRow(i) {
		r.addOutput("")
		return i, true
	}
	if line.time == nil {
		r.noteUnreadable(i)
	}
	r.takeRows()
	r.current.time, r.current.remark = line.time, line.remark
	r.endResult()
	return i, true
}

// isResultRow reports whether a line that looks like a timing is a row of unaligned
// output: a footer follows it, or the statement above it has the same text, as
// SELECT 'Time: 5 ms' does.
func (r *reader) isResultRow(i int) bool {
	if !r.isFree(i + 1) {
		return false
	}
	if footer.MatchString(r.lines[i+1]) {
		return true
	}
	return r.inputEnd == i-1 && len(r.statements) > 0 && strings.Contains(r.statements[len(r.statements)-1].text, r.lines[i])
}

// takeRows takes the unknown lines above a timing or a footer for the rows of
// psql -At, back to the first that may as well be a heading.
//
//	patched:         left for the reader of headings
//	7|1250           a row
//	Time: 12.480 ms
func (r *reader) takeRows() {
	afterEcho := len(r.unknown) > 0 && r.verbatim && len(r.statements) > 0 && r.unknown[0] == r.inputEnd+1
	for n := len(r.unknown) - 1; n >= 0; n-- {
		line := r.lines[r.unknown[n]]
		if strings.Trim(line, "-") == "" || !rowLike.MatchString(line) && (!afterEcho || headingLike.MatchString(line)) {
			return
		}
		r.take(r.unknown[n], r.unknown[n])
		r.current.output = true
	}
}
