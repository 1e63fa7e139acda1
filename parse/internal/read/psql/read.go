// Package psql reads the output of psql's \timing and of EXPLAIN ANALYZE, from
// scripts, from transcripts and from lines that were picked by hand.
//
//	SELECT count(*) FROM t;
//	 count
//	-------
//	  1000
//	(1 row)
//
//	Time: 12.480 ms
//
// This is one exchange: some input, and the results that follow it. It gives a time
// with the statement as its label "benchmark". Where psql did not echo the
// statement, the label is the result's header, "count".
package psql

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	chatter = regexp.MustCompile(`^(Timing is o(n|ff)\.|Zeitmessung ist .*|Chronométrage .*activé\.|Sledování času je .*|` +
		`Η χρονομέτρηση είναι .*|El despliegue de duración .*|Controllo tempo .*|タイミングは.*|დროის დათვლა .*|작업수행시간.*|` +
		`Секундомер в.*|Tidtagning är .*|Таймер \S+кнено\.|(启用|停止)计时功能.*|Pomiar czasu .*|` +
		`psql \(\d.*\)|Type "help" for help\.|SSL connection \(.*|Script (started|done)(,| on) .*|You are now connected to .*|` +
		`(Pager usage|Expanded display|Output format|Tuples only|Null display|Border style|Line style) is .*|Pager is .*)$`)
	watchHeading = regexp.MustCompile(`^.*(?:` + lex.TimeOfDay + `|\d+[時时시].*).* \((?:(?:every|alle|chaque|cada|ogni|varje|každé|κάθε|кожні|обновление:|ყოველ|每) [\d.,]+[ -]?\pL+|[\d.,]+(?: 秒毎|초 간격))\)$`)
)

const longestChatter = 1000

// isChatter reports whether psql printed the line about itself, or as the heading of a \watch.
func isChatter(line string) bool {
	return chatter.MatchString(line) || strings.HasSuffix(line, ")") && watchHeading.MatchString(line)
}

// reader follows a session line by line. Positions are indexes of lines.
type reader struct {
	doc *text.Doc
	// lines are the doc's, with white space folded.
	lines []string
	// plans has the plan that each line is part of, if any.
	plans planLines
	// taken marks the lines that this reader understands.
	taken []bool
	// statements are the latest input, and results what it has yielded so far.
	statements []statement
	results    []result
	current    result
	// unknown are the unrecognized lines just before this one, which may yet turn out to be rows.
	unknown []int
	// planTimes are those that plans printed. afterPlan is the line below the latest, and restated the last to repeat one, or 0.
	planTimes           []planTime
	afterPlan, restated int
	// inputEnd is the last line of the latest input.
	inputEnd int
	// noStatementBefore keeps a search for the end of a statement from being repeated.
	noStatementBefore int
	// verbatim says that the text was written by psql rather than picked from its output.
	verbatim bool
	// besidePgbench says that the file also holds pgbench's output.
	besidePgbench bool
	// sawOutput says that some request printed a result, and silent has the timings of those that did not.
	sawOutput bool
	silent    []int
	// timed stand on the line of their figure.
	timed lined
	// echoes has the statements of each line that is whole input by itself.
	echoes map[string][]statement
	// printed are the plans of the latest input. untimed carries those without times, on their last line.
	printed []*printedPlan
	untimed lined
	// err is that of the first plan that was refused.
	err error
}

// Read returns the timings in the lines that are still unclaimed, a block for
// each stretch that no foreign line interrupts. Damage is reported in doc's notes.
// Blocks of the plans without times follow. Those claim no lines but the plans' own.
func Read(doc *text.Doc) ([]block.Block, error) {
	r := &reader{doc: doc, taken: make([]bool, len(doc.Lines)), echoes: map[string][]statement{}, inputEnd: -1}
	r.lines = make([]string, 0, len(doc.Lines))
	timings := 0
	for _, line := range doc.Lines {
		folded := text.Fold(line.Text)
		r.lines = append(r.lines, folded)
		r.besidePgbench = r.besidePgbench || line.Claimed && strings.HasPrefix(folded, "tps =")
		if strings.HasPrefix(folded, usualTiming) {
			timings++
		}
	}
	r.timed.lines = make([]int, 0, timings)
	r.timed.samples.Grow(timings)
	r.findPlans()
	for i := 0; i < len(r.lines) && r.err == nil; i++ {
		if doc.ChangesVoice(i) {
			r.endExchange()
		}
		i = r.readAt(i)
	}
	r.endExchange()
	if r.err != nil {
		return nil, r.err
	}
	r.markUnexplained()
	for i, taken := range r.taken {
		if taken && len(r.timed.lines) > 0 {
			doc.Claim(i, i)
		}
	}
	return append(r.blocks(r.timed, "timing"), r.blocks(r.untimed, "plan")...), nil
}

// readAt reads what starts at line i, and returns its last line.
func (r *reader) readAt(i int) int {
	line := r.lines[i]
	switch {
	case r.plans.at(i) != nil:
		i = r.readPlan(r.plans.at(i))
	case line == "":
	case r.doc.Lines[i].Claimed:
		if r.doc.Lines[i].Statistics {
			r.addOutput("").statistics = true
		}
	case len(line) < longestChatter && isChatter(line):
		r.verbatim = true
		r.doc.Claim(i, i)
		r.take(i, i)
	default:
		// Each returns the last line of what starts at i, and whether it understood that.
		readers := [...]func(int) (int, bool){
			r.readPrompted, r.readTable, r.readLoneTimes, r.readMessage, r.readTiming, r.readOtherClock, r.readTagOrFooter, r.readEchoed,
		}
		for _, read := range readers {
			if last, understood := read(i); understood {
				r.unknown = r.unknown[:0]
				return last
			}
		}
		r.unknown = append(r.unknown, i)
		return i
	}
	r.unknown = r.unknown[:0]
	return i
}

// take marks lines as psql's. They are claimed only if the file has a
// measurement, since SQL and tables occur in other texts too.
func (r *reader) take(first, last int) {
	for i := first; i <= last; i++ {
		r.taken[i] = true
	}
}

// isFree reports whether there is a line i that is neither a plan's nor another reader's.
func (r *reader) isFree(i int) bool {
	return i < len(r.lines) && !r.doc.Lines[i].Claimed && r.plans.at(i) == nil
}

// isCutAt reports whether line i is the file's last, and has no line end.
func (r *reader) isCutAt(i int) bool { return r.doc.CutShort && i == len(r.lines)-1 }

func (r *reader) indent(i int) int {
	line := r.doc.Lines[i].Text
	return len(line) - len(strings.TrimLeft(line, " \t\u00a0"))
}

// noteUnreadable notes a line that starts like a measurement and is not used.
func (r *reader) noteUnreadable(i int) {
	r.doc.Claim(i, i)
	r.take(i, i)
	if r.isCutAt(i) {
		r.doc.Note(i, note.Truncated.Say("The file ends in the middle of %.80q, so that line was not used.", r.lines[i]).
			Advise("Copy the file again once psql has finished."))
		return
	}
	r.doc.Note(i, note.BadLines.Say("The duration in %.80q cannot be read, so the line was not used.", r.lines[i]).
		Advise(`Write one duration to a line, with its unit and no digit grouping, as in "Time: 1234.5 ms".`))
}
