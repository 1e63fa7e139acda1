package system

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// vmstatColumns is a header of vmstat.
type vmstatColumns struct {
	names []string
	// ends has the place in the line where each name ends, as its figures do.
	ends []int
	// zone is that of the times, which vmstat -t prints as their heading.
	zone string
}

// vmstatColumnsOf reads a header, which may have a time on either side of it.
//
//	r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st                 UTC
func vmstatColumnsOf(line string, words []string) (c vmstatColumns, found bool) {
	const beforeSwap = len("rbsfbc")
	swapIn := slices.Index(words, "si")
	if swapIn < beforeSwap || !vmstatHeader.MatchString(" "+strings.Join(words[swapIn+1:], " ")) {
		return c, false
	}
	first, end := slices.Index(words[:swapIn-beforeSwap+1], "r"), slices.Index(words[swapIn:], "id")+swapIn+1
	if first < 0 {
		first = swapIn - beforeSwap
	}
	for end < len(words) && slices.Contains([]string{"wa", "st", "gu"}, words[end]) {
		end++
	}
	if end < len(words) && zoneName.MatchString(words[end]) {
		c.zone = strings.Clone(words[end])
	}
	at := 0
	for i, word := range words[:end] {
		if at += strings.Index(line[at:], word) + len(word); i >= first {
			c.names, c.ends = append(c.names, strings.Clone(word)), append(c.ends, at)
		}
	}
	return c, true
}

// readRow finds the figures of a row between the times that may stand on either side. It reuses the slice.
func (c vmstatColumns) readRow(line string, words []string, figures []float64) (_ []float64, at stamp, found bool) {
	for start := 0; start <= mostStampWords && start+len(c.names) <= len(words); start++ {
		end := start + len(c.names)
		if figures, found = c.readFigures(words[start:end], figures); found {
			return figures, c.stampAround(words[:start], words[end:]), true
		}
	}
	// Where figures fill their columns and so run together, only their places part them: " 0  0100  0".
	if len(line) < c.ends[len(c.ends)-1] {
		return figures, at, false
	}
	start := strings.LastIndexByte(line[:c.ends[0]], ' ') + 1
	before := strings.Fields(line[:start])
	var cells []string
	for _, end := range c.ends {
		cells, start = append(cells, strings.TrimLeft(line[start:end], " ")), end
	}
	figures, found = c.readFigures(cells, figures)
	return figures, c.stampAround(before, strings.Fields(line[start:])), found
}

// isBareRow knows a row of vmstat -t by itself: by its time, and the shares of CPU time that add up.
func isBareRow(words []string) bool {
	const timeWords = 2
	names := []string{"r", "b", "swpd", "free", "buff", "cache", "si", "so", "bi", "bo", "in", "cs", "us", "sy", "id", "wa", "st", "gu"}
	width := len(words) - timeWords
	if width != len(names) && width != len(names)-1 {
		return false
	}
	_, ok := vmstatColumns{names: names[:width]}.readFigures(words[:width], nil)
	return ok && stampOf(words[width:]).isWhole()
}

// stampAround prefers vmstat's own time, which follows the figures.
func (c vmstatColumns) stampAround(before, after []string) stamp {
	if c.zone != "" && len(after) >= 2 {
		after = []string{after[0], after[1], c.zone}
	}
	if at := stampOf(after); at.isWhole() || len(before) == 0 {
		return at
	}
	return stampOf(before)
}

// slack is how far the rounded shares of CPU time may be from 100 together.
const slack = 4

// readFigures wants the shares of CPU time to add up, which they do not in a row that is shifted or torn.
func (c vmstatColumns) readFigures(words []string, figures []float64) (_ []float64, ok bool) {
	figures = figures[:0]
	for _, word := range words {
		value, err := strconv.ParseUint(word, 10, 64)
		if err != nil {
			return figures, false
		}
		figures = append(figures, float64(value))
	}
	others, _ := c.shares(figures)
	return figures, math.Abs(others+c.guestShare(figures)-100) <= slack
}

// guestShare is what "us" lacks of the time in user mode. Some versions count guests there as well as under "gu".
func (c vmstatColumns) guestShare(figures []float64) float64 {
	others, guests := c.shares(figures)
	if math.Abs(others+guests-100) < math.Abs(others-100) {
		return guests
	}
	return 0
}

func (c vmstatColumns) shares(figures []float64) (others, guests float64) {
	for i := slices.Index(c.names, "us"); i < len(c.names); i++ {
		if c.names[i] == "gu" {
			guests = figures[i]
		} else {
			others += figures[i]
		}
	}
	return others, guests
}
