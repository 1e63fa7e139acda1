package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func (f *flags) addSweep(command *cobra.Command) {
	set := command.Flags()
	set.StringVar(&f.compare.X, "x", "", "the `LABEL` along which curves run; each curve gets one verdict")
	set.StringVar(&f.report.Rows, "rows", "", "the `FACTOR` for the rows of the page's grid")
	set.StringVar(&f.report.Columns, "cols", "", "the `FACTOR` for its columns")
}

// labelsInUse are those that flags refer to, which a table must keep whatever --factors says.
func (f *flags) labelsInUse() []string {
	names := append(slices.Clone(f.compare.By), f.compare.X)
	for _, filter := range f.compare.Where {
		name, _, _ := strings.Cut(filter, "=")
		names = append(names, strings.TrimSpace(strings.TrimSuffix(name, "!")))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
