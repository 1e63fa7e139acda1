package pgbench

import (
	"cmp"
	"fmt"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
)

// run is what one invocation printed. Positions are indexes of lines.
type run struct {
	first, last int
	// follows says that no foreign line parts the run from the one before.
	follows bool
	labels  label.Draft
	// seen has a bit for each field whose line was seen, readable or not, and lines the index of that.
	seen    uint32
	lines   [fieldTPS + 1]int32
	figures figures
	// including is the first of the two tps figures printed up to version 13.
	including *lex.Figure
	// awaitsExcluding says that the second of them may come next.
	awaitsExcluding bool
	progress        []interval
	scripts         []*script
	rateLimited     bool
	// skipsAsProcessed marks the summary of 9.6 or 10, whose count and tps include the skipped transactions.
	skipsAsProcessed bool
	// aborted is the evidence that the run did not finish, if there is any.
	aborted   string
	abortedAt int
}

func newRun(index int) *run {
	const usualLabels, usualFigures = 8, 6
	return &run{first: index, last: index, labels: make(label.Draft, 0, usualLabels), figures: make(figures, 0, usualFigures)}
}

func (r *run) setVersions(client, server string) {
	r.labels.Set("pgbench_version", client)
	r.labels.Set("server_version", cmp.Or(server, client))
}

func (r *run) abort(index int, evidence string) {
	if r.aborted == "" {
		r.aborted, r.abortedAt = evidence, index
	}
}

func (r *run) has(f field) bool { return r.seen&(1<<f) != 0 }

func (r *run) see(f field, index int) { r.seen, r.lines[f], r.last = r.seen|1<<f, int32(index), index }

func (r *run) hasSummary() bool { return r.seen != 0 || len(r.scripts) > 0 }

func (r *run) hasResults() bool { return r.has(fieldTPS) || r.has(fieldLatency) || len(r.scripts) > 0 }

// isBareTPS reports whether the run is no more than a tps line, or a pair of them.
func (r *run) isBareTPS() bool {
	return r.seen == 1<<fieldTPS && len(r.progress) == 0 && len(r.scripts) == 0 &&
		r.labels.Get("pgbench_version") == "" && r.aborted == ""
}

func (r *run) count(f field) *int64 {
	if got, printed := r.figures.get(f); printed {
		return new(int64(got.Value))
	}
	return nil
}

// abortIfShortOfTarget finds an abort under -t whose messages were not captured:
// "actually processed: 7400/8000", with none failed or skipped.
func (r *run) abortIfShortOfTarget() {
	target, printed := r.figures.get(fieldTarget)
	done := r.figures.value(fieldProcessed) + r.figures.value(fieldFailed) + r.figures.value(fieldSkipped)
	if printed && done < target.Value {
		r.abort(target.Index, fmt.Sprintf("it made %.0f of its %.0f transactions", done, target.Value))
	}
}

// succeeded counts the transactions that completed. 9.6 and 10 count the skipped
// ones on top of the target, so "1040/1000" with 40 skipped is 1000.
func (r *run) succeeded() *int64 {
	processed, target, skipped := r.count(fieldProcessed), r.count(fieldTarget), r.count(fieldSkipped)
	if processed != nil && skipped != nil && *processed >= *skipped && (r.skipsAsProcessed || target != nil && *processed > *target) {
		*processed -= *skipped
	}
	return processed
}

// madeNone reports whether the summary says that no transaction succeeded.
func (r *run) madeNone() bool {
	succeeded := r.succeeded()
	return succeeded != nil && *succeeded == 0
}

// retriesWithoutLimit tells --max-tries=0, under which pgbench counts retries but omits
// the line between the threads and the length that says how many it allows.
func (r *run) retriesWithoutLimit() bool {
	return r.has(fieldRetried) && !r.has(fieldMaxTries) && r.has(fieldThreads) && (r.has(fieldDuration) || r.has(fieldPerClient))
}

// duration is the run's length in milliseconds, if the summary tells.
func (r *run) duration() *float64 {
	if seconds, printed := r.figures.get(fieldDuration); printed {
		return new(seconds.Value * 1000)
	}
	tps, _ := r.figures.get(fieldTPS)
	if r.including != nil {
		tps = *r.including // only this one divides by the whole run
	}
	if processed := r.figures.value(fieldProcessed); processed > 0 && tps.Value > 0 {
		return new(processed / tps.Value * 1000)
	}
	return nil
}
