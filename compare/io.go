package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// IOProfile is the I/O of one variant in one case, as the mean over its runs.
type IOProfile struct {
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	Runs    int            `json:"runs"`
	measure.Origin
	// SinceReset says that a run counts from a reset, not from a snapshot.
	SinceReset bool `json:"since_reset"`
	// ReadsWait says that reads are requests of any size and that read_time is
	// only the wait for them, as from PostgreSQL 18 on.
	ReadsWait bool `json:"reads_wait"`
	// RunTime is in milliseconds. It and Transactions come from the output beside the snapshots.
	RunTime      *float64 `json:"run_time"`
	Transactions *float64 `json:"transactions"`
	// Rows are those that did anything, the most I/O time first.
	Rows []IOFigures `json:"rows"`
	// Objects sum the rows of each object, so that WAL stands apart.
	Objects []IOFigures `json:"objects"`
	Total   IOFigures   `json:"total"`
}

// IOFigures are some rows' counters, and the figures that follow from them.
type IOFigures struct {
	Labels measure.Labels `json:"labels"`
	// Values are keyed as docs/io.md lists; one that is not known is absent.
	Values map[string]float64 `json:"values"`
	measure.Origin
}

const (
	walObject  = "wal"
	ioTime     = "io_time"
	perTxn     = "_per_txn"
	blockBytes = 8192
)

// operations are the kinds of I/O that pg_stat_io counts and times.
func operations() []string { return []string{"read", "write", "writeback", "extend", "fsync"} }

// caseLabels returns the labels that vary within any variant.
func caseLabels(sets []measure.Labels) []string {
	names := []string{label.Case}
	for _, variant := range group.By(sets, func(l measure.Labels) string { return l[label.Variant] }) {
		names = append(names, label.Varying(variant)...)
	}
	return names
}

func (a *analysis) profileIO() {
	runs := a.ioRuns()
	separating := caseLabels(group.Map(runs, func(r ioRun) measure.Labels { return r.labels }))
	for _, repeats := range group.By(runs, func(r ioRun) string { return label.Key(r.labels) }) {
		profile := profileOf(alikeRuns(repeats))
		profile.Case = label.Only(repeats[0].labels, separating...)
		a.noteIOFindings(profile, repeats)
		a.IOProfiles = append(a.IOProfiles, profile)
	}
	slices.SortStableFunc(a.IOProfiles, func(x, y IOProfile) int { return a.variantOrder(x.Variant, y.Variant) })
	a.deriveIOSeries(runs)
}

func (a *analysis) variantOrder(x, y string) int {
	if x == y {
		return 0
	}
	at := func(name string) int {
		return slices.IndexFunc(a.Variants, func(v measure.Variant) bool { return v.Name == name })
	}
	return cmp.Compare(at(x), at(y))
}

func profileOf(runs []ioRun) IOProfile {
	p := IOProfile{Variant: runs[0].labels[label.Variant], Runs: len(runs), Origin: runs[0].rows[0].Origin}
	p.RunTime = meanIfAll(group.Map(runs, func(r ioRun) *float64 { return r.time }))
	p.Transactions = meanIfAll(group.Map(runs, func(r ioRun) *float64 { return r.transactions }))
	var rows []measure.IO
	for _, run := range runs {
		for _, row := range run.rows {
			p.SinceReset, p.ReadsWait = p.SinceReset || row.SinceReset, p.ReadsWait || countsRequests(row)
			row.Labels = run.rowLabels(row)
			rows = append(rows, row)
		}
	}
	p.Total = p.figures(measure.Labels{}, rows)
	for _, same := range group.By(rows, func(row measure.IO) string { return label.Key(row.Labels) }) {
		if figures := p.figures(same[0].Labels, same); figures.active() {
			p.Rows = append(p.Rows, figures)
		}
	}
	for _, same := range group.By(rows, func(row measure.IO) string { return row.Labels[label.Object] }) {
		if figures := p.figures(label.Only(same[0].Labels, label.Object), same); figures.active() {
			p.Objects = append(p.Objects, figures)
		}
	}
	slices.SortStableFunc(p.Rows, func(x, y IOFigures) int {
		return cmp.Or(cmp.Compare(y.Values[ioTime], x.Values[ioTime]), cmp.Compare(y.volume(), x.volume()))
	})
	return p
}

// countsRequests tells the layout of PostgreSQL 18 from that of 16 and 17.
func countsRequests(row measure.IO) bool {
	_, reads := row.Counters["read_bytes"]
	_, writes := row.Counters["write_bytes"]
	return (reads || writes) && row.OpBytes == nil || row.Labels[label.Object] == walObject
}

func meanIfAll(values []*float64) *float64 {
	if slices.Contains(values, nil) {
		return nil
	}
	total := 0.0
	for _, value := range values {
		total += *value
	}
	return new(total / float64(len(values)))
}

// sumCounters adds rows up, with io_time as the sum of all times.
func sumCounters(rows []measure.IO) map[string]float64 {
	sums := map[string]float64{}
	counters := measure.IOCounters()
	for _, row := range rows {
		for _, name := range counters {
			if value, known := row.Counters[name]; known {
				sums[name] += value
				if strings.HasSuffix(name, "_time") {
					sums[ioTime] += value
				}
			}
		}
	}
	return sums
}

func (p IOProfile) figures(labels measure.Labels, rows []measure.IO) IOFigures {
	values := map[string]float64{}
	for name, sum := range sumCounters(rows) {
		values[name] = sum / float64(p.Runs)
		if p.Transactions != nil {
			values[name+perTxn] = values[name] / *p.Transactions
		}
	}
	for _, operation := range operations() {
		for _, quantity := range []string{operation + "_time", operation + "_bytes"} {
			measured := sumCounters(group.Filter(rows, func(row measure.IO) bool { return row.Counters[quantity] > 0 }))
			if count := measured[operation+"s"]; count > 0 {
				values[quantity+"_avg"] = measured[quantity] / count
			}
		}
	}
	if ratio, known := hitRatio(rows); known {
		values["hit_ratio"] = ratio
	}
	total := p.Total.Values[ioTime]
	if p.Total.Values == nil {
		total = values[ioTime]
	}
	if total > 0 {
		values["time_share"] = values[ioTime] / total
	}
	return IOFigures{Labels: labels, Values: values, Origin: rows[0].Origin}
}

// hitRatio is hits over hits and blocks read. Reads count requests in
// PostgreSQL 18, so without bytes the blocks are not known.
func hitRatio(rows []measure.IO) (float64, bool) {
	var hits, blocks float64
	for _, row := range rows {
		hit, buffered := row.Counters["hits"]
		bytes, sized := row.Counters["read_bytes"]
		if _, reads := row.Counters["reads"]; buffered && reads && !sized {
			return 0, false
		}
		if buffered && sized {
			hits, blocks = hits+hit, blocks + bytes / *cmp.Or(row.OpBytes, new(float64(blockBytes)))
		}
	}
	return hits / (hits + blocks), hits+blocks > 0
}

func (f IOFigures) active() bool {
	return slices.ContainsFunc(measure.IOCounters(), func(name string) bool { return f.Values[name] > 0 })
}

func (f IOFigures) volume() float64 {
	return f.Values["read_bytes"] + f.Values["write_bytes"] + f.Values["extend_bytes"] + f.Values["reads"] + f.Values["writes"]
}
