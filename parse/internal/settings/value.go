package settings

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// step is one of PostgreSQL's units, as a multiple of the smallest of its kind.
type step struct {
	name string
	size float64
}

var quantity = regexp.MustCompile(`^(\d+(?:\.\d+)?)?\s*([a-zA-Z]*)$`)

// normalize spells a value as SHOW would, so that "16384" of "8kB", "131072kB"
// and "128MB" are equal, and so are "true" and "on".
func normalize(value, unit string) string {
	value = strings.TrimSpace(value)
	switch strings.ToLower(value) {
	case "on", "true", "yes":
		return "on"
	case "off", "false", "no":
		return "off"
	}
	amount, per := quantity.FindStringSubmatch(value), quantity.FindStringSubmatch(unit)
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
	for _, steps := range [][]step{
		{{"TB", 1 << 40}, {"GB", 1 << 30}, {"MB", 1 << 20}, {"kB", 1 << 10}, {"B", 1}},
		{{"d", 86400e6}, {"h", 3600e6}, {"min", 60e6}, {"s", 1e6}, {"ms", 1e3}, {"us", 1}},
	} {
		for _, given := range steps {
			if given.name != name {
				continue
			}
			if number == 0 {
				return "0"
			}
			for _, larger := range steps {
				if total := number * given.size; math.Mod(total, larger.size) == 0 {
					return strconv.FormatFloat(total/larger.size, 'f', -1, 64) + larger.name
				}
			}
		}
	}
	return ""
}
