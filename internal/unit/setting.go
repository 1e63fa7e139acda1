package unit

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// settingUnit is one of PostgreSQL's units, as a multiple of the smallest of its kind.
type settingUnit struct {
	name string
	size float64
}

var settingValue = regexp.MustCompile(`^(\d+(?:\.\d+)?)?\s*([a-zA-Z]*)$`)

// Setting spells a value as SHOW would, so that "16384" of "8kB", "131072kB"
// and "128MB" are equal, and so are "true" and "on".
func Setting(value, unit string) string {
	value = strings.TrimSpace(value)
	switch strings.ToLower(value) {
	case "on", "true", "yes":
		return "on"
	case "off", "false", "no":
		return "off"
	}
	amount, per := settingValue.FindStringSubmatch(value), settingValue.FindStringSubmatch(unit)
	if amount == nil || amount[1] == "" {
		return value
	}
	number, _ := strconv.ParseFloat(amount[1], 64) // the pattern allows only numbers
	name := amount[2]
	if name == "" && per != nil {
		times, _ := strconv.ParseFloat(cmp.Or(per[1], "1"), 64)
		number, name = number*times, per[2]
	}
	return cmp.Or(inLargestUnit(number, name), value)
}

// inLargestUnit returns "" if name is not one of PostgreSQL's units.
func inLargestUnit(number float64, name string) string {
	for _, settingUnits := range [][]settingUnit{
		{{"TB", 1 << 40}, {"GB", 1 << 30}, {"MB", 1 << 20}, {"kB", 1 << 10}, {"B", 1}},
		{{"d", 86400e6}, {"h", 3600e6}, {"min", 60e6}, {"s", 1e6}, {"ms", 1e3}, {"us", 1}},
	} {
		for _, given := range settingUnits {
			if given.name != name {
				continue
			}
			if number == 0 {
				return "0"
			}
			for _, larger := range settingUnits {
				if total := number * given.size; math.Mod(total, larger.size) == 0 {
					return strconv.FormatFloat(total/larger.size, 'f', -1, 64) + larger.name
				}
			}
		}
	}
	return ""
}

// SameSetting reports whether two values, as Setting spells them, can be one.
// A bare number is in its setting's own unit, which a dump need not say.
func SameSetting(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	switch {
	case strings.EqualFold(a, b):
		return true
	case errA == nil && errB == nil:
		return x == y && !strings.Contains(a+b, ".") || x == y && strings.Count(a+b, ".") == 2 && math.Abs(x) < 9 // 17.1 is not version 17.10
	case errB == nil:
		a, b = b, a
	}
	return a+b == "1on" || a+b == "0off" ||
		slices.ContainsFunc([]string{"B", "kB", "8kB", "MB", "ms", "s", "min"}, func(unit string) bool { return Setting(a, unit) == b })
}
