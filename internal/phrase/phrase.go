// Package phrase has the pieces that the analysis and the reports build their sentences from.
package phrase

import (
	"fmt"
	"math"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Listed joins items with commas, up to a limit.
func Listed(items []string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit-1], ", "), len(items)-limit+1)
	}
	return strings.Join(items, ", ")
}

// Percent writes the size of a percentage to two digits.
func Percent(value float64) string {
	value = math.Abs(value)
	return unit.Fixed(value, min(2, unit.Decimals(value*1.005, 2))) + "%"
}

// IsFactor reports whether a change is written as a factor, as it is from double or half on.
func IsFactor(changePct float64) bool { return factorOf(changePct) >= 2 }

func factorOf(changePct float64) float64 { return max(1+changePct/100, 1/(1+changePct/100)) }

// Size writes how large a change is: "3.0%" or "4.3x".
func Size(changePct float64) string {
	if IsFactor(changePct) {
		return Factor(changePct)
	}
	return Percent(changePct)
}

// Factor writes a change as "1.9x", whichever its direction.
func Factor(changePct float64) string {
	factor := factorOf(changePct)
	return unit.Fixed(factor, unit.Decimals(factor, 2)) + "x"
}

// Title names a case within a sentence.
func Title(labels measure.Labels) string {
	const limit = 90
	title := []rune(label.Title(labels))
	if len(title) > limit {
		return string(title[:limit-3]) + "..."
	}
	return string(title)
}

// Subject names a metric in a case: "time (q2)".
func Subject(name string, labels measure.Labels) string {
	return About(metric.Spoken(name), labels)
}

// About puts a case behind anything: "patch (q2)".
func About(what string, labels measure.Labels) string {
	if title := Title(labels); title != "" {
		return fmt.Sprintf("%s (%s)", what, title)
	}
	return what
}

// Agree picks the form that goes with a count.
func Agree(count int, singular, plural string) string {
	if count == 1 {
		return singular
	}
	return plural
}

// Place writes a file, and its line if there is one.
func Place(origin measure.Origin) string {
	if origin.Line == 0 {
		return origin.Source
	}
	return fmt.Sprintf("%s:%d", origin.Source, origin.Line)
}

// Way writes the direction of a change: "slower", or "higher" where the metric is no speed.
func Way(m metric.Metric, better measure.Direction, changePct float64) string {
	switch {
	case m.IsSpeed() && changePct != 0 && (changePct > 0) != (better == measure.Higher):
		return "slower"
	case m.IsSpeed():
		return "faster"
	case changePct > 0:
		return "higher"
	}
	return "lower"
}

// Move writes a change in full: "3.0% slower".
func Move(m metric.Metric, better measure.Direction, changePct float64) string {
	return Size(changePct) + " " + Way(m, better, changePct)
}
