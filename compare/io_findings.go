package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

const clientBackend = "client backend"

// sum adds up one figure over the rows that have the labels.
func (p IOProfile) sum(figure string, labels measure.Labels) float64 {
	total := 0.0
	for _, row := range p.Rows {
		if label.Contains(row.Labels, labels) {
			total += row.Values[figure]
		}
	}
	return total
}

// originOf is the place of the first row that has the labels.
func (p IOProfile) originOf(labels measure.Labels) measure.Origin {
	if i := slices.IndexFunc(p.Rows, func(row IOFigures) bool { return label.Contains(row.Labels, labels) }); i >= 0 {
		return p.Rows[i].Origin
	}
	return p.Origin
}

func (p IOProfile) labels() measure.Labels {
	labels := label.Merge(p.Case)
	if p.Variant != "" {
		labels[label.Variant] = p.Variant
	}
	return labels
}

// count writes a mean count, which is per run if there are several.
func (p IOProfile) count(value float64, noun string) string {
	return unit.Plural(int(value+0.5), noun) + agree(p.Runs, "", " a run")
}

// noteIOFindings raises the few findings that an administrator would act on.
func (a *analysis) noteIOFindings(p IOProfile, runs []ioRun) {
	for _, note := range slices.Concat(timingOff(runs), sinceReset(p, runs), backendWrites(p), heavyEviction(p)) {
		if note.Labels = p.labels(); len(note.Labels) > 0 {
			note.Message = "In " + shortTitle(note.Labels) + ", " + note.Message
		}
		note.Message = strings.ToUpper(note.Message[:1]) + note.Message[1:]
		a.note(note)
	}
}

func timingOff(runs []ioRun) []measure.Note {
	var notes []measure.Note
	for i, setting := range []string{"track_io_timing", "track_wal_io_timing"} {
		untimed := group.Filter(runs, func(r ioRun) bool { return !r.isTimed(i == 1) })
		if len(untimed) == 0 {
			continue
		}
		row, operation, count := untimed[0].untimed(i == 1)
		consequence := ". I/O times and their shares leave these out."
		if timingWasOn(runs, i == 1) {
			consequence = fmt.Sprintf(" in %d of %d runs. Those are left out of the I/O figures.", len(untimed), len(runs))
		}
		notes = append(notes, measure.Note{
			Code: "timing-off", Severity: measure.Warning, Origin: row.Origin, Advice: "Set " + setting + " = on; pg_test_timing shows what it costs.",
			Message: fmt.Sprintf("%s has %s that took no time, so timing was off%s",
				cmp.Or(label.Title(untimed[0].rowLabels(row)), "a row"), unit.Plural(int(count), operation), consequence),
		})
	}
	return notes
}

// sinceReset warns of single snapshots that are set against a run.
func sinceReset(p IOProfile, runs []ioRun) []measure.Note {
	if !p.SinceReset || runs[0].rows[0].WasReset || p.RunTime == nil && p.Variant == "" {
		return nil
	}
	return []measure.Note{{
		Code: "since-reset", Severity: measure.Warning, Origin: p.Origin,
		Message: "there is one snapshot a run, which counts from the last reset. It describes the run only if the statistics were reset just before.",
		Advice:  "Save a snapshot before the run as well, as in run1.before.csv and run1.after.csv.",
	}}
}

// backendWrites looks at the normal context only: in the others a backend
// reuses a small ring of buffers, and writes them out by design.
func backendWrites(p IOProfile) []measure.Note {
	normal := measure.Labels{label.Object: "relation", label.Context: "normal"}
	own := label.Merge(normal, measure.Labels{label.BackendType: clientBackend})
	var notes []measure.Note
	if writes, all := p.sum("writes", own), p.sum("writes", normal); writes >= 100 && writes >= all/4 {
		message := fmt.Sprintf("client backends made %s of all writes to relations themselves (%s)", unit.Share(writes/all), p.count(writes, "write"))
		if time := p.sum("write_time", own); time > 0 {
			message += ", and spent " + unit.Duration(time) + " on them"
		}
		notes = append(notes, measure.Note{
			Code: "backend-writes", Severity: measure.Info, Origin: p.originOf(own),
			Message: message + ". A query that must write out a dirty buffer before it can read waits for both.",
			Advice:  "Raise shared_buffers, or let the background writer do more (bgwriter_lru_maxpages, bgwriter_delay).",
		})
	}
	if fsyncs := p.sum("fsyncs", own); fsyncs >= 0.5 {
		notes = append(notes, measure.Note{
			Code: "backend-fsyncs", Severity: measure.Warning, Origin: p.originOf(own),
			Message: fmt.Sprintf("client backends synced relations themselves (%s). They do so when the checkpointer's queue is full.", p.count(fsyncs, "fsync")),
			Advice:  "Turn on log_checkpoints and look at the sync times; the storage may not keep up with checkpoints.",
		})
	}
	return notes
}

func heavyEviction(p IOProfile) []measure.Note {
	normal := measure.Labels{label.Object: "relation", label.Context: "normal"}
	evictions, hits := p.sum("evictions", normal), p.sum("hits", normal)
	if evictions < 1000 || hits == 0 || evictions < (hits+evictions)/10 {
		return nil
	}
	return []measure.Note{{
		Code: "heavy-eviction", Severity: measure.Info, Origin: p.originOf(normal),
		Message: fmt.Sprintf("%s were evicted beside %s hits: %s of buffer lookups pushed another page out.",
			p.count(evictions, "buffer"), unit.Grouped(int64(hits+0.5)), unit.Share(evictions/(hits+evictions))),
		Advice: "The working set does not fit in shared_buffers; raise it, unless the test means to measure reads.",
	}}
}

// noteBottlenecks looks for I/O time that was saved without the run getting as much shorter.
func (a *analysis) noteBottlenecks(pairs []variantPair) {
	for _, pair := range pairs {
		for _, base := range group.Filter(a.IOProfiles, func(p IOProfile) bool { return p.Variant == pair.base.Name }) {
			at := slices.IndexFunc(a.IOProfiles, func(p IOProfile) bool {
				return p.Variant == pair.candidate.Name && label.Key(p.Case) == label.Key(base.Case)
			})
			if at >= 0 {
				a.noteProfileBottleneck(base, a.IOProfiles[at])
			}
		}
	}
	// Results that state their own I/O time.
	stated := group.Filter(a.comparisons(), func(c *Comparison) bool {
		return (c.Metric == "time" || c.Metric == ioTime) && c.ChangePct != nil && !a.Series[c.BaseSeries[0]].Derived
	})
	for _, both := range group.By(stated, func(c *Comparison) [2]string { return [2]string{c.Candidate, label.Key(c.Labels)} }) {
		if slices.SortFunc(both, func(x, y *Comparison) int { return cmp.Compare(x.Metric, y.Metric) }); len(both) == 2 && both[0].Metric != both[1].Metric {
			io, run := both[0], both[1]
			a.noteBottleneck(a.Series[run.CandidateSeries[0]].Runs[0].Origin, label.Merge(run.Case, measure.Labels{label.Variant: run.Candidate}), "",
				*run.BaseValue, *run.BaseValue-*run.CandidateValue, *io.BaseValue-*io.CandidateValue)
		}
	}
}

func (a *analysis) noteProfileBottleneck(base, candidate IOProfile) {
	severalClients := slices.ContainsFunc(a.IO, func(row measure.IO) bool {
		clients := row.Labels[label.Clients]
		return clients != "" && clients != "1" && label.Contains(row.Labels, base.labels())
	})
	if severalClients || base.RunTime == nil || candidate.RunTime == nil {
		return
	}
	client := measure.Labels{label.BackendType: clientBackend}
	baseIO, candidateIO := base.sum(ioTime, client), candidate.sum(ioTime, client)
	baseTime, candidateTime, per := *base.RunTime, *candidate.RunTime, ""
	if base.Transactions != nil && candidate.Transactions != nil {
		baseIO, baseTime = baseIO / *base.Transactions, baseTime / *base.Transactions
		candidateIO, candidateTime, per = candidateIO / *candidate.Transactions, candidateTime / *candidate.Transactions, " per transaction"
	}
	if candidateIO > 0 { // or else timing was off
		a.noteBottleneck(candidate.Origin, candidate.labels(), per, baseTime, baseTime-candidateTime, baseIO-candidateIO)
	}
}

func (a *analysis) noteBottleneck(origin measure.Origin, labels measure.Labels, per string, baseTime, timeSaved, ioSaved float64) {
	if ioSaved < baseTime/10 || timeSaved >= ioSaved/2 {
		return
	}
	run := "by only " + unit.Duration(timeSaved)
	if timeSaved <= 0 {
		run = "not at all"
	}
	a.note(measure.Note{
		Code: "bottleneck-moved", Severity: measure.Info, Origin: origin, Labels: labels,
		Message: fmt.Sprintf("In %s, I/O time%s fell by %s, but the run time of %s fell %s. The bottleneck has moved, most likely to the CPU.",
			shortTitle(labels), per, unit.Duration(ioSaved), unit.Duration(baseTime), run),
		Advice: "Take a CPU profile of the run; checksums and the first touch of shared buffers are common causes.",
	})
}
