package parse

import (
	"fmt"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/parse/internal/read/runtable"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog"
)

// Options steer Read. The zero value reads files in order to describe them.
type Options struct {
	// Compare makes each of several inputs a variant, the first one the
	// baseline, or finds the variants inside a single input.
	Compare bool
	// History takes dates and build numbers, in paths and in tables, for points in time.
	History bool
	// Base is the baseline's name, which helps to find the variants.
	Base string
	// Pattern takes labels from paths, as in "{variant}/{benchmark}-{run}.txt".
	Pattern string
	// Decimal is '.' or ',' to settle numbers such as 1,234 that a table leaves open.
	Decimal rune
	// Percentiles are those that distributions carry, from 0 to 100. The
	// default is 50, 90, 95, 99 and 99.9.
	Percentiles []float64
	// Skip leaves out the start of each pgbench run that has a log or progress lines.
	Skip time.Duration
	// LogColumn is "lag" or "retries", to say what the seventh column of a log
	// is where no summary does. If it is empty, that is guessed.
	LogColumn string
	// Zone is that of the times which name none, or an ambiguous one: "Europe/Berlin", "+05:30" or "UTC".
	Zone string
	// LogPrefix is the log_line_prefix of the server's logs. If it is empty, it is detected.
	LogPrefix string
	// HideConstants makes a ? of the strings, numbers and comments of SQL, and numbers the labels
	// that lose any, to keep them apart. The numbers hold within one call, so do not pair the
	// sets of two. docs/reports.md says what is hidden.
	HideConstants bool
	// ShareMaps saves memory where the caller changes no labels or counters in place: items that have the same may share one map.
	ShareMaps bool
	// FoldDates saves memory where a History has long tables, and the set is only for compare.Trend or compare.Options.History:
	// a case then makes one series, Along its dates, not one for each date or Build. Package report writes them apart again.
	FoldDates bool

	// Columns names the columns of a result table, in place of its header if it has one.
	Columns []string
	// Values are the columns that were measured, as NAME or NAME:UNIT. The
	// first also says what numbers without a name are.
	Values []string
	// Factors are the columns that tell cases apart. Keep are more of them,
	// which a table need not have, and which leave the others to be inferred.
	Factors, Keep []string
	// Better has "higher" or "lower", alone or after "NAME=".
	Better []string
	// Missing are the cells that mark a run without a result.
	Missing []string
	// Derive adds columns, each as "NAME=ARITHMETIC".
	Derive []string
}

func (o Options) tables() runtable.Options {
	return runtable.Options{
		Columns: o.Columns, Values: o.Values, Factors: o.Factors, Keep: o.Keep, Better: o.Better, Missing: o.Missing, Derive: o.Derive,
		History: o.History, FoldDates: o.FoldDates, Base: o.Base,
	}
}

func (o Options) serverLog() serverlog.Options { return serverlog.Options{Prefix: o.LogPrefix} }

func (o Options) check() error {
	if err := o.serverLog().Check(); err != nil {
		return err
	}
	if err := o.tables().Check(); err != nil {
		return err
	}
	for _, percent := range o.Percentiles {
		if !(percent >= 0 && percent <= 100) {
			return fmt.Errorf("%v is no percentile; they run from 0 to 100", percent)
		}
	}
	if o.Skip < 0 {
		return fmt.Errorf("a skip of %s is less than none", o.Skip)
	}
	if !slices.Contains([]string{"", "lag", "retries"}, o.LogColumn) {
		return fmt.Errorf("a log's seventh column is lag or retries, not %q", o.LogColumn)
	}
	return nil
}
