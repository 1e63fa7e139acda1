package figure

import (
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// Kind is what a figure measures, and how it was written.
type Kind struct {
	// Metric and Unit are those of its series.
	Metric, Unit string
	Better       measure.Direction
	Meaning      metric.Metric
	written      unit.Written
}

// KindOf tells the kind by the unit as written and by what the catalogue knows
// of the name. Either may be empty. Plain times and throughputs are called
// "time" and "tps", whatever their heading.
//
//	word  name     Metric  Unit
//	s     elapsed  time    ms
//	MB    wal      wal     bytes
//	-     -        value   -
func KindOf(word string, named metric.Metric) Kind {
	meaning, written, name := named.In(word), unit.Parse(word), lex.Identifier(named.Name)
	k := Kind{
		Metric: cmp.Or(name, lex.Identifier(word), "value"), Unit: written.Base,
		Better: meaning.Better(), Meaning: meaning, written: written,
	}
	switch {
	case meaning.Is(metric.Difference | metric.Spread):
	case written.Dimension == unit.Time:
		k.Metric = metric.Time.Name
	case written.Dimension == unit.Throughput:
		k.Metric = metric.TPS.Name
	case written.Dimension == unit.Volume:
		k.Metric = cmp.Or(name, "size")
	}
	return k
}

// KindOfUnit is the kind of a figure that has no name.
func KindOfUnit(word string) Kind { return KindOf(word, metric.Metric{}) }

// ParseKind reads the NAME or NAME:UNIT of the flag --value. The name may end in
// the unit: "load:s" and "load_s" are both in seconds, but "rows_per_s" is not.
func ParseKind(value string) Kind {
	name, word, hasUnit := strings.Cut(value, ":")
	named := metric.OfHeading(name)
	last := name[strings.LastIndexByte(name, '_')+1:]
	if !hasUnit && unit.IsKnown(last) && (named.Quantity != metric.Rate || !unit.IsTime(last)) {
		word = last
	}
	k := KindOf(word, named)
	k.Metric = cmp.Or(name, k.Metric)
	return k
}

// Convert puts a figure that was written in the kind's unit into the base unit.
func (k Kind) Convert(f Printed) Printed {
	f.Value, f.Step = k.written.ToBase(f.Value), k.written.ToBase(f.Step)
	if k.written.Dimension == unit.Time {
		f.Value, f.Step = unit.Round(f.Value, 15), unit.Round(f.Step, 15)
	}
	return f
}

// Sample makes a primary sample of a converted figure.
func (k Kind) Sample(f Printed, labels measure.Labels, origin measure.Origin) block.Sample {
	return block.Sample{
		Traits: block.Traits{Metric: k.Metric, Unit: k.Unit, Better: k.Better, Role: measure.Primary}, Labels: labels, Text: f.Text,
		Sample: measure.Sample{Value: f.Value, Resolution: f.Step, Origin: origin},
	}
}

// UnknownUnitNote is the note for figures of which nothing says what they measure.
func UnknownUnitNote() note.Draft {
	return note.UnknownUnit.Say("Nothing here says in what unit these figures are, so a change may not be told as better or worse.")
}

// NamesSpeed reports whether the flag --value names a plain time or throughput, and so no particular column.
func NamesSpeed(value string) bool {
	name, _, _ := strings.Cut(value, ":")
	return name == metric.Time.Name || name == metric.TPS.Name
}
