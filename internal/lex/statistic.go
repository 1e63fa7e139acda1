package lex

import "strings"

// Statistic names what an author worked out from runs. It is empty for a measurement.
type Statistic string

// The statistics. Spread is any other measure of variation than the deviation.
const (
	Mean      Statistic = "average"
	Geomean   Statistic = "geometric mean"
	Median    Statistic = "median"
	Minimum   Statistic = "minimum"
	Maximum   Statistic = "maximum"
	Total     Statistic = "total"
	Deviation Statistic = "standard deviation"
	Spread    Statistic = "spread"
	Change    Statistic = "change"
)

// The sure words count in any line. The others are also everyday words or
// functions, and count only in the heading of a table.
var statistics = []struct {
	Statistic
	sure, other string
}{
	{Mean, "avg average mean", ""},
	{Geomean, "geomean", "gmean"},
	{Median, "median", "med"},
	{Minimum, "min", "minimum"},
	{Maximum, "max", "maximum"},
	{Deviation, "stddev stdev", "sd std deviation σ"},
	{Total, "total", "sum"},
	{Spread, "", "cv stderr variance ± +/- ci best worst noise spread"},
	{Change, "", "change diff difference delta δ ratio speedup speed-up slowdown gain improvement overhead regression relative factor vs reduction"},
}

// StatisticWords returns the sure words, as alternatives for a regular expression.
func StatisticWords() string {
	var words []string
	for _, s := range statistics {
		words = append(words, strings.Fields(s.sure)...)
	}
	return strings.Join(words, "|")
}

var statisticByWord = func() map[string]Statistic {
	byWord := map[string]Statistic{}
	for _, s := range statistics {
		for word := range strings.FieldsSeq(s.sure + " " + s.other) {
			byWord[word] = s.Statistic
		}
	}
	return byWord
}()

// StatisticOf takes a word of a heading, in lower case.
func StatisticOf(word string) Statistic { return statisticByWord[word] }
