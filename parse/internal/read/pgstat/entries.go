package pgstat

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/parse/internal/table"
)

// ownerColumns are what a join puts in place of an OID.
var ownerColumns = []string{metric.Database, "usename", "rolname"}

// groupMarks are what numericlocale and spreadsheets put into an OID.
var groupMarks = strings.NewReplacer(",", "", ".", "", " ", "", "\u00a0", "", "\u202f", "")

// levelColumns returns the view's gauges, means, extremes and dates.
func (r reader) levelColumns(t *table.Table) []int {
	var levels []int
	for i, column := range t.Columns {
		if slices.ContainsFunc(r.Columns, func(c metric.Column) bool { return c.Use == metric.Level && c.Name == column.Name }) {
			levels = append(levels, i)
		}
	}
	return levels
}

// resolveAliases gives columns the view's own names, where no other column has them.
func (r reader) resolveAliases(t *table.Table) {
	for i, column := range t.Columns {
		if own := r.aliases[column.Name]; own != "" && t.Index(own) < 0 {
			t.Columns[i].Name = own
		}
	}
}

// labelName is the label that a column gives an entry, or empty. Unlike a row of
// pg_stat_io, an entry is not labelled by any column of words, which may hold a remark.
func (r reader) labelName(t *table.Table, column int) string {
	name := t.Columns[column].Name
	if slices.Contains(r.Keys, name) || slices.Contains([]string{"host", "port", "server", "node", "instance"}, name) {
		return name
	}
	return ""
}

// keyValue gives a key one spelling in every form of output.
func (r reader) keyValue(name, cell string) string {
	switch {
	case table.IsNull(cell) && slices.Contains(r.Names, name):
		return r.nameless
	case table.IsNull(cell):
		return ""
	case name == metric.Query:
		return oneLine(cell)
	case name == metric.TopLevel:
		return strings.ToLower(cell[:1]) // JSON and spreadsheets spell it out
	case slices.Contains(r.Keys, name) && !slices.Contains(r.Names, name):
		return groupMarks.Replace(cell)
	}
	return cell
}

// requiredKeys are those that no row of the view lacks.
func (r reader) requiredKeys() []string {
	if r.nameless != "" || r.View == metric.StatStatements {
		return nil
	}
	return r.Names
}

// tellsEntriesApart reports whether an entry that comes again must be a later reading.
func (v *Dump) tellsEntriesApart() bool {
	has := func(key string) bool {
		_, selected := v.labels[key]
		return selected || v.fixed[key] != ""
	}
	switch {
	case v.entries.View == metric.StatStatements:
		return false // entries that the user may not read have no key at all
	case !slices.ContainsFunc(v.keys, has):
		return !v.OneResult // a polling loop over sums, or over one entry
	}
	return has(v.keys[0]) || !slices.ContainsFunc(v.entries.Names, func(key string) bool { return !has(key) })
}
