package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/runrecord"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// settings lists what differs between the variants. A brief's note names the first few.
func (c *composer) settings() doc.Section {
	section := doc.Section{ID: "settings", Title: "Settings that differ"}
	value := func(v *string) doc.Cell { return words(*cmp.Or(v, new("not recorded"))) }
	for _, changes := range group.By(c.SettingChanges, func(s compare.SettingChange) [2]string { return [2]string{s.Base, s.Candidate} }) {
		base, candidate := changes[0].Base, changes[0].Candidate
		table := &doc.Table{Columns: []doc.Column{{Title: "setting"}, {Title: base, Variant: base}, {Title: candidate, Variant: candidate}}}
		for _, change := range changes {
			table.Rows = append(table.Rows, doc.Row{Cells: []doc.Cell{words(change.Name), value(change.BaseValue), value(change.CandidateValue)}})
		}
		medium := doc.Page
		if len(changes) > 8 {
			medium = doc.Everywhere
		}
		section.Blocks = append(section.Blocks, fitToMedium(table, medium)...)
	}
	return section
}

// method says how the files were grouped and how the figures were computed.
func (c *composer) method() doc.Section {
	section := doc.Section{ID: "method", Title: "How this was computed"}
	if setup := c.setup(); setup != "" {
		section.Blocks = append(section.Blocks, doc.Block{Paragraph: setup})
	}
	if groups := c.grouping(); len(groups) > 0 {
		section.Blocks = append(section.Blocks, doc.Block{List: groups})
	}
	section.Blocks = append(section.Blocks, c.tests()...)
	if c.options.Command != "" {
		section.Blocks = append(section.Blocks, doc.Block{Only: doc.Page, Code: c.options.Command})
	}
	if !c.options.Brief {
		files := c.blockTable()
		files.Folded = true
		section.Blocks = append(section.Blocks, fitToMedium(files, doc.Page)...)
	}
	return section
}

// grouping has a line for each set of files that were taken for repeats.
func (c *composer) grouping() []string {
	const limit = 8
	used := group.Filter(c.Files, func(f measure.File) bool { return f.Skipped == "" && !isOfCollect(f) })
	how := "by their names"
	if slices.ContainsFunc(c.Files, isOfCollect) && c.Pattern == "" {
		how = "as collect recorded them"
	}
	lines := c.nights()
	for _, files := range group.By(used, func(f measure.File) string { return f.Labels[label.Variant] }) {
		text := files[0].Source
		if len(files) > 1 {
			text = fmt.Sprintf("%d files in %s/", len(files), commonFolder(group.Map(files, func(f measure.File) string { return f.Source })))
			if cases := casesIn(files); cases > 1 {
				text += fmt.Sprintf(", taken for %d cases %s", cases, how)
			} else if runs := runsIn(files); runs > 1 {
				text += fmt.Sprintf(", taken for %d repeats", runs)
			} else {
				text += ", taken for one run"
			}
		}
		lines = append(lines, joined(": ", files[0].Labels[label.Variant], text))
	}
	if len(lines) > limit {
		return append(lines[:limit-1], fmt.Sprintf("and %d more", len(lines)-limit+1))
	}
	return lines
}

// nights says what a history has given to the baseline, if there is one.
func (c *composer) nights() []string {
	if len(c.Variants) == 0 || !c.Variants[0].History {
		return nil
	}
	own := group.Filter(c.Series, func(s measure.Series) bool {
		return sets.VariantOf(s) == c.Variants[0].Name && s.Role == measure.Primary
	})
	if len(own) == 0 {
		return nil
	}
	byLength := func(x, y measure.Series) int { return len(x.Runs) - len(y.Runs) }
	runs, upTo := slices.MaxFunc(own, byLength).Runs, ""
	if len(slices.MinFunc(own, byLength).Runs) < len(runs) {
		upTo = "up to "
	}
	return []string{fmt.Sprintf("%s: %s%s from %s to %s, each counted as one run", c.Variants[0].Name, upTo, unit.Plural(len(runs), "night"), runs[0].When, runs[len(runs)-1].When)}
}

func isOfCollect(f measure.File) bool {
	return len(f.Blocks) == 1 && f.Blocks[0].Format == runrecord.Format
}

// casesIn does not count a log or samples, which may have only their variant for a label, as a case of their own.
func casesIn(files []measure.File) int {
	caseOf := group.Remember(func(labels measure.Labels) string { return label.Key(label.Without(labels, label.Variant)) })
	return group.Count(group.Unique(group.Map(files, func(f measure.File) string { return caseOf(f.Labels) })), func(key string) bool { return key != "" })
}

func runsIn(files []measure.File) int {
	var ids []string
	for _, file := range files {
		for _, block := range file.Blocks {
			if block.Run != "" { // a log of several runs is of none
				ids = append(ids, block.Run)
			}
		}
	}
	slices.Sort(ids)
	return len(slices.Compact(ids))
}

func commonFolder(files []string) string {
	if len(files) == 0 {
		return ""
	}
	folder := path.Dir(files[0])
	for _, file := range files {
		for folder != "." && folder != "/" && !strings.HasPrefix(file, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return strings.TrimSuffix(folder, "/")
}
