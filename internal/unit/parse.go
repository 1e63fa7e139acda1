package unit

import (
	"math"
	"strings"
)

// ToMilliseconds converts a duration whose unit is spelled name, such as "us",
// "µs", "msec" or "seconds". It reports false if name is not a unit of time.
func ToMilliseconds(value float64, name string) (float64, bool) {
	// Dividing, where a factor would be a fraction, keeps 8 us exactly 0.008.
	switch strings.ToLower(name) {
	case "ns", "nsec", "nsecs", "nanosecond", "nanoseconds":
		return value / 1e6, true
	case "us", "µs", "μs", "usec", "usecs", "micros", "microsecond", "microseconds":
		return value / 1e3, true
	case "ms", "msec", "msecs", "millis", "millisecond", "milliseconds":
		return value, true
	case "s", "sec", "secs", "second", "seconds":
		return value * 1e3, true
	case "min", "mins", "minute", "minutes":
		return value * 60e3, true
	case "h", "hour", "hours":
		return value * 3600e3, true
	}
	return 0, false
}

// Resolution is the step of the last digit of a number that is printed with
// a decimal point or none: 0.001 for "1.250", 1 for "980".
func Resolution(number string) float64 {
	_, decimals, _ := strings.Cut(number, ".")
	return math.Pow10(-len(decimals))
}
