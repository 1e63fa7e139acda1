package txnlog

import (
	"bytes"
	"slices"
)

// Shape is the kind of a log.
type Shape struct {
	// Aggregate says that a line is an interval, not a transaction.
	Aggregate bool
	Columns   int
}

// opening is what the first lines of a log tell.
type opening struct {
	Shape
	// start is when the first transaction or interval began.
	start int64
	// interval is the length of an aggregate log's intervals.
	interval int64
}

// Detect reports whether a file that begins with head is a log.
func Detect(head []byte) bool {
	_, found := open(head)
	return found
}

// sighting is when a line's transaction or interval ended and began. A transaction has a client and a number too.
type sighting struct {
	time, start, number int64
	client              int32
}

// open takes the shape that two in three of the first lines have.
func open(head []byte) (opening, bool) {
	const enough, year1973 = 200, 1e8 * second
	seen, lines := map[Shape][]sighting{}, 0
	for line := range bytes.Lines(head) {
		if isBlank(line) {
			continue
		}
		if lines > 0 && !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if shape, at := sight(line); at.time >= year1973 {
			seen[shape] = append(seen[shape], at)
		}
		if lines++; lines == enough {
			break
		}
	}
	for shape, sightings := range seen {
		if 3*len(sightings) >= 2*lines {
			return begin(shape, ofFirstRun(sightings)), true
		}
	}
	return opening{}, false
}

func sight(line []byte) (Shape, sighting) {
	const longest = 400
	if start := bytes.TrimLeft(line, " \t"); len(line) > longest || len(start) == 0 || start[0]|0x20-'a' < 26 || bytes.IndexByte(line, ',') >= 0 {
		return Shape{}, sighting{}
	}
	columns := len(bytes.Fields(line))
	if i, ok := parseInterval(line, columns); ok {
		return Shape{true, columns}, sighting{time: i.start, start: i.start}
	}
	if columns >= 6 && columns <= 8 {
		if r, ok := parseLine(line, columns); ok {
			return Shape{false, columns}, sighting{r.time, r.start(), r.number, r.client}
		}
	}
	return Shape{}, sighting{}
}

// ofFirstRun drops the lines from where a client counts from the start again.
func ofFirstRun(sightings []sighting) []sighting {
	numbers := map[int32]int64{}
	for i, s := range sightings {
		if s.number <= 1 && s.number < numbers[s.client] {
			return sightings[:i]
		}
		numbers[s.client] = s.number
	}
	return sightings
}

// isolated reports whether a line's time is far from that of both the next two.
func isolated(s sighting, later []sighting) bool {
	if len(later) < 3 {
		return false
	}
	leap := leapAfter((later[len(later)-1].time - later[1].time) / int64(len(later)-2))
	return !slices.ContainsFunc(later[:2], func(next sighting) bool { return max(s.time-next.time, next.start-s.time) <= leap })
}

// begin passes over first lines whose time is far from that of the others.
func begin(shape Shape, sightings []sighting) opening {
	var steps []int64
	for i := 1; i < len(sightings); i++ {
		if step := sightings[i].time - sightings[i-1].time; step > 0 {
			steps = append(steps, step)
		}
	}
	o := opening{Shape: shape, start: sightings[0].start, interval: second}
	if len(steps) == 0 {
		return o
	}
	slices.Sort(steps)
	o.interval = steps[(len(steps)-1)/2]
	middle := sightings[len(sightings)/2]
	for i, s := range sightings {
		apart := max(s.time-middle.time, middle.start-s.time)
		if (apart <= maxLeap || apart/int64(10*len(sightings)) <= o.interval) && !isolated(s, sightings[i+1:]) {
			o.start = s.start
			break
		}
	}
	return o
}
