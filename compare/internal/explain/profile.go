package explain

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/measure"
)

// Profile is the I/O of one variant in one case, as the mean over its runs. compare.IOProfile explains the fields.
type Profile struct {
	Variant string
	Case    measure.Labels
	Runs    int
	measure.Origin
	SinceReset, ReadsWait   bool
	RunTime, Transactions   *float64
	Rows, Objects, Backends []Figures
	Total                   Figures
	// clients is the number that its runs had, if that is known.
	clients string
}

// Figures are some rows' counters, and the figures that follow from them.
type Figures struct {
	Labels measure.Labels
	Values map[string]float64
	measure.Origin
}

const (
	walObject     = "wal"
	clientBackend = "client backend"
	blockBytes    = 8192
)

func profileOf(runs []viewRun) Profile {
	p := Profile{Variant: runs[0].labels[label.Variant], clients: runs[0].labels[label.Clients], Runs: len(runs), Origin: runs[0].rows[0].Origin}
	p.RunTime = meanIfAll(group.Map(runs, func(r viewRun) *float64 { return r.time }))
	p.Transactions = meanIfAll(group.Map(runs, func(r viewRun) *float64 { return r.transactions }))
	var rows []measure.Counters
	for _, run := range runs {
		for _, row := range run.rows {
			p.SinceReset, p.ReadsWait = p.SinceReset || row.SinceReset, p.ReadsWait || countsRequests(row)
			row.Labels = run.rowLabels(row)
			rows = group.Append(rows, row)
		}
	}
	p.Total = p.figures(measure.Labels{}, rows)
	keyOf := group.Remember(label.Key)
	for _, same := range group.By(rows, func(row measure.Counters) string { return keyOf(row.Labels) }) {
		if figures := p.figures(same[0].Labels, same); figures.active() {
			p.Rows = append(p.Rows, figures)
		}
	}
	p.Objects, p.Backends = p.totalsBy(label.Object, rows), p.totalsBy(label.BackendType, rows)
	for _, list := range [][]Figures{p.Rows, p.Backends} {
		slices.SortStableFunc(list, func(x, y Figures) int {
			return cmp.Or(cmp.Compare(y.Values[metric.IOTime.Name], x.Values[metric.IOTime.Name]), cmp.Compare(y.volume(), x.volume()))
		})
	}
	return p
}

// totalsBy sums the rows of each value of a label, and leaves out the idle ones.
func (p Profile) totalsBy(name string, rows []measure.Counters) []Figures {
	totals := group.Map(group.By(rows, func(row measure.Counters) string { return row.Labels[name] }), func(same []measure.Counters) Figures {
		return p.figures(label.Only(same[0].Labels, name), same)
	})
	return group.Filter(totals, Figures.active)
}

// countsRequests tells the layout of PostgreSQL 18 from that of 16 and 17.
func countsRequests(row measure.Counters) bool {
	_, reads := row.Values["read_bytes"]
	_, writes := row.Values["write_bytes"]
	_, blocks := row.Values[metric.OpBytes]
	return (reads || writes) && !blocks || row.Labels[label.Object] == walObject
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

func (p Profile) figures(labels measure.Labels, rows []measure.Counters) Figures {
	values := map[string]float64{}
	for name, sum := range sumOf(rows) {
		values[name] = sum / float64(p.Runs)
		if p.Transactions != nil {
			values[metric.Of(name).PerTransaction().Name] = values[name] / *p.Transactions
		}
	}
	for _, operation := range metric.Operations() {
		for _, quantity := range []string{operation.Time, operation.Bytes} {
			var total, count float64
			for i := range rows {
				if value := rows[i].Values[quantity]; value > 0 {
					total, count = total+value, count+rows[i].Values[operation.Count]
				}
			}
			if count > 0 {
				values[quantity+"_avg"] = total / count
			}
		}
	}
	if ratio, known := hitRatio(rows); known {
		values["hit_ratio"] = ratio
	}
	total := p.Total.Values[metric.IOTime.Name]
	if p.Total.Values == nil {
		total = values[metric.IOTime.Name]
	}
	if total > 0 {
		values["time_share"] = values[metric.IOTime.Name] / total
	}
	return Figures{Labels: labels, Values: values, Origin: rows[0].Origin}
}

// hitRatio is hits over hits and blocks read. Reads count requests in
// PostgreSQL 18, so without bytes the blocks are not known.
func hitRatio(rows []measure.Counters) (float64, bool) {
	var hits, blocks float64
	for _, row := range rows {
		hit, buffered := row.Values["hits"]
		bytes, sized := row.Values["read_bytes"]
		if _, reads := row.Values["reads"]; buffered && reads && !sized {
			return 0, false
		}
		if buffered && sized {
			hits, blocks = hits+hit, blocks+bytes/cmp.Or(row.Values[metric.OpBytes], blockBytes)
		}
	}
	return hits / (hits + blocks), hits+blocks > 0
}

func (f Figures) active() bool {
	return slices.ContainsFunc(metric.StatIO.Counters, func(m metric.Metric) bool { return f.Values[m.Name] > 0 })
}

func (f Figures) volume() float64 {
	return f.Values["read_bytes"] + f.Values["write_bytes"] + f.Values["extend_bytes"] + f.Values["reads"] + f.Values["writes"]
}

// sum adds up one figure over the rows that have the labels.
func (p Profile) sum(figure string, labels measure.Labels) float64 {
	total := 0.0
	for _, row := range p.Rows {
		if label.Contains(row.Labels, labels) {
			total += row.Values[figure]
		}
	}
	return total
}

// originOf is the place of the first row that has the labels.
func (p Profile) originOf(labels measure.Labels) measure.Origin {
	if i := slices.IndexFunc(p.Rows, func(row Figures) bool { return label.Contains(row.Labels, labels) }); i >= 0 {
		return p.Rows[i].Origin
	}
	return p.Origin
}

// Labels are those of its case and its variant.
func (p Profile) Labels() measure.Labels {
	labels := label.Merge(p.Case)
	if p.Variant != "" {
		labels[label.Variant] = p.Variant
	}
	return labels
}
