// Package unit reads and writes quantities. Inside the program, durations are
// in milliseconds and sizes in bytes. What it writes is ASCII.
package unit

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The base units.
const (
	Milliseconds = "ms"
	TPS          = "tps"
	Bytes        = "bytes"
	Count        = "count"
	Percent      = "%"
)

// Scale is a unit for display: a value in the base unit is divided by Factor.
type Scale struct {
	Name   string
	Factor float64
}

// ScaleFor picks the unit in which values near typical read best. The base
// may be a rate, such as "bytes/s".
func ScaleFor(base string, typical float64) Scale {
	typical = math.Abs(typical)
	if quantity, per, isRate := strings.Cut(base, "/"); isRate {
		scale := ScaleFor(quantity, typical)
		scale.Name += "/" + per
		return scale
	}
	switch base {
	case Milliseconds:
		switch {
		case typical >= 10000:
			return Scale{"s", 1000}
		case typical >= 1 || typical == 0:
			return Scale{"ms", 1}
		case typical >= 0.001:
			return Scale{"us", 1e-3}
		}
		return Scale{"ns", 1e-6}
	case Bytes:
		scale := Scale{"B", 1}
		for _, name := range []string{"KiB", "MiB", "GiB", "TiB"} {
			if typical >= scale.Factor*1024 {
				scale = Scale{name, scale.Factor * 1024}
			}
		}
		return scale
	case Count:
		return Scale{"", 1}
	}
	return Scale{base, 1}
}

// Format writes a value with its unit, to so many significant digits at most.
func Format(value float64, base string, digits int) string {
	scale := ScaleFor(base, value)
	number := Short(value/scale.Factor, digits)
	if scale.Name == "" || scale.Name == Percent || scale.Name[0] == '/' {
		return number + scale.Name
	}
	return number + " " + scale.Name
}

// Duration writes milliseconds to three digits: "12.5 us", "463 ms", "4.63 s".
func Duration(ms float64) string {
	if math.Abs(ms) >= 1000 {
		return Short(ms/1000, 3) + " s"
	}
	return Format(ms, Milliseconds, 3)
}

// Size writes bytes to three digits: "8 KiB".
func Size(bytes float64) string { return Format(bytes, Bytes, 3) }

// Range writes two durations in one unit: "8-16 us".
func Range(low, high float64) string {
	scale := RangeScale(low, high)
	return Short(low/scale.Factor, 3) + "-" + Short(high/scale.Factor, 3) + " " + scale.Name
}

// RangeScale is the unit for a range of durations. It keeps 512-1024 us in
// microseconds, as the source printed it.
func RangeScale(low, high float64) Scale { return ScaleFor(Milliseconds, max(low, high/4)) }

// Round rounds to so many significant digits.
func Round(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // any float reads back
	return rounded
}

// Decimals is the number of decimals that gives value so many significant digits.
func Decimals(value float64, digits int) int {
	if value == 0 || math.IsInf(value, 0) || math.IsNaN(value) {
		return 0
	}
	return min(12, max(0, digits-1-int(math.Floor(math.Log10(math.Abs(value))))))
}

// Fixed writes a number with so many decimals, and no digit grouping.
func Fixed(value float64, decimals int) string {
	if math.Abs(value) >= 1e15 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Short writes a number to so many significant digits, without trailing
// zeros. Digits before the point are always kept.
func Short(value float64, digits int) string {
	text := Fixed(value, Decimals(value, digits))
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Grouped writes a count with commas: "4,140,581".
func Grouped(count int64) string {
	text := strconv.FormatInt(count, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Change writes a signed percentage: "+2.96%", "-37.0%", "+3592%".
func Change(percent float64) string {
	text := Fixed(math.Abs(percent), min(2, Decimals(percent, 3)))
	switch {
	case strings.Trim(text, "0.") == "":
		return "0.00%"
	case percent < 0:
		return "-" + text + "%"
	}
	return "+" + text + "%"
}

// Share writes a fraction as a percentage that never rounds to all or nothing:
// "36%", "0.38%", "99.6%".
func Share(fraction float64) string {
	percent := 100 * fraction
	if percent > 99 && percent < 100 {
		return Fixed(percent, Decimals(100-percent, 1)) + "%"
	}
	return Short(percent, 2) + "%"
}

// ShareRange writes two fractions as "3-5%", or as one where they round alike.
func ShareRange(low, high float64) string {
	from, to := Share(low), Share(high)
	if from == to {
		return from
	}
	return strings.TrimSuffix(from, "%") + "-" + to
}

// Plural writes a count and its noun: "1 run", "1,200 runs".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%s %s", Grouped(int64(count)), noun)
}
