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

// Convert gives an amount in the base unit of its kind, which is empty if name
// is. As in PostgreSQL, a kB is 1024 bytes.
func Convert(amount float64, name string) (value float64, base string, known bool) {
	if ms, isTime := ToMilliseconds(amount, name); isTime {
		return ms, Milliseconds, true
	}
	name = strings.ToLower(name)
	for power, prefix := range []string{"", "k", "m", "g", "t"} {
		if name == prefix+"b" || name == prefix+"ib" || name == prefix+Bytes {
			return amount * math.Pow(1024, float64(power)), Bytes, true
		}
	}
	return amount, name, name == "" || name == TPS || name == Percent
}

// Resolution is the step of the last digit of a number that is printed with
// a decimal point or none: 0.001 for "1.250", 1 for "980".
func Resolution(number string) float64 {
	_, decimals, _ := strings.Cut(number, ".")
	return math.Pow10(-len(decimals))
}
