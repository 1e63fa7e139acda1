package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// pairWithBaselines lets each baseline open a section, and puts each candidate in one.
// It goes with the baseline that has its qualifier, else with the one before it, or
// with the one after it if the text begins with a candidate and ends with a baseline.
//
//	master with 8 clients:      section 1
//	master with 32 clients:     section 2
//	patched with 8 clients:     section 1
//	patched with 32 clients:    section 2
//
// A baseline that is run "again" opens none, and is a control in its section.
func pairWithBaselines(groups []*variantBlocks) []*section {
	var sections []*section
	byOriginal, byQualifier := map[*entry]*section{}, map[string][]*section{}
	for _, g := range groups {
		if g.side == baseline && g.entries[0].original == nil && (!g.again || len(sections) == 0) {
			g.Baseline = true
			g.section = &section{line: g.entries[0].FirstLine, groups: []*variantBlocks{g}}
			sections = append(sections, g.section)
			byOriginal[g.entries[0]] = g.section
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
		alike := byQualifier[g.qualifier]
		if !g.Baseline && g.qualifier != "" && len(alike) > 0 && current.groups[0].qualifier != g.qualifier {
			g.section = alike[0]
			for _, s := range alike {
				if s.line < g.entries[0].FirstLine {
					g.section = s
				}
			}
		}
	}
	if ordered[0] == groups[0] {
		attachCandidatesAbove(groups)
	}
	for _, g := range groups {
		quoted := !slices.ContainsFunc(g.entries, func(e *entry) bool { return e.original == nil })
		if !g.Baseline && !quoted {
			g.Control = g.side == baseline
			g.section.groups = append(g.section.groups, g)
		}
	}
	return sections
}

// finish makes the variants' names unique and claims their headings. If some candidate
// was run like the baseline, it sets aside those that were not.
//
//	master:
//	patched:                  compared
//	patched, work_mem=1GB:    not compared, with a note
func (s *section) finish(doc *text.Doc) {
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

// attachCandidatesAbove mends a text that puts the baseline first in one experiment
// and last in the next. A baseline that has no candidate below it gets those above
// it, back to one that has a title or whose name its section has already.
//
//	master     section 1
//	patched    section 1
//	patched    moves to section 2, since section 1 has a "patched"
//	master     section 2
func attachCandidatesAbove(groups []*variantBlocks) {
	type member struct {
		*section
		name string
	}
	seen, hasCandidate := map[member]bool{}, map[*section]bool{}
	for _, g := range groups {
		hasCandidate[g.section] = hasCandidate[g.section] || !g.Baseline
	}
	from := -1
	for i, g := range groups {
		if g.Baseline {
			for ; from >= 0 && from < i && !hasCandidate[g.section]; from++ {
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

var loadWords = regexp.MustCompile(`\b\d+[km]? (clients?|connections?|threads?|rows|partitions?)\b|\bscale (factor )?\d+|\b(cold|warm)\b`)

// conditions lists the settings and the load that a heading names: "jit=off" and "8 clients" for "master, 8 clients, jit=off".
func (g *variantBlocks) conditions() []string {
	return slices.Concat(g.settings, loadWords.FindAllString(strings.ToLower(g.sentence), -1))
}

// meanOfRuns is the mean of the group's runs, or 0 if they are not of one thing.
func (g *variantBlocks) meanOfRuns() float64 {
	if runs := repeatedRuns(g.entries...); runs != nil {
		return summary(lex.Mean, runs)
	}
	return 0
}

// noteDoubts notes a baseline without candidates, and blocks whose headings name no
// variant. One that is over three times off all named ones is of something else.
//
//	master:                  Time: 41 ms
//	patched:                 Time: 35 ms
//	With a bigger buffer:    Time: 33 ms    compared, with a note; 900 ms would not be
func (s *section) noteDoubts(doc *text.Doc) {
	const far = 3
	base := s.groups[0]
	if !base.Baseline {
		return
	}
	if len(s.groups) == 1 {
		noteUnpaired(doc, base, "no block was found to set against this baseline")
	}
	named := group.Map(group.Filter(s.groups, func(g *variantBlocks) bool { return !g.unnamed }), (*variantBlocks).meanOfRuns)
	low, high := slices.Min(named), slices.Max(named)
	for _, g := range s.groups {
		if !g.unnamed || g.Unpaired || len(named) < 2 {
			continue
		}
		if level := g.meanOfRuns(); low > 0 && level > 0 && (level > far*high || level < low/far) {
			g.Unpaired = true
			noteUnpaired(doc, g, "its heading names no variant, and its figures are far from all the others")
			continue
		}
		doc.Note(g.entries[0].first, note.VariantAssumed.Say(
			"The heading of %q names no variant. Its runs were compared with %q, but may be of another test.", g.Name, base.Name))
	}
}

func noteUnpaired(doc *text.Doc, g *variantBlocks, why string) {
	doc.Note(g.entries[0].first, note.Unpaired.Say("%q is not compared: %s.", g.Name, why))
}
