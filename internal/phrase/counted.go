package phrase

import "strconv"

// Counted writes a count with the form of a noun that goes with it: "1 entry", "2 entries".
func Counted(count int, singular, plural string) string {
	return strconv.Itoa(count) + " " + Agree(count, singular, plural)
}
