package clock

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no database of zones

	"github.com/pgverdict/pgverdict/internal/group"
)

const minute = 60 // seconds

// region is the offsets, in seconds, of the abbreviations that one part of the world uses over the year.
type region map[string]int

// regions has the abbreviations of the time zone database. Those of several regions are ambiguous.
var regions = []region{
	{"WET": 0, "WEST": 60 * minute}, {"BST": 60 * minute}, {"IST": 60 * minute},
	{"CET": 60 * minute, "CEST": 120 * minute}, {"MET": 60 * minute, "MEST": 120 * minute}, {"EET": 120 * minute, "EEST": 180 * minute},
	{"MSK": 180 * minute}, {"WAT": 60 * minute}, {"CAT": 120 * minute}, {"SAST": 120 * minute}, {"EAT": 180 * minute},
	{"IST": 120 * minute, "IDT": 180 * minute}, {"PKT": 300 * minute}, {"IST": 330 * minute},
	{"WIB": 420 * minute}, {"WITA": 480 * minute}, {"WIT": 540 * minute},
	{"CST": 480 * minute}, {"PST": 480 * minute}, {"HKT": 480 * minute}, {"JST": 540 * minute}, {"KST": 540 * minute},
	{"AWST": 480 * minute}, {"ACST": 570 * minute, "ACDT": 630 * minute}, {"AEST": 600 * minute, "AEDT": 660 * minute},
	{"NZST": 720 * minute, "NZDT": 780 * minute}, {"SST": -660 * minute}, {"HST": -600 * minute, "HDT": -540 * minute},
	{"AKST": -540 * minute, "AKDT": -480 * minute}, {"PST": -480 * minute, "PDT": -420 * minute}, {"MST": -420 * minute, "MDT": -360 * minute},
	{"CST": -360 * minute, "CDT": -300 * minute}, {"CST": -300 * minute, "CDT": -240 * minute}, {"EST": -300 * minute, "EDT": -240 * minute},
	{"AST": -240 * minute, "ADT": -180 * minute}, {"NST": -210 * minute, "NDT": -150 * minute},
}

// offsetsInUse lists, in seconds, those that any place has.
func offsetsInUse() []int {
	var offsets []int
	for hour := -11; hour <= 14; hour++ {
		offsets = append(offsets, hour*60*minute)
	}
	for _, odd := range []int{-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825} {
		offsets = append(offsets, odd*minute)
	}
	slices.Sort(offsets)
	return offsets
}

// regionsWith returns those that use all the abbreviations.
func regionsWith(names []string) []region {
	return group.Filter(regions, func(r region) bool {
		return !slices.ContainsFunc(names, func(name string) bool { _, uses := r[name]; return !uses })
	})
}

// ParseZone reads the value of --tz: "Europe/Berlin", "+05:30", "UTC", or an abbreviation with one meaning.
func ParseZone(name string) (*time.Location, error) {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if at, err := time.Parse(layout, name); err == nil {
			_, offset := at.Zone()
			return time.FixedZone(name, offset), nil
		}
	}
	switch meanings := group.Map(regionsWith([]string{name}), func(r region) int { return r[name] }); {
	case len(meanings) == 1:
		return time.FixedZone(name, meanings[0]), nil
	case len(meanings) > 1:
		return nil, fmt.Errorf("the time zone %s may be %s; give the offset, or a name such as America/Chicago", name, strings.Join(group.Map(meanings, formatOffset), " or "))
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%q is no time zone; write a name such as Europe/Berlin, an offset such as +05:30, or UTC", name)
	}
	return location, nil
}

// formatOffset writes "UTC+05:30".
func formatOffset(seconds int) string {
	if seconds == 0 {
		return "UTC"
	}
	return "UTC" + time.Unix(0, 0).In(time.FixedZone("", seconds)).Format("-07:00")
}
