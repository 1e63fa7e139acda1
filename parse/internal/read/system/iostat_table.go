package system

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

// role is what a column of a table of devices holds.
type role int

const (
	unused role = iota
	reads
	writes
	bytesRead
	bytesWritten
	// anyWait is "await", of reads and writes together, and requests is "tps".
	anyWait
	requests
	readWait
	writeWait
	busy
	roleCount
)

// deviceColumn has the factor from a column's unit to its metric's.
type deviceColumn struct {
	role   role
	factor float64
}

const sector, kibibyte, mebibyte = 512, 1 << 10, 1 << 20

var deviceColumns = map[string]deviceColumn{
	"r/s": {reads, 1}, "w/s": {writes, 1}, "tps": {requests, 1},
	"await": {anyWait, 1}, "r_await": {readWait, 1}, "w_await": {writeWait, 1}, "%util": {busy, 1},
	"rsec/s": {bytesRead, sector}, "rkB/s": {bytesRead, kibibyte}, "rMB/s": {bytesRead, mebibyte},
	"wsec/s": {bytesWritten, sector}, "wkB/s": {bytesWritten, kibibyte}, "wMB/s": {bytesWritten, mebibyte},
	"Blk_read/s": {bytesRead, sector}, "kB_read/s": {bytesRead, kibibyte}, "MB_read/s": {bytesRead, mebibyte},
	"Blk_wrtn/s": {bytesWritten, sector}, "kB_wrtn/s": {bytesWritten, kibibyte}, "MB_wrtn/s": {bytesWritten, mebibyte},
}

// iostatTable is a header of iostat.
type iostatTable struct {
	// columns are those of the figures. They are nil between tables.
	columns []string
	roles   []deviceColumn
	isCPU   bool
	// nameLast says that a row ends in its device, as under iostat -h.
	nameLast bool
	// before and after count the words of a time that another program put on every line.
	before, after int
}

// iostatTableOf reads a header, and any time on its line.
//
//	avg-cpu:  %user   %nice %system %iowait  %steal   %idle
//	2026-03-02 10:05:00 Device   r/s   rkB/s   w/s   wkB/s
//	     r/s     rkB/s   rrqm/s  %rrqm r_await rareq-sz Device
func iostatTableOf(line string, words []string) (t iostatTable, at stamp, found bool) {
	if !strings.Contains(line, "Device") && !strings.Contains(line, "avg-cpu:") {
		return t, at, false
	}
	title := slices.IndexFunc(words, func(word string) bool { return word == "Device" || word == "Device:" || word == "avg-cpu:" })
	first := slices.IndexFunc(words, isColumnName)
	if title < 0 || first < 0 {
		return t, at, false
	}
	end := first
	for end < len(words) && isColumnName(words[end]) {
		end++
	}
	if title != first-1 && title != end || end-first < 2 {
		return t, at, false
	}
	t = iostatTable{isCPU: words[title] == "avg-cpu:", nameLast: title == end, before: min(title, first), after: len(words) - max(end, title+1)}
	t.columns = slices.Clone(words[first:end])
	t.roles = group.Map(t.columns, func(name string) deviceColumn { return deviceColumns[name] })
	if at = stampOf(words[:t.before]); !at.exists() {
		at = stampOf(words[len(words)-t.after:])
	}
	return t, at, true
}

func isColumnName(word string) bool {
	return word == "tps" || word == "svctm" || word[0] == '%' || strings.HasSuffix(word, "/s") || strings.HasSuffix(word, "-sz") ||
		strings.HasSuffix(word, "await") || strings.HasPrefix(word, "kB_") || strings.HasPrefix(word, "MB_") || strings.HasPrefix(word, "Blk_")
}

// withoutStamp takes off a line what stood around the latest header.
func (t iostatTable) withoutStamp(words []string) (inside []string, hadStamp bool) {
	if t.before+t.after == 0 || len(words) < t.before+t.after {
		return words, false
	}
	return words[t.before : len(words)-t.after], true
}

// figures reads the cells of a row that have a role, in their metrics' units.
func (t iostatTable) figures(cells []string) (figures [roleCount]float64, ok bool) {
	if len(cells) != len(t.columns) {
		return figures, false
	}
	for i, cell := range cells {
		factor := t.roles[i].factor
		// Under --human a size has its own unit, whatever the header says.
		if power := strings.IndexByte("BkMGTP", cell[len(cell)-1]); power >= 0 {
			cell, factor = cell[:len(cell)-1], float64(uint64(1)<<(10*power))
		}
		if t.roles[i].role == unused {
			continue
		}
		value, isFigure := figureOf(strings.TrimSuffix(cell, "%"))
		if !isFigure {
			return figures, false
		}
		figures[t.roles[i].role] = value * factor
	}
	return figures, true
}

// exactRates returns the figures of a row, other than 0, that count whole things a second to two decimals.
func (t iostatTable) exactRates(cells []string) []float64 {
	var rates []float64
	for i, cell := range cells {
		rate, ok := figureOf(cell)
		counts := t.columns[i] == "tps" || strings.HasSuffix(t.columns[i], "/s") && !strings.Contains(t.columns[i], "MB")
		if ok && counts && rate > 0 && strings.IndexAny(cell, ".,") == len(cell)-len(".00") {
			rates = append(rates, rate)
		}
	}
	return rates
}
