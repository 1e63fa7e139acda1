package compare

import (
	"fmt"
	"math"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// listed joins items with commas, up to a limit.
func listed(items []string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit-1], ", "), len(items)-limit+1)
	}
	return strings.Join(items, ", ")
}

// percent writes the size of a percentage to two digits.
func percent(value float64) string {
	value = math.Abs(value)
	return unit.Fixed(value, min(2, unit.Decimals(value*1.005, 2))) + "%"
}

// size writes how large a change is: "3.0%", or "4.3x" from double or half on.
func size(changePct float64) string {
	ratio := 1 + changePct/100
	if factor := max(ratio, 1/ratio); factor >= 2 {
		return unit.Fixed(factor, unit.Decimals(factor, 2)) + "x"
	}
	return percent(changePct)
}

// isSpeed reports whether a change in the comparison's metric is well put as "faster" or "slower".
func (c *Comparison) isSpeed() bool {
	return c.Unit == unit.TPS || c.Unit == unit.Milliseconds && !strings.Contains(c.Metric, "latency") && c.Metric != "io_time"
}

// worse returns a change with its sign set so that positive is bad.
func (c *Comparison) worse(change float64) float64 {
	if c.Better == measure.Higher {
		return -change
	}
	return change
}

// way writes the direction of a change.
func (c *Comparison) way(changePct float64) string {
	switch {
	case c.isSpeed() && c.worse(changePct) > 0:
		return "slower"
	case c.isSpeed():
		return "faster"
	case changePct > 0:
		return "higher"
	}
	return "lower"
}

// move writes a change in full: "3.0% slower".
func (c *Comparison) move(changePct float64) string { return size(changePct) + " " + c.way(changePct) }

// shortTitle names a case within a sentence.
func shortTitle(labels measure.Labels) string {
	const limit = 90
	title := []rune(label.Title(labels))
	if len(title) > limit {
		return string(title[:limit-3]) + "..."
	}
	return string(title)
}

// subject names a metric in a case: "time (q2)".
func subject(metric string, labels measure.Labels) string {
	if title := shortTitle(labels); title != "" {
		return fmt.Sprintf("%s (%s)", metric, title)
	}
	return metric
}

func place(origin measure.Origin) string { return fmt.Sprintf("%s:%d", origin.Source, origin.Line) }
