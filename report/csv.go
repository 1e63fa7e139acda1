package report

import (
	"bytes"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocarina/gocsv"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// record is one line of the CSV. Its first column says which of the others apply.
type record struct {
	Record     string           `csv:"record"`
	Metric     cell             `csv:"metric"`
	Unit       cell             `csv:"unit"`
	Labels     cell             `csv:"labels"`
	Base       cell             `csv:"base"`
	Variant    cell             `csv:"variant"`
	NBase      *int             `csv:"n_base"`
	N          *int             `csv:"n"`
	BaseValue  *float64         `csv:"base_value"`
	Value      *float64         `csv:"value"`
	Low        *float64         `csv:"low"`
	High       *float64         `csv:"high"`
	ChangePct  *float64         `csv:"change_pct"`
	CILowPct   *float64         `csv:"ci_low_pct"`
	CIHighPct  *float64         `csv:"ci_high_pct"`
	P          *float64         `csv:"p"`
	PAdjusted  *float64         `csv:"p_adjusted"`
	Verdict    string           `csv:"verdict"`
	RunsNeeded *int             `csv:"runs_needed"`
	Role       string           `csv:"role"`
	Excluded   cell             `csv:"excluded"`
	Source     cell             `csv:"source"`
	Line       *int             `csv:"line"`
	Code       cell             `csv:"code"`
	Message    cell             `csv:"message"`
	Run        cell             `csv:"run"`
	Time       *measure.Instant `csv:"time"`
	Start      *float64         `csv:"start"`
}

// cell is a user's text, which a spreadsheet must not take for a formula.
type cell string

func (c cell) MarshalCSV() (string, error) {
	text := label.Printable(string(c))
	trimmed := strings.TrimLeft(text, " ")
	if trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") && !isNumber(text) {
		return "'" + text, nil
	}
	return text, nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// writeCSV takes a few records at a time, since there is one for each run and each counter.
func writeCSV(w io.Writer, result *compare.Result, options Options) error {
	const batch, part = 4096, 512
	var texts [batch / part]bytes.Buffer
	var faults [batch / part]error
	if err := gocsv.Marshal([]record{}, w); err != nil {
		return err
	}
	for records := range group.Batches(allRecords(result, options), batch) {
		parts := slices.Collect(slices.Chunk(records, part))
		group.InParts(len(parts), func(from, to int) {
			for i := from; i < to; i++ {
				faults[i] = gocsv.MarshalWithoutHeaders(parts[i], &texts[i])
			}
		})
		for i := range parts {
			if faults[i] == nil {
				_, faults[i] = texts[i].WriteTo(w)
			}
			if faults[i] != nil {
				return faults[i]
			}
		}
	}
	return nil
}

func allRecords(result *compare.Result, options Options) iter.Seq[record] {
	whole := slices.Values([]*compare.Result{result})
	notes := recordsOf(slices.Values(result.Notes), noteRecords)
	if options.Inspect {
		return group.Chain(recordsOf(whole, blockRecords), notes)
	}
	comparisons := recordsOf(slices.Values(group.Pointers(result.Comparisons)), func(c *compare.Comparison) []record { return comparisonRecords(c, result.Sweep) })
	return group.Chain(recordsOf(whole, answerRecords), comparisons, recordsOf(whole, overallRecords),
		recordsOf(whole, statementRecords), recordsOf(whole, stallRecords), recordsOf(whole, waitRecords), recordsOf(whole, eventRecords),
		runRecords(result.Series), recordsOf(slices.Values(result.Distributions), distributionRecords), recordsOf(sets.EachCounters(&result.Set), counterRecords), notes)
}

func recordsOf[T any](items iter.Seq[T], convert func(T) []record) iter.Seq[record] {
	return func(yield func(record) bool) {
		for item := range items {
			for _, r := range convert(item) {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func noteRecords(note measure.Note) []record {
	r := recordOf("note", note.Metric, "", note.Labels, note.Origin)
	r.Code, r.Message = cell(note.Code), cell(strings.TrimSpace(note.Message+" "+note.Advice))
	return []record{r}
}

func recordOf(kind, metric, unitName string, labels measure.Labels, origin measure.Origin) record {
	r := record{
		Record: kind, Metric: cell(metric), Unit: cell(unitName), Labels: cell(label.Pairs(label.Without(labels, label.Variant))),
		Variant: cell(labels[label.Variant]),
	}
	r.setOrigin(origin)
	return r
}

func (r *record) setOrigin(origin measure.Origin) {
	if r.Source, r.Line = cell(origin.Source), nil; origin.Line != 0 {
		r.Line = new(origin.Line)
	}
}

func (r *record) setChange(base, candidate string, change compare.Change) {
	r.Base, r.Variant, r.ChangePct, r.Verdict = cell(base), cell(candidate), change.ChangePct, string(change.Verdict)
	if change.CIPct != nil {
		r.CILowPct, r.CIHighPct = &change.CIPct[0], &change.CIPct[1]
	}
}

func answerRecords(result *compare.Result) []record {
	return []record{{Record: "answer", Verdict: string(result.Answer.Verdict),
		Message: cell(strings.Join(append([]string{result.Answer.Text}, result.Answer.Details...), " "))}}
}

func comparisonRecords(c *compare.Comparison, sweep *compare.Sweep) []record {
	r := recordOf("comparison", c.Metric, c.Unit, c.Labels, measure.Origin{})
	r.setChange(c.Base, c.Candidate, c.Change)
	r.NBase, r.N, r.BaseValue, r.Value = &c.NBase, &c.NCandidate, c.BaseValue, c.CandidateValue
	r.P, r.PAdjusted, r.RunsNeeded, r.Message, r.Role = c.P, c.PAdjusted, c.RunsNeeded, cell(c.Remark), string(measure.Detail)
	if c.Primary {
		r.Role = string(measure.Primary)
	}
	records := []record{r}
	for i, s := range []*compare.Stretch{c.Worst, c.Best} {
		if s != nil {
			r := recordOf([]string{"worst_stretch", "best_stretch"}[i], c.Metric, c.Unit, c.Labels, measure.Origin{})
			r.setChange(c.Base, c.Candidate, compare.Change{ChangePct: &s.ChangePct})
			r.BaseValue, r.Value, r.Message = &s.BaseValue, &s.CandidateValue, cell(sweep.X+"="+s.From+".."+s.To)
			records = append(records, r)
		}
	}
	return records
}

// overallRecords are the change points and the geometric means.
func overallRecords(result *compare.Result) (records []record) {
	for _, c := range result.ChangePoints {
		r := recordOf("change_point", c.Metric, result.Histories[c.History].Unit, c.Labels, result.Histories[c.History].Point(c.Point).Origin)
		r.setChange(c.Before, c.At, compare.Change{ChangePct: &c.ChangePct, Verdict: c.Verdict})
		r.Labels, r.BaseValue, r.Value, r.P, r.Message = cell(label.Pairs(c.Labels)), &c.LevelBefore, &c.LevelAfter, &c.P, cell(strings.Join(c.Also, ", "))
		records = append(records, r)
	}
	for _, s := range result.Summaries {
		r := record{Record: "geomean", Metric: cell(s.Metric), N: &s.Cases, Labels: cell(s.Section)}
		if s.Factor != "" {
			r.Labels = cell(s.Factor + "=" + s.Value)
		}
		r.setChange(s.Base, s.Candidate, s.Change)
		records = append(records, r)
	}
	return records
}

func runRecords(all []measure.Series) iter.Seq[record] {
	return func(yield func(record) bool) {
		for series := range sets.EachUnfolded(all) {
			if series.Derived { // the distributions and I/O rows have their figures
				continue
			}
			r := recordOf("run", series.Metric, series.Unit, series.Labels, measure.Origin{})
			r.Role = string(series.Role)
			for i := range series.Runs {
				sample := &series.Runs[i]
				r.setOrigin(sample.Origin)
				if r.Excluded, r.Value = cell(sample.Excluded), &sample.Value; sample.Bounds != nil && sample.Bounds.High == nil {
					r.Value = nil
				}
				if !yield(r) {
					return
				}
			}
		}
	}
}

func counterRecords(row measure.Counters) []record {
	kind, view, names := "io", "", measure.IOCounters()
	if row.View != metric.StatIO.Name {
		kind, view, names = "counter", row.View, slices.Sorted(maps.Keys(row.Values))
	}
	r, records := recordOf(kind, "", "", row.Labels, row.Origin), make([]record, 0, len(row.Values))
	r.Code, r.Excluded = cell(view), cell(row.Excluded)
	for _, name := range names {
		if value, known := row.Values[name]; known {
			r.Metric, r.Unit, r.Value = cell(name), cell(counterUnit(row.View, name)), &value
			records = append(records, r)
		}
	}
	return records
}

// counterUnit is empty for a view or a column of a later release.
func counterUnit(view, column string) string {
	if v := metric.ViewNamed(view); v != nil {
		m, _ := v.Counter(column)
		return m.Unit
	}
	return ""
}

// statementRecords has each statement's time, in the order of its ranking.
func statementRecords(result *compare.Result) []record {
	var records []record
	for _, ranking := range result.Statements {
		name := "statement_time"
		if ranking.PerTransaction {
			name += "_per_txn"
		}
		for _, s := range ranking.Statements {
			r := recordOf("statement", name, unit.Milliseconds, label.Merge(ranking.Case, s.Labels), s.Origin)
			r.Base, r.Variant, r.Code = cell(ranking.Base), cell(ranking.Variant), cell(s.Presence)
			if time, known := s.Base[compare.StatementTime]; known {
				r.BaseValue = &time
			}
			if time, known := s.Figures[compare.StatementTime]; known {
				r.Value = &time
			}
			records = append(records, r)
		}
	}
	return records
}

func distributionRecords(d measure.Distribution) []record {
	var records []record
	add := func(kind, metric string, value *float64, bounds *measure.Bounds, events int64) {
		r := recordOf(kind, metric, d.Unit, d.Labels, d.Origin)
		r.Value, r.N, r.Excluded = value, new(int(events)), cell(d.Excluded)
		if bounds != nil {
			r.Low, r.High = &bounds.Low, bounds.High
		}
		records = append(records, r)
	}
	add("distribution", d.Metric+"_mean", d.Mean, d.MeanBounds, d.Count)
	for _, percent := range hist.Percents(d) {
		estimate := d.Percentiles[hist.Name(percent)]
		add("distribution", metric.Of(d.Metric).Figure(hist.Name(percent)).Name, estimate.Value, &estimate.Bounds, d.Count)
	}
	if d.Max != nil {
		add("distribution", metric.Of(d.Metric).Figure("max").Name, d.Max, nil, d.Count)
	}
	for _, bucket := range d.Buckets {
		add("bucket", d.Metric, nil, &bucket.Bounds, bucket.Count)
	}
	return records
}

func blockRecords(result *compare.Result) []record {
	var records []record
	for _, file := range result.Files {
		for _, block := range file.Blocks {
			r := recordOf("block", "", "", block.Labels, measure.Origin{Source: file.Source, Line: block.FirstLine})
			r.N, r.Code, r.Message = &block.Number, cell(block.Format), cell(block.Content)
			records = append(records, r)
		}
	}
	return records
}
