package cli

import (
	"errors"
	"strconv"
	"strings"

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
}

func (f *flags) addReading(command *cobra.Command) {
	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&f.parse.Pattern, "pattern", "", "take labels from paths by a `PATTERN` such as '{variant}/{benchmark}-{run}.txt'")
	set.StringArrayVar(&f.compare.Where, "where", nil, "keep only `LABEL=VALUE`; != drops (repeatable)")
	set.StringSliceVar(&f.compare.Merge, "merge", nil, "pool histograms and I/O rows over these `LABELS`")
	set.Var(decimalFlag{&f.parse.Decimal}, "decimal", "the decimal mark, point or comma, where a table leaves it open")
}

func (f *flags) addJudging(command *cobra.Command) {
	set := command.Flags()
	set.Var(percentFlag{&f.compare.MarginPct}, "margin", "the largest change that counts as none (default 2%)")
	set.Var(percentFlag{&f.compare.NoisePct}, "noise", "the known variation between runs, used where a side has only one")
	set.StringSliceVar(&f.compare.By, "by", nil, "the `LABELS` that make a variant")
	set.StringVar(&f.compare.Base, "base", "", "the `VARIANT` that is the baseline")
}

func (f *flags) addWriting(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.format, "format", "text", "the `FORMAT` of standard output: "+strings.Join(report.Formats(), ", "))
	set.StringArrayVarP(&f.outputs, "output", "o", nil, "also write a `FILE`, its format by extension or as FORMAT:FILE (repeatable)")
	set.StringVar(&f.report.Title, "title", "", "the `TITLE` of the report")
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
