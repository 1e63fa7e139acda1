package psql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// statement is one echoed request. Its text is empty if it is not known.
type statement struct {
	text, comment string
	index         int
	setup         bool
}

// result is what one request printed.
type result struct {
	output bool
	// header is the names of the columns, or the command tag.
	header string
	remark string
	// setupTag and statistics say that the output gives the request away as setup.
	setupTag, statistics      bool
	failure                   string
	time, planning, execution *figure
	plan                      *block.Plan
	// tree is the latest plan that it printed.
	tree *printedPlan
}

// hasPrinted reports whether the request printed anything but its timing.
func (res *result) hasPrinted() bool {
	return res.output || res.failure != "" || res.planning != nil || res.execution != nil
}

// addOutput records output of the current request, and returns its result. An
// error before it belonged to something that was not timed.
func (r *reader) addOutput(header string) *result {
	res := &r.current
	if header != "" {
		res.header, res.setupTag, res.statistics = header, false, false
	}
	res.output, res.failure, r.sawOutput = true, "", true
	return res
}

func (r *reader) endResult() {
	r.results = append(r.results, r.current)
	r.current = result{}
	// Results without any input do not depend on each other, and there may be no end of them.
	const batch = 64
	if len(r.results) > batch && len(r.statements)+len(r.printed) == 0 {
		for _, res := range r.results[:batch] {
			r.addResult(statement{}, res, true)
		}
		r.results = slices.Delete(r.results, 0, batch)
	}
}

// endFinishedPlan ends a result that has its "Execution Time". Without \timing, nothing else does.
func (r *reader) endFinishedPlan() {
	if r.current.execution != nil {
		r.endResult()
	}
}

// endExchange pairs the latest input with its results, and makes their samples.
func (r *reader) endExchange() {
	if r.current.planning != nil || r.current.execution != nil {
		r.endResult()
	}
	statements := r.requests()
	for n, res := range r.results {
		var sent statement
		repeated := n >= len(statements)
		switch last := len(statements) - 1; {
		case !repeated:
			sent = statements[n]
		case last >= 0 && isRepeat(statements[last], r.results[last], res):
			sent = statements[last]
		}
		r.addResult(sent, res, repeated)
	}
	r.addUntimed()
	r.statements, r.results, r.current = r.statements[:0], r.results[:0], result{}
}

func (r *reader) addResult(sent statement, res result, repeated bool) {
	r.addSamples(sent, res)
	if res.time != nil && !res.hasPrinted() && !sent.setup && (!repeated || sent.text == "") {
		r.silent = group.Append(r.silent, res.time.index)
	}
}

// isRepeat reports whether a further result comes from the same statement, as
// under \watch or where only the first echo was kept.
func isRepeat(sent statement, first, next result) bool {
	if next.statistics { // its own query was claimed with the dump
		return false
	}
	if next.header != "" {
		return next.header == first.header
	}
	return !sent.setup || next.failure != ""
}

// requests returns the statements as the server got them. Where they do not match
// the results one by one, only the last input counts, and if need be as one request,
// which is how psql -c sends it.
//
//	SET jit = off; SELECT f(); SELECT g();
//	Time: 12.480 ms                         one request, "SELECT f(); SELECT g()"
func (r *reader) requests() []statement {
	all := r.statements
	if len(all) <= 1 || len(all) == len(r.results) || len(all) < len(r.results) && r.results[0].hasPrinted() {
		return all
	}
	first := len(all) - 1
	for first > 0 && all[first-1].index == all[first].index {
		first--
	}
	if len(all)-first == len(r.results) {
		return all[first:]
	}
	var texts []string
	for _, sent := range all[first:] {
		if !sent.setup {
			texts = append(texts, sent.text)
		}
	}
	if texts == nil {
		return all[len(all)-1:]
	}
	return []statement{{text: strings.Join(texts, "; ")}}
}

// named returns the labels of a benchmark, which all files share.
func (r *reader) named(benchmark string) measure.Labels {
	return r.doc.Labels.Finish(label.Draft{{Name: label.Benchmark, Value: benchmark}})
}

// addSamples makes a sample of each time in a result. Its name is the statement,
// else the remark beside the timing, else the result's header.
func (r *reader) addSamples(sent statement, res result) {
	setup := sent.setup || sent.text == "" && (res.setupTag || res.statistics || housekeeping.MatchString(res.header))
	add := func(m *metric.Metric, role measure.Role, f *figure) {
		if f == nil {
			return
		}
		sample := block.Sample{Traits: block.TraitsOf(m, role)}
		sample.Value, sample.Resolution, sample.Origin = f.value, f.resolution, r.doc.Origin(f.index)
		sample.Unechoed, sample.Silent, sample.Comment = sent.text == "", !res.hasPrinted(), sent.comment
		if sample.Unechoed && res.remark == "" {
			sample.Plan = res.plan
		}
		if f == res.carrier() {
			sample.Tree = res.carry()
		}
		if name := cmp.Or(sent.text, res.remark, res.header); name != "" {
			sample.Labels = r.named(name)
		}
		if setup {
			sample.Role = measure.Setup
		}
		if res.failure != "" {
			sample.Excluded = sets.Failed
		}
		r.timed.add(f.index, sample)
	}
	add(&metric.PlanningTime, measure.Detail, res.planning)
	add(&metric.ExecutionTime, measure.Primary, res.execution)
	add(&metric.Time, measure.Primary, res.time)
	if failed := cmp.Or(res.time, res.execution, res.planning); failed != nil && res.failure != "" {
		r.doc.Note(failed.index, note.FailedStatement.Say("This statement failed with %.160q, so its time is left out.", res.failure))
	}
}
