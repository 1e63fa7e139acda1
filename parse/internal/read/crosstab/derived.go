package crosstab

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
	"github.com/pgverdict/pgverdict/parse/internal/table/freeform"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// figures holds a table's cells as numbers, a list for each column or for each row. A cell without one has no Text.
type figures [][]number

type number struct {
	figure.Printed
	unit string
}

// figuresOf reads the grid by columns, or by rows, before its decimal mark is settled.
func figuresOf(g *freeform.Grid, byRows bool) figures {
	rows := g.Rows[:min(len(g.Rows), maxOperands)]
	lists, length := len(g.Header), len(rows)
	if byRows {
		lists, length = length, lists
	}
	all := make(figures, lists)
	for i := range all {
		all[i] = make([]number, length)
		for j := range all[i] {
			r, c := j, i
			if byRows {
				r, c = i, j
			}
			if written, _, ok := figure.ParseResultCell(rows[r].Cells[c]); ok && len(written.Readings()) > 0 {
				all[i][j] = number{written.Readings()[0], written.Unit}
			}
		}
	}
	return all
}

// isDerived reports whether the list at an index is throughout worked out, in one of some ways, from two before it.
//
//	sharded  vanilla  x
//	41.2     52.8     0.78
//	96.5     94.1     1.03
func (all figures) isDerived(at int, usable func(int) bool, ways ...way) bool {
	for _, fits := range ways {
		for a := range min(at, len(all), maxOperands) {
			for b := a + 1; b < min(at, maxOperands) && at < len(all) && usable(a); b++ {
				if usable(b) && all.followsFrom(at, fits, func(j int) (x, y number) { return all[a][j], all[b][j] }) {
					return true
				}
			}
		}
	}
	return false
}

// way reports whether f follows from a and b.
type way func(f, a, b figure.Printed) bool

// isRatio is isDerived for a ratio or a percentage, which has no unit, whatever it is called.
func (all figures) isRatio(at int, usable func(int) bool) bool {
	return at < len(all) && !all.hasUnit(at) && all.isDerived(at, usable, figure.Printed.FitsRatio, figure.Printed.FitsPercent)
}

func (all figures) hasUnit(at int) bool {
	return slices.ContainsFunc(all[at], func(n number) bool { return unit.IsKnown(n.unit) })
}

// isShareOfFirst reports a column that sets each figure of an earlier one against that of the first row.
//
//	direct   52400  1.00
//	wrapped  41900  0.80
func (all figures) isShareOfFirst(at int, usable func(int) bool) bool {
	for a := range at {
		for _, fits := range []way{figure.Printed.FitsRatio, figure.Printed.FitsPercent} {
			if usable(a) && !all.hasUnit(at) && all.followsFrom(at, fits, func(j int) (x, y number) { return all[a][0], all[a][j] }) {
				return true
			}
		}
	}
	return false
}

// areResults reports whether the figures of a list have no sign, and each is near another of its place.
func (all figures) areResults(at int) bool {
	for place, f := range all[at] {
		isNear := func(other []number) bool {
			return &other[0] != &all[at][0] && figure.AreNear([]figure.Printed{f.Printed}, []figure.Printed{other[place].Printed})
		}
		if f.Text != "" && (!lex.StartsWithDigit(f.Text) || figure.IsRelative(f.unit) || !slices.ContainsFunc(all, isNear)) {
			return false
		}
	}
	return true
}

// followsFrom needs every figure to fit, and enough digits in all that chance does not explain it.
func (all figures) followsFrom(at int, fits way, operands func(place int) (a, b number)) bool {
	const byChance = 0.02
	chance := 1.0
	for place, f := range all[at] {
		a, b := operands(place)
		if f.Text == "" || a.Text == "" || b.Text == "" {
			continue
		}
		if !fits(f.Printed, a.Printed, b.Printed) {
			return false
		}
		// A figure like its operands may as well be a third variant's.
		blur := f.Step/math.Abs(f.Value) + a.Step/a.Value + b.Step/b.Value
		if math.Abs(f.Value) < 3*max(a.Value, b.Value) && 3*math.Abs(f.Value) > min(a.Value, b.Value) {
			blur = max(10*blur, 0.1)
		}
		if a != b && blur < 1 {
			chance *= blur
		}
	}
	return chance < byChance
}

// isQuotient is true of "patched/master" and of "sharded - vanilla" beside columns of those names, and false of "v1/v2" alone.
func isQuotient(name string, others []heading) bool {
	m := quotient.FindStringSubmatch(name)
	if m == nil {
		return false
	}
	isOther := func(part string) bool {
		return slices.ContainsFunc(others, func(h heading) bool { return strings.EqualFold(h.name, part) })
	}
	return isOther(m[1]) && isOther(m[2]) || lex.NamesSide(m[1]) && lex.NamesSide(m[2]) && lex.NamesBaseline(m[1]) != lex.NamesBaseline(m[2])
}

var probability = regexp.MustCompile(`(?i)^p([- _]?value)?$`)

// weighNames corrects what the words of some headings suggest by the others, and by the figures under them.
// A name with a word such as "max" is a statistic only of a variant that the table has, so "max workers 8"
// is a variant; and so is "delta encoding", unless its figures are differences.
func weighNames(heads []heading, all figures) {
	usable := func(i int) bool {
		return !heads[i].noResults && heads[i].statistic != lex.Change && !isFactor(heads[i])
	}
	for i := range heads {
		h := &heads[i]
		isKin := func(other heading) bool {
			return other.title != h.title && other.name == h.name || other.statistic == h.statistic && lex.NamesSide(other.name)
		}
		isSide := lex.IsSideWord(h.name) || lex.NamesChange(h.name) && !lex.MayNameBaseline(strings.ReplaceAll(h.name, "patch", ""))
		switch {
		case h.noResults:
		case probability.MatchString(h.title):
			h.name, h.statistic = "", lex.Spread
		case h.statistic == lex.Change:
			if h.name != "" && !lex.NamesSide(h.name) && h.unit != "%" && i < len(all) && all.areResults(i) &&
				!all.isRatio(i, usable) && !all.isDerived(i, usable, figure.Printed.FitsDifference) {
				h.name, h.statistic = h.title, ""
			}
		case isQuotient(h.name, heads), h.name != "" && !isSide && h.statistic == "" && h.quantity == "" && !unit.IsKnown(h.unit) && !runName.MatchString(h.name) && all.isRatio(i, usable):
			h.statistic = lex.Change
		case h.statistic != "" && !h.isOnlyStatistic() && !lex.NamesSide(h.name) && !slices.ContainsFunc(heads, isKin):
			h.name, h.statistic, h.quantity = h.title, "", ""
		}
	}
}

// noteDifferences doubts a variant whose figures are throughout the difference of two others, since it may be either.
func (t *annotatedTable) noteDifferences(doc *text.Doc) {
	all, isVariant := figuresOf(t.Grid, false), func(c int) bool { return t.columns[c].variant != "" && t.columns[c].statistic == "" }
	for c, h := range t.columns {
		if isVariant(c) && !lex.NamesSide(h.variant) && all.isDerived(c, isVariant, figure.Printed.FitsDifference) {
			doc.Note(t.First, note.UnreadFigures.Say("In %s, the column %.40q was read as results, but is the difference of two others in every row.", doc.Source, t.Header[c]).
				Advise(`If it is that, call it "difference".`))
		}
	}
}
