package prose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// pairUp lets each baseline open a section. A candidate goes with the baseline
// whose other words it shares, else with the one before it, or the one after
// it where the author puts the baseline last.
func pairUp(groups []*variantBlocks) []*section {
	var sections []*section
	byOriginal, byQualifier := map[*entry]*section{}, map[string][]*section{}
	for _, g := range groups {
		if g.side == baseline && g.entries[0].original == nil && (!g.again || len(sections) == 0) {
			g.Baseline, g.section = true, &section{line: g.entries[0].FirstLine, groups: []*variantBlocks{g}}
			sections, byOriginal[g.entries[0]] = append(sections, g.section), g.section
			byQualifier[g.qualifier] = append(byQualifier[g.qualifier], g.section)
		}
	}
	if len(sections) == 0 {
		return []*section{{groups: groups}}
	}
	ordered := groups
	if last := groups[len(groups)-1]; !groups[0].Baseline && last.Baseline {
		ordered = slices.Clone(groups)
		slices.Reverse(ordered)
	}
	current := sections[0]
	for _, g := range ordered {
		current = cmp.Or(g.section, byOriginal[g.entries[0].original], current)
		g.section = current
		if alike := byQualifier[g.qualifier]; !g.Baseline && g.qualifier != "" && len(alike) > 0 && current.groups[0].qualifier != g.qualifier {
			g.section = alike[0]
			for _, s := range alike {
				if s.line < g.entries[0].FirstLine {
					g.section = s
				}
			}
		}
	}
	if ordered[0] == groups[0] {
		adoptEarlier(groups)
	}
	for _, g := range groups {
		if quoted := !slices.ContainsFunc(g.entries, func(e *entry) bool { return e.original == nil }); !g.Baseline && !quoted {
			g.Control = g.side == baseline
			g.section.groups = append(g.section.groups, g)
		}
	}
	return sections
}

// settle makes names unique, and sets aside the candidates that were run under other settings.
func (s *section) settle(doc *text.Doc) {
	base := s.groups[0]
	own := base.conditions()
	otherSettings := func(g *variantBlocks) []string {
		return group.Filter(g.conditions(), func(pair string) bool { return !slices.Contains(own, pair) })
	}
	like := slices.ContainsFunc(s.groups[1:], func(g *variantBlocks) bool { return !g.Control && len(otherSettings(g)) == 0 })
	taken := map[string]bool{}
	for _, g := range s.groups {
		if g.Control && !strings.HasSuffix(g.Name, "again") {
			g.Name += " again"
		}
		if taken[g.Name] {
			g.Name += fmt.Sprintf(" (line %d)", g.entries[0].FirstLine)
		}
		taken[g.Name] = true
		if other := otherSettings(g); like && base.Baseline && len(other) > 0 {
			g.Unpaired = true
			noteUnpaired(doc, g, "its heading names "+strings.Join(other, " and ")+", and that of the baseline does not")
		}
		for _, i := range g.lines {
			doc.Claim(i, i)
		}
		for _, e := range g.entries {
			e.section = s
		}
	}
}

// adoptEarlier gives a baseline that nothing follows the candidates right above
// it, from one that has a title of its own or a name that its section has already.
func adoptEarlier(groups []*variantBlocks) {
	type member struct {
		*section
		name string
	}
	seen, served := map[member]bool{}, map[*section]bool{}
	for _, g := range groups {
		served[g.section] = served[g.section] || !g.Baseline
	}
	from := -1
	for i, g := range groups {
		if g.Baseline {
			for ; from >= 0 && from < i && !served[g.section]; from++ {
				groups[from].section = g.section
			}
			from = -1
			continue
		}
		if m := (member{g.section, g.Name}); g.title != "" || from < 0 && seen[m] {
			from = i
		} else {
			seen[m] = true
		}
	}
}

var load = regexp.MustCompile(`\b\d+[km]? (clients?|connections?|threads?|rows|partitions?)\b|\bscale (factor )?\d+|\b(cold|warm)\b`)

// conditions lists the settings and the load that a heading names.
func (g *variantBlocks) conditions() []string {
	return slices.Concat(g.settings, load.FindAllString(strings.ToLower(g.sentence), -1))
}

// level is the mean of the group's runs, or 0 if they are not of one thing.
func (g *variantBlocks) level() float64 {
	if runs := oneSeries(g.entries...); runs != nil {
		return mean(runs)
	}
	return 0
}

// noteDoubts tells of a baseline that serves nothing, and of blocks whose
// headings name no variant. Those far from all named ones are of something else.
func (s *section) noteDoubts(doc *text.Doc) {
	const far = 3
	base := s.groups[0]
	if !base.Baseline {
		return
	}
	if len(s.groups) == 1 {
		noteUnpaired(doc, base, "no block was found to set against this baseline")
	}
	named := group.Map(group.Filter(s.groups, func(g *variantBlocks) bool { return !g.unnamed }), (*variantBlocks).level)
	low, high := slices.Min(named), slices.Max(named)
	for _, g := range s.groups {
		if !g.unnamed || g.Unpaired || len(named) < 2 {
			continue
		}
		if level := g.level(); low > 0 && level > 0 && (level > far*high || level < low/far) {
			g.Unpaired = true
			noteUnpaired(doc, g, "its heading names no variant, and its figures are far from all the others")
			continue
		}
		doc.Note(g.entries[0].first, note.VariantAssumed.Say("The heading of %q names no variant. Its runs were compared with %q, but may be of another test.", g.Name, base.Name))
	}
}

func noteUnpaired(doc *text.Doc, g *variantBlocks, why string) {
	doc.Note(g.entries[0].first, note.Unpaired.Say("%q is not compared: %s.", g.Name, why))
}
