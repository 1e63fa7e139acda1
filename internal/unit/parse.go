package unit

import (
	"math"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// Dimension is what a unit measures.
type Dimension int

// The dimensions. Throughput is transactions a second, and Rate anything else over time.
const (
	None Dimension = iota
	Time
	Throughput
	Rate
	Volume
	Tally
)

// Written is a unit as an input spells it.
type Written struct {
	Dimension Dimension
	// Base is the unit in which the model holds such values. A rate, a tally or an unknown word stays as it is.
	Base string
	// Dividing, where a factor would be a fraction, keeps 8 us exactly 0.008.
	times, over float64
}

// ToBase converts a value into the Base unit.
func (w Written) ToBase(value float64) float64 { return value * w.times / w.over }

var (
	transactionRate = regexp.MustCompile(`^(tx|txn|xact|transaction)s?/s(ec)?$`)
	otherRate       = regexp.MustCompile(`^[a-z]+/s(ec)?$`)
)

// Parse reads a unit such as "us", "seconds", "MiB" or "rows/s". As in PostgreSQL, a kB is 1024 bytes.
func Parse(word string) Written {
	duration := func(times, over float64) Written { return Written{Time, Milliseconds, times, over} }
	switch lower := strings.ToLower(word); lower {
	case "ns", "nsec", "nsecs", "nanosecond", "nanoseconds":
		return duration(1, 1e6)
	case "us", "µs", "μs", "usec", "usecs", "micros", "microsecond", "microseconds":
		return duration(1, 1e3)
	case "ms", "msec", "msecs", "millis", "millisecond", "milliseconds", "мс", "მწმ", "ミリ秒", "毫秒", "milisaniye": // the last are psql's translations
		return duration(1, 1)
	case "s", "sec", "secs", "second", "seconds":
		return duration(1e3, 1)
	case "min", "mins", "minute", "minutes":
		return duration(60e3, 1)
	case "h", "hour", "hours":
		return duration(3600e3, 1)
	case "b", Bytes:
		return Written{Volume, Bytes, 1, 1}
	case "kb", "kib", "kbytes", "mb", "mib", "mbytes", "gb", "gib", "gbytes", "tb", "tib", "tbytes":
		return Written{Volume, Bytes, math.Pow(1024, float64(1+strings.IndexByte("kmgt", lower[0]))), 1}
	case TPS:
		return Written{Throughput, TPS, 1, 1}
	case "qps", "rps", "iops", "nopm", "tpm":
		return Written{Rate, word, 1, 1}
	case "ops", "cycles", "instructions", "blocks", "pages", "buffers":
		return Written{Tally, word, 1, 1}
	default:
		if !strings.Contains(lower, "/") || !otherRate.MatchString(lower) {
			return Written{None, word, 1, 1}
		}
		if transactionRate.MatchString(lower) {
			return Written{Throughput, TPS, 1, 1}
		}
		return Written{Rate, word, 1, 1}
	}
}

// IsKnown reports whether the word is the unit of a measurement.
func IsKnown(word string) bool { return Parse(word).Dimension != None }

// IsTime reports whether the word is a unit of time.
func IsTime(word string) bool { return Parse(word).Dimension == Time }

// IsRate reports whether the word is a unit of something over time, such as "tps" or "rows/s".
func IsRate(word string) bool {
	dimension := Parse(word).Dimension
	return dimension == Throughput || dimension == Rate
}

// ToMilliseconds converts a duration. It reports false if word is no unit of time.
func ToMilliseconds(value float64, word string) (float64, bool) {
	if w := Parse(word); w.Dimension == Time {
		return w.ToBase(value), true
	}
	return 0, false
}

// AfterFigure has the units that follow a bare result, as alternatives for a regular expression.
const AfterFigure = `(?i:tps|txn?/s|qps|ns|[uµμm]s|m?secs?|s|seconds|min)`

var (
	// Short spellings are also words, and count only after "in" or a bracket.
	inProse = regexp.MustCompile(`(?i)(\d[ -]?|\bper |/)?(?:\b(tps|qps|ms|msecs?|milliseconds|usecs?|microseconds|nanoseconds|secs|seconds)\b|` +
		`(?:\bin |(?:^| )[(\[]|time\()(s|sec|us|µs|ns|minutes|[kmg]i?b(?:/s)?)\b)`)
	rateInProse = regexp.MustCompile(`(?i)(?:^\W*|\(|\bin )(rows|tuples|queries|ops|operations|inserts|requests) ?(?:per |/ ?)s(?:ec(?:ond)?)?\b`)
	perSecond   = regexp.MustCompile(`(?i)transactions ?(per |/ ?)s(ec(ond)?)?\b`)
)

// NamedIn lists the different units that a sentence names, other than those of
// its own figures: "60 seconds each, times in ms" gives "ms".
func NamedIn(sentence string) []string {
	var units []string
	if m := rateInProse.FindStringSubmatch(sentence); m != nil {
		units = append(units, strings.ToLower(m[1])+"/s")
	}
	for _, m := range inProse.FindAllStringSubmatch(perSecond.ReplaceAllString(sentence, TPS), -1) {
		if word := m[2] + m[3]; m[1] == "" && (len(units) == 0 || !strings.EqualFold(units[0], word)) {
			units = append(units, word)
		}
	}
	return units
}

// CutTime parts "12.5 ms" into "12.5" and "ms".
func CutTime(cell string) (digits, timeUnit string) {
	end := strings.LastIndexAny(cell, "0123456789") + 1
	if word := strings.TrimSpace(cell[end:]); word != "" && IsTime(word) {
		return cell[:end], word
	}
	return cell, ""
}
