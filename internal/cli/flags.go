package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/parse"
	"github.com/pgverdict/pgverdict/report"
)

// flags are bound straight to the options of the three stages.
type flags struct {
	parse   parse.Options
	compare compare.Options
	report  report.Options
	format  string
	outputs []string
	config  string
	history []string
}

func (f *flags) addReading(command *cobra.Command) {
	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&f.parse.Pattern, "pattern", "", "take labels from paths by a `PATTERN` such as '{variant}/{benchmark}-{run}.txt'")
	set.StringArrayVar(&f.compare.Where, "where", nil, "keep only `LABEL=VALUE`; != drops (repeatable)")
	set.StringSliceVar(&f.compare.Merge, "merge", nil, "pool histograms and I/O rows over these `LABELS`")
	set.Var(decimalFlag{&f.parse.Decimal}, "decimal", "the decimal mark, point or comma, where a table leaves it open")
	set.Var(percentilesFlag{&f.parse.Percentiles}, "percentiles", "the percentiles of latencies (default 50,90,95,99,99.9)")
	set.Var(timeFlag{&f.parse.Skip}, "skip", "leave out the start of each pgbench run, such as 30s")
	set.Var(columnFlag{&f.parse.LogColumn}, "log-column", "what column 7 of a pgbench log is, where no summary says")
	set.StringVar(&f.parse.Zone, "tz", "", "the `ZONE` of times that name none or an ambiguous one, such as Europe/Berlin or +05:30")
	set.StringVar(&f.parse.LogPrefix, "log-line-prefix", "", "the `PREFIX` of the server's log, where it is not detected")
	set.BoolVar(&f.parse.HideConstants, "hide-constants", false, "show ? for the strings, numbers and comments of SQL, in plans too")
	f.addTables(command)
}

func (f *flags) addJudging(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.compare.Base, "base", "", "the `VARIANT` that is the baseline")
	set.Var(percentFlag{&f.compare.MarginPct}, "margin", "the largest change that counts as none (default 2%)")
	set.Var(percentFlag{&f.compare.NoisePct}, "noise", "the known variation between runs, used where a side has only one")
	set.StringSliceVar(&f.compare.By, "by", nil, "the `LABELS` that make a variant")
	set.BoolVar(&f.compare.Interleaved, "interleaved", false, "the variants took turns: pair run i of each, where no clock or order shows it")
	set.StringVar(&f.config, "config", "", "read margins, budgets and rules from a TOML `FILE`")
}

func (f *flags) addWriting(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.format, "format", "text", "the `FORMAT` of standard output: "+strings.Join(report.Formats(), ", "))
	set.StringArrayVarP(&f.outputs, "output", "o", nil, "also write a `FILE`, its format by extension or as FORMAT:FILE (repeatable)")
	set.BoolVar(&f.report.Full, "full", false, "give text, Markdown and mail every section, not only the short form")
	set.StringVar(&f.report.Title, "title", "", "the `TITLE` of the report")
	f.addMail(command)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.Formats(), cobra.ShellCompDirectiveNoFileComp))
}

// percentFlag insists on the percent sign: 0.05 could mean 5% or 0.05%.
type percentFlag struct{ value *float64 }

func (percentFlag) Type() string   { return "N%" }
func (percentFlag) String() string { return "" }

func (p percentFlag) Set(text string) error {
	number, signed := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !signed || !(value > 0 && value <= 1000) {
		return errors.New("write a percentage above zero with its sign, such as 2% or 0.5%")
	}
	*p.value = value
	return nil
}

type decimalFlag struct{ mark *rune }

func (decimalFlag) Type() string   { return "MARK" }
func (decimalFlag) String() string { return "" }

func (d decimalFlag) Set(text string) error {
	mark, known := map[string]rune{"point": '.', ".": '.', "comma": ',', ",": ','}[text]
	if !known {
		return errors.New("write point or comma")
	}
	*d.mark = mark
	return nil
}

type percentilesFlag struct{ percents *[]float64 }

func (percentilesFlag) Type() string   { return "LIST" }
func (percentilesFlag) String() string { return "" }

func (p percentilesFlag) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		percent, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(item), "p"), 64)
		if err != nil || !(percent >= 0 && percent <= 100) {
			return errors.New("write numbers from 0 to 100 with commas between them, such as 50,99,99.99")
		}
		*p.percents = append(*p.percents, percent)
	}
	slices.Sort(*p.percents)
	*p.percents = slices.Compact(*p.percents)
	return nil
}

type timeFlag struct{ length *time.Duration }

func (timeFlag) Type() string   { return "TIME" }
func (timeFlag) String() string { return "" }

func (s timeFlag) Set(text string) error {
	length, err := time.ParseDuration(strings.Replace(text, "min", "m", 1))
	if err != nil || length < 0 {
		return errors.New("write a length of time with its unit, such as 30s or 2m")
	}
	*s.length = length
	return nil
}

type columnFlag struct{ meaning *string }

func (columnFlag) Type() string   { return "lag|retries" }
func (columnFlag) String() string { return "" }

func (c columnFlag) Set(text string) error {
	if text != "lag" && text != "retries" {
		return errors.New("write lag or retries")
	}
	*c.meaning = text
	return nil
}
