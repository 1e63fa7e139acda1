package metric

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
)

// View describes one of PostgreSQL's statistics views. That is all it takes to
// read its dumps, subtract them, compare and gate its counters, and report them.
type View struct {
	Name string
	// Elsewhere names the place of its counters in versions that lack the view.
	Elsewhere string
	// Sources are other names under which a query may ask for it.
	Sources []string
	// Entries says that its rows come and go, and are reset one by one.
	Entries bool
	// Columns are those of all versions, in the view's order.
	Columns []Column

	// Keys are the columns that tell its rows apart. A view of one row has none.
	Keys []string
	// Names are those of the keys that mean the same on another server, as an OID does not.
	Names []string
	// Counters are the columns that only grow. One that a later version renamed has the later metric.
	Counters []Metric
	// Metrics are those whose home it is today.
	Metrics []Metric
}

// Use is what becomes of a column.
type Use int

// The uses. A Level is a gauge, a mean, an extreme or a date, of which a difference means nothing.
const (
	Counts Use = iota
	Identifies
	Names
	Level
)

// Column is one column of a view.
type Column struct {
	Name string
	Use  Use
	// first and last are major versions; 0 leaves that end open.
	first, last int
	metric      Metric
}

// The major versions of PostgreSQL whose columns are described.
const (
	OldestVersion = 13
	NewestVersion = 18
)

// views and counted are filled while the package is initialised, and never change afterwards.
// Counters stay apart from the known metrics, since a result table may have "rows" or "calls" too.
var (
	views   []*View
	counted = map[string]Metric{}
)

// Views lists the statistics views.
func Views() []*View { return slices.Clone(views) }

// ViewNamed returns nil for a view that is not known.
func ViewNamed(name string) *View {
	if at := slices.IndexFunc(views, func(v *View) bool { return v.Name == name }); at >= 0 {
		return views[at]
	}
	return nil
}

// OfDerived is Of for a name that the analysis gave, or may give.
func OfDerived(name string) Metric {
	if m, own := counted[name]; own {
		return m
	}
	if total, each := strings.CutSuffix(name, perTransaction); each {
		return OfDerived(total).PerTransaction()
	}
	return Of(name)
}

// Counter looks up one of the view's columns.
func (v *View) Counter(column string) (Metric, bool) {
	for i := range v.Counters {
		if v.Counters[i].Column == column {
			return v.Counters[i], true
		}
	}
	return Metric{}, false
}

// Has reports whether any version of the view has the column.
func (v *View) Has(column string) bool {
	return slices.ContainsFunc(v.Columns, func(c Column) bool { return c.Name == column })
}

// Caption names the source of the view's counters, given the views that were dumped.
func (v *View) Caption(dumped []string) string {
	if v.Elsewhere != "" && !slices.Contains(dumped, v.Name) {
		return v.Elsewhere
	}
	return v.Name
}

// ColumnsIn lists the columns of one major version.
func (v *View) ColumnsIn(version int) []string {
	var names []string
	for _, c := range v.Columns {
		if c.first <= version && version <= cmp.Or(c.last, version) {
			names = append(names, c.Name)
		}
	}
	return names
}

func defineView(v View, columns ...Column) *View {
	v.Columns = columns
	for _, c := range columns {
		switch c.Use {
		case Names:
			v.Keys, v.Names = append(v.Keys, c.Name), append(v.Names, c.Name)
		case Identifies:
			v.Keys = append(v.Keys, c.Name)
		case Counts:
			m, renamed := counted[c.metric.Name]
			if !renamed {
				m = c.metric
				m.View, m.Column = &v, c.Name
				counted[m.Name], v.Metrics = m, append(v.Metrics, m)
			}
			m.Column = c.Name
			v.Counters = append(v.Counters, m)
		case Level:
		}
	}
	views = append(views, &v)
	return &v
}

// alsoInTables makes a view's counters mean the same as columns of a result table.
func alsoInTables(v *View) *View {
	for _, m := range v.Metrics {
		define(m)
	}
	return v
}

// defineMean defines the quotient of two counters of one row.
func defineMean(name, total, over string) Metric {
	m := counted[total]
	m.Name, m.Total, m.Over, m.Verb, m.Noun = name, total, over, "", ""
	counted[name] = m
	return m
}

func counter(name, base string, quantity Quantity) Column {
	return Column{Name: name, metric: Metric{Name: name, Unit: base, Quantity: quantity}}
}

func count(name string) Column { return counter(name, unit.Count, Amount) }
func size(name string) Column  { return counter(name, unit.Bytes, Amount) }
func wait(name string) Column  { return counter(name, unit.Milliseconds, Duration) }
func id(name string) Column    { return Column{Name: name, Use: Identifies} }
func key(name string) Column   { return Column{Name: name, Use: Names} }
func level(name string) Column { return Column{Name: name, Use: Level} }

// done counts work of which more is neither good nor bad.
func done(name string) Column {
	c := count(name)
	c.metric.Traits = Neutral
	return c
}

func (c Column) since(version int) Column { c.first = version; return c }
func (c Column) until(version int) Column { c.last = version; return c }

// as gives the column's metric another name: a new one if the column's is taken, or that of its successor.
func (c Column) as(name string) Column { c.metric.Name = name; return c }

func (c Column) told(verb, noun string) Column { c.metric.Verb, c.metric.Noun = verb, noun; return c }
