package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// The axes that the names of files give.
const (
	dateAxis  = "date"
	buildAxis = "build"
)

var (
	slashDate = regexp.MustCompile(`^\d\d?[/-]\d\d?[/-]\d{2,4}\b`)
	unixDate  = regexp.MustCompile(`^(1[4-9]\d{8})(\d{3})?(\.\d+)?$`)
)

// observation is one run at its point in time.
type observation struct {
	series *measure.Series
	sample measure.Sample
	// labels are the series', without those that tell the time.
	labels measure.Labels
	at     string
	rank   int
}

// observe returns the name of the axis, and the runs that count in its order.
func (a *analysis) observe() (string, []observation, error) {
	points := a.filePoints()
	x, clocks, err := a.axisLabel(len(slices.Compact(slices.Sorted(maps.Values(points)))))
	if err != nil {
		return "", nil, err
	}
	dates := map[string]string{}
	for _, run := range a.Runs {
		dates[run.ID] = *cmp.Or(run.Date, new(""))
	}
	var all []observation
	for i := range a.Series {
		series := &a.Series[i]
		if series.Role != measure.Primary {
			continue
		}
		labels := label.Without(series.Labels, append(clocks, x)...)
		for _, sample := range counted(*series) {
			o := observation{series: series, sample: sample, labels: labels, at: series.Labels[x]}
			if x == "" {
				o.at = cmp.Or(points[sample.Source], dates[sample.Run])
			}
			all = append(all, o)
		}
	}
	usable := a.leaveOut(all, func(o observation) bool { return o.sample.Value <= 0 || runs{o.sample}.open() }, measure.Note{
		Code: "no-ratio", Message: "not above zero, or known only as a lower limit", Advice: "Look at these runs with pgverdict report."})
	if len(usable) == 0 {
		return "", nil, errors.New("no run has a value above zero that counts, so there is no history")
	}
	return a.rank(x, usable)
}

func (a *analysis) filePoints() map[string]string {
	points := map[string]string{}
	for _, file := range a.Files {
		if file.Point != "" {
			points[file.Source] = file.Point
		}
	}
	return points
}

// axisLabel returns the label that orders the points, or "" if the files' names
// and the runs' dates do, and all the labels that hold dates.
func (a *analysis) axisLabel(filePoints int) (x string, clocks []string, err error) {
	values := a.labelValues()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if dates := group.Filter(values[name], looksLikeDate); 2*len(dates) > len(values[name]) && len(dates) > 1 {
			clocks = append(clocks, name)
		}
	}
	switch asked := a.options.X; {
	case asked != "":
		x, err = knownLabel("--x", asked, values)
		if err != nil && (asked == dateAxis || asked == buildAxis) && filePoints > 0 {
			err = nil
		}
	case filePoints > 0 && (len(clocks) == 0 || daysIn(values[clocks[0]]) <= 2*filePoints): // else each table is a history by itself
	case slices.Contains(clocks, dateAxis):
		x = dateAxis
	case len(clocks) > 1:
		err = fmt.Errorf("%s all hold dates; pick one, as in --x %s", listed(clocks, 6), clocks[0])
	case len(clocks) == 1:
		x = clocks[0]
	case len(values[buildAxis]) > 1:
		x = buildAxis
	}
	return x, slices.Clip(clocks), err
}

func daysIn(dates []string) int {
	return len(group.By(dates, func(date string) string {
		at, _ := parseDate(date, "1/2/")
		return at.Format(time.DateOnly)
	}))
}

// leaveOut drops some runs, with a warning whose Message says what is wrong with them.
func (a *analysis) leaveOut(all []observation, unfit func(observation) bool, note measure.Note) []observation {
	if out := group.Filter(all, unfit); len(out) > 0 {
		note.Severity, note.Origin = measure.Warning, out[0].sample.Origin
		note.Message = fmt.Sprintf("%s %s left out of the history, this one first: %s.", unit.Plural(len(out), "value"), agree(len(out), "is", "are"), note.Message)
		a.note(note)
	}
	return slices.DeleteFunc(all, unfit)
}

// rank sorts runs by time, else by number, else as they stand in the input.
func (a *analysis) rank(x string, all []observation) (string, []observation, error) {
	const advice = "Put a date such as 2026-03-02 or a build's number in the name of each folder or file, or name a table's column with --x."
	slices.SortStableFunc(all, func(p, q observation) int {
		if p.sample.Source == q.sample.Source {
			return p.sample.Line - q.sample.Line
		}
		return label.Compare(p.sample.Source, q.sample.Source)
	})
	spellings := group.Map(group.By(group.Filter(all, func(o observation) bool { return o.at != "" }), func(o observation) string { return o.at }),
		func(same []observation) string { return same[0].at })
	if len(spellings) == 0 {
		return "", nil, fmt.Errorf("%s: nothing tells when this run was made. %s", place(all[0].sample.Origin), advice)
	}
	position, dated, err := positions(spellings)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", all[0].sample.Source, err)
	}
	x = cmp.Or(x, map[bool]string{true: dateAxis, false: buildAxis}[dated])
	all = a.leaveOut(all, func(o observation) bool { _, known := position[o.at]; return !known },
		measure.Note{Code: "no-date", Message: "the " + x + " is missing or cannot be read", Advice: advice})
	slices.SortStableFunc(all, func(p, q observation) int { return cmp.Compare(position[p.at], position[q.at]) })
	for i := 1; i < len(all); i++ {
		if all[i].rank = all[i-1].rank; position[all[i].at] != position[all[i-1].at] {
			all[i].rank++
		}
	}
	return x, all, nil
}

// positions places the points. Among dates, one that is no date gets no place.
func positions(spellings []string) (position map[string]float64, dated bool, err error) {
	if 2*len(group.Filter(spellings, looksLikeDate)) > len(spellings) {
		monthFirst, dayFirst := datePositions(spellings, "1/2/"), datePositions(spellings, "2/1/")
		if at := slices.IndexFunc(spellings, slashDate.MatchString); len(monthFirst) == len(dayFirst) && at >= 0 {
			return nil, true, fmt.Errorf("in dates such as %q the day cannot be told from the month; write them as 2026-03-02", spellings[at])
		}
		if len(dayFirst) > len(monthFirst) {
			return dayFirst, true, nil
		}
		return monthFirst, true, nil
	}
	numbers, order := map[string]float64{}, map[string]float64{}
	for i, spelling := range spellings {
		if number, err := strconv.ParseFloat(spelling, 64); err == nil && !math.IsNaN(number) {
			numbers[spelling] = number
		}
		order[spelling] = float64(i)
	}
	// 16.1 and 16.10 are versions, not one number.
	if len(slices.Compact(slices.Sorted(maps.Values(numbers)))) == len(spellings) {
		return numbers, false, nil
	}
	return order, false, nil
}

func datePositions(spellings []string, slashOrder string) map[string]float64 {
	position := map[string]float64{}
	for _, spelling := range spellings {
		if at, known := parseDate(spelling, slashOrder); known {
			position[spelling] = float64(at.UnixMicro())
		}
	}
	return position
}

func looksLikeDate(text string) bool {
	_, known := parseDate(text, "1/2/")
	return known || slashDate.MatchString(text)
}

// parseDate takes a time without an offset to be in UTC.
func parseDate(text, slashOrder string) (time.Time, bool) {
	if m := unixDate.FindStringSubmatch(text); m != nil {
		seconds, _ := strconv.ParseFloat(m[1]+"."+m[2]+strings.TrimPrefix(m[3], "."), 64) // the pattern allows only digits
		return time.UnixMicro(int64(seconds * 1e6)), true
	}
	if len(text) < len("1/2/06") || len(text) > 40 || !strings.ContainsAny(text, "0123456789") {
		return time.Time{}, false
	}
	if day := slashDate.FindString(text); day != "" {
		text = strings.ReplaceAll(day, "-", "/") + text[len(day):]
	}
	days := []string{"2006-1-2", "2006/1/2", "2.1.2006", slashOrder + "2006", slashOrder + "06", "2 Jan 2006", "Jan 2, 2006", "2-Jan-2006"}
	clocks := []string{""}
	if strings.Contains(text, ":") {
		days = append(days, "Mon Jan 2", "Mon, 2 Jan 2006", "Mon 2 Jan 2006")
		clocks = []string{"T15:04:05", " 15:04:05", "T15:04:05Z07:00", " 15:04:05Z07", " 15:04:05Z07:00", "T15:04:05Z0700", " 15:04:05 Z0700", " 15:04:05 MST",
			" 15:04", "T15:04", " 15:04:05 MST 2006", " 15:04:05 2006", " 15:04:05 2006 Z0700"}
	}
	for _, day := range days {
		for _, clock := range clocks {
			if at, err := time.ParseInLocation(day+clock, text, time.UTC); err == nil {
				return at, true
			}
		}
	}
	return time.Time{}, false
}
