// Package metric is the catalogue of what names measure: their unit, which way
// they improve, how much weight they carry, and how to speak of them. It is the
// only place where a metric's name is taken apart.
package metric

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Quantity is the kind of thing that a metric measures.
type Quantity int

// The quantities. An Amount is work done or a resource used, in number or in bytes.
const (
	Unknown Quantity = iota
	Rate
	Duration
	Amount
	// Share is a percentage of all transactions. It is often zero, and has a test of its own.
	Share
)

// Trait is what else a name says. A metric may have several.
type Trait int

// The traits.
const (
	// Latency is the time of one event among many, not that of a whole run.
	Latency Trait = 1 << iota
	Percentile
	// Spread is a deviation, and Extreme a minimum or a maximum.
	Spread
	Extreme
	// Difference is an amount saved or lost, which need not go the way of its quantity.
	Difference
	// Relative is a ratio or a percentage of the quantity.
	Relative
	// Failure counts what did not succeed.
	Failure
	// Unwanted is no throughput, even when it is counted per second.
	Unwanted
	// Neutral is neither good nor bad, as buffer hits are.
	Neutral
	// Choosable may as well be something that people set, such as a size.
	Choosable
	// Summed adds up the waiting of many processes.
	Summed
	// Part is a piece of another metric, as the lag is of a latency.
	Part
	// RunLength may be how long the runs were told to last.
	RunLength
)

// Metric is all that is known of a name.
type Metric struct {
	Name string
	// Unit is the one in which the model holds it, or empty if the name does not tell.
	Unit     string
	Quantity Quantity
	Traits   Trait
	// Spelled is the unit within the name, such as the "s" of "elapsed_s".
	Spelled string
	// Title begins a sentence, and Heading stands above a distribution. They are empty where the name serves.
	Title, Heading string
	// View is the statistics view that counts it, or nil.
	View *View
	// Column is its name in that view, where names recur and change between versions.
	Column string
	// Total is the name of what a figure per transaction or per call is taken from; otherwise it is empty.
	Total string
	// Over is the counter by which Total is divided, or empty for a run's transactions.
	Over string
	// Verb and Noun tell of a counter in a sentence, as "writes" and "WAL" do. Only the few that an answer may mention have them.
	Verb, Noun string
}

// Is reports whether the metric has any of the traits.
func (m Metric) Is(traits Trait) bool { return m.Traits&traits != 0 }

// Measures reports whether the name is surely that of a result.
func (m Metric) Measures() bool { return m.Quantity != Unknown && !m.Is(Choosable) }

// Better tells which way the metric improves.
func (m Metric) Better() measure.Direction {
	switch {
	case m.Quantity == Unknown || m.Is(Difference|Relative|Neutral):
		return measure.Neither
	case m.Quantity == Rate && !m.Is(Spread):
		return measure.Higher
	}
	return measure.Lower
}

// In returns the metric of figures that were written in a unit, which outweighs
// the name: "reads" in "ms" are a duration. An empty word changes nothing.
func (m Metric) In(word string) Metric {
	if word == "" {
		return m
	}
	written := unit.Parse(word)
	m.Unit = written.Base
	switch written.Dimension {
	case unit.Time:
		m.Quantity, m.Traits = Duration, m.Traits&^Neutral
	case unit.Throughput, unit.Rate:
		m.Quantity, m.Traits = Rate, m.Traits&^Neutral
	default:
		if m.Quantity == Unknown {
			m.Quantity = Of(word).Quantity
		}
	}
	return m
}

// IsSpeed reports whether a change is well put as "faster" or "slower".
func (m Metric) IsSpeed() bool {
	return !m.Is(Difference) && (m.Unit == unit.TPS || m.Unit == unit.Milliseconds && !m.Is(Latency|Summed))
}

// RoleAmong weighs a metric against all that were measured with it. Counters,
// deviations and a mean latency beside a throughput only explain the answer,
// unless there is nothing else.
func (m Metric) RoleAmong(all []Metric) measure.Role {
	hasRate := slices.ContainsFunc(all, func(other Metric) bool { return other.Quantity == Rate && other.Measures() })
	explains := func(m Metric) bool {
		restatesRate := m.Quantity == Duration && m.Is(Latency|RunLength) && !m.Is(Percentile)
		return m.Is(Spread|Extreme) || m.Quantity == Amount || restatesRate && hasRate
	}
	if explains(m) && slices.ContainsFunc(all, func(other Metric) bool { return !explains(other) }) {
		return measure.Detail
	}
	return measure.Primary
}

// Derived returns a series of the metric for the analysis to fill.
func (m Metric) Derived(role measure.Role, labels measure.Labels) measure.Series {
	return measure.Series{Metric: m.Name, Unit: m.Unit, Better: m.Better(), Role: role, Labels: labels, Derived: true}
}
