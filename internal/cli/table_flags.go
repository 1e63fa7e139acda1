package cli

import "github.com/spf13/cobra"

// addTables adds the flags that say how to read a result table.
func (f *flags) addTables(command *cobra.Command) {
	set := command.Flags()
	set.StringSliceVar(&f.parse.Columns, "columns", nil, "the `NAMES` of a table's columns, where it has no header or in place of it")
	set.StringSliceVar(&f.parse.Values, "value", nil, "the column that was measured, as `NAME[:UNIT]` (repeatable)")
	set.StringSliceVar(&f.parse.Factors, "factors", nil, "the `COLUMNS` that tell a table's cases apart")
	set.StringSliceVar(&f.parse.Better, "better", nil, "which way a value improves, as `[NAME=]higher|lower` (repeatable)")
	set.StringArrayVar(&f.parse.Missing, "missing", nil, "a `VALUE` that marks a run without a result, such as -1 (repeatable)")
	set.StringArrayVar(&f.parse.Derive, "derive", nil, "add a column by `NAME=ARITHMETIC`, such as 'pct=100*rows/total' (repeatable)")
}
