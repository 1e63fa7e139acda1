package prose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// section is a baseline and the blocks that are compared with it.
type section struct {
	line  int
	topic string
	// groups holds the blocks of each variant, the baseline's first if there is one.
	groups []*variantBlocks
	// comparison is set in place of groups for a block that is a comparison in itself, such as a table.
	comparison *entry
}

// variantBlocks is the blocks that stand under one heading.
type variantBlocks struct {
	heading
	measure.Variant
	entries []*entry
	section *section
	// unnamed says that the heading has no word for a variant.
	unnamed bool
}

// sectionsOf sorts blocks into sections, if their headings name at least two variants.
func sectionsOf(doc *text.Doc, entries []*entry, byPerson bool) []*section {
	groups := groupByHeading(entries, byPerson)
	if !byPerson && isInterleaved(groups) || !slices.ContainsFunc(groups, func(g *variantBlocks) bool { return !g.numbered }) {
		groups = poolRepeats(groups)
	}
	if len(group.By(groups, func(g *variantBlocks) string { return g.Name })) < 2 {
		return nil
	}
	sections := pairWithBaselines(groups)
	for _, s := range sections {
		first := s.groups[0]
		s.line, s.topic = first.entries[0].FirstLine, s.findTopic(doc)
		s.finish(doc)
		s.noteDoubts(doc)
	}
	return sections
}

// groupByHeading gives each block to the last heading above it that names a variant.
// A heading that names none is a case if the variant began with a subheading, and
// is passed over if it announces a repeat. Otherwise it may begin an unnamed variant.
//
//	master:                 the group "master"
//	Run 2:                  the same group
//	With a bigger buffer:   an unnamed group
func groupByHeading(entries []*entry, byPerson bool) []*variantBlocks {
	var groups []*variantBlocks
	sub := ""
	for _, e := range entries {
		h := e.heading
		switch last := len(groups) - 1; {
		case h.side != neither:
			groups = append(groups, &variantBlocks{heading: h, Variant: measure.Variant{Name: h.name}})
			sub = h.subheading
		case last < 0:
			continue
		case groups[last].successorIn(e) != nil:
			next := groups[last].successorIn(e)
			h.side, h.lines, sub = candidate, []int{next.index}, h.subheading
			groups = append(groups, &variantBlocks{heading: h, unnamed: true, Variant: measure.Variant{Name: fitToWidth(next.name, maxName)}})
		case groups[last].subheading != "" && h.subheading != "":
			sub = h.subheading
		case h.announcesRepeat(byPerson) && e.Part.Quoted == groups[last].entries[0].Part.Quoted:
		case h.setOff || e.hasRuns(2) || byPerson && (e.Run == nil || !isShort(h.sentence)):
			h.side, sub = candidate, ""
			name := cmp.Or(h.fallbackName(), fmt.Sprintf("line %d", e.FirstLine))
			groups = append(groups, &variantBlocks{heading: h, unnamed: true, Variant: measure.Variant{Name: name}})
		}
		e.Part.Case = sub
		groups[len(groups)-1].entries = append(groups[len(groups)-1].entries, e)
	}
	// A subheading, such as a command line, tells cases apart only where a variant has several.
	if !slices.ContainsFunc(groups, func(g *variantBlocks) bool { return len(g.cases()) > 1 }) {
		addSubheadingsToNames(groups)
		for _, e := range entries {
			e.Part.Case = ""
		}
	}
	return groups
}

// successorIn returns the banner that has taken the place of the group's heading
// at a block, if that block has a heading of its own below it.
//
//	== master ==
//	-- scan
//	== lazy flush ==    returned
//	-- scan
func (g *variantBlocks) successorIn(e *entry) *banner {
	for _, own := range g.entries[0].banners {
		if own.level.isWeak() || !slices.Contains(g.lines, own.index) {
			continue
		}
		for i, b := range e.banners {
			if b.level == own.level && b.index > own.index && b.name != "" && i < len(e.banners)-1 {
				return &b
			}
		}
	}
	return nil
}

// results are the group's blocks that banners may tell apart.
func (g *variantBlocks) results() []*entry {
	return group.Filter(g.entries, func(e *entry) bool { return e.banners != nil })
}

// cases splits the group's blocks by their subheadings.
func (g *variantBlocks) cases() [][]*entry {
	return group.By(g.entries, func(e *entry) string { return e.Part.Case })
}

// addSubheadingsToNames shows in the variants' names that their subheadings differ.
// Only plain words count, and a command line does not.
//
//	== master ==
//	cold cache:      "master, cold cache"
//	== patched ==
//	warm cache:      "patched, warm cache"
func addSubheadingsToNames(groups []*variantBlocks) {
	differ := slices.ContainsFunc(groups, func(g *variantBlocks) bool { return g.subheading != groups[0].subheading })
	if !differ || groups[0].subheading == "" {
		return
	}
	for _, g := range groups {
		plain := !technical.MatchString(g.subheading) && !strings.Contains(g.subheading, " -")
		if plain && g.setOff && g.subheading != "" && g.subheading != g.Name {
			g.Name += ", " + g.subheading
		}
	}
}

// isInterleaved reports whether a script's log alternates between variants, a run at a time.
//
//	== master     tps = 812
//	== patched    tps = 840
//	== master     tps = 815    true, so these are repeats and not a new section
func isInterleaved(groups []*variantBlocks) bool {
	for _, g := range groups {
		for _, same := range g.cases() {
			runs := slices.Concat(group.Map(same, (*entry).runs)...)
			if g.title != groups[0].title && g.title != "" || len(same) > 1 && same[0].Run == nil ||
				len(same) == 1 && countSeries(runs) != len(runs) {
				return false
			}
		}
	}
	return true
}

// poolRepeats joins the groups of one name and qualifier that belong to one
// experiment. The line above the variant that goes first tells experiments apart.
//
//	Seq scan
//	master run 1, patched run 1, master run 2, patched run 2    two groups
//	Index scan
//	master run 1, patched run 1, master run 2, patched run 2    two more
func poolRepeats(groups []*variantBlocks) []*variantBlocks {
	experiment, current := map[*variantBlocks]string{}, ""
	for _, g := range groups {
		if g.Name == groups[0].Name {
			current = cmp.Or(g.lineAbove, current)
		}
		experiment[g] = current
	}
	key := func(g *variantBlocks) [3]string { return [3]string{g.Name, g.qualifier, experiment[g]} }
	return group.Map(group.By(groups, key), func(same []*variantBlocks) *variantBlocks {
		same[0].entries = slices.Concat(group.Map(same, func(g *variantBlocks) []*entry { return g.entries })...)
		same[0].lines = slices.Concat(group.Map(same, func(g *variantBlocks) []int { return g.lines })...)
		return same[0]
	})
}

// findTopic names a section by the first of these that it has: a title, a program or
// machine in the text above, an SQL statement, or a short qualifier such as "8 clients".
func (s *section) findTopic(doc *text.Doc) string {
	base := s.groups[0]
	top := slices.MinFunc(s.groups, func(x, y *variantBlocks) int { return x.entries[0].FirstLine - y.entries[0].FirstLine })
	name := cmp.Or(base.title, top.title, topicOf(doc, base.entries[0].above))
	if name == "" && statement.MatchString(top.lineAbove) {
		return fitToWidth(strings.Trim(top.lineAbove, " \t;"), maxName)
	}
	if name == "" && len(strings.Fields(base.qualifier)) <= 2 && !strings.Contains(strings.ToLower(base.Name), base.qualifier) {
		return fitToWidth(base.qualifier, maxName)
	}
	return name
}

var topicWord = regexp.MustCompile(`\bpgbench\b|\bpg_\w+\(|\b(Core )?i[3579][ -]\d{4,5}\w*|\b(Ryzen|EPYC|Xeon|Graviton) ?\w*|\b(TPC-[A-Z]+|laptop|desktop)\b`)

// topicOf returns the last program or machine that the text above a section
// mentions: "laptop" for "I ran pgbench on my laptop".
func topicOf(doc *text.Doc, above []int) string {
	const reach = 25
	if len(above) == 0 {
		return ""
	}
	for last, i := above[len(above)-1], above[len(above)-1]; i >= max(above[0], last-reach); i-- {
		if words := topicWord.FindAllString(doc.Lines[i].Text, -1); words != nil {
			return strings.TrimSuffix(words[len(words)-1], "(")
		}
	}
	return ""
}

// comparisonSections gives a section to each block that is a comparison in itself.
func comparisonSections(entries []*entry) []*section {
	var sections []*section
	for _, e := range entries {
		if !e.Compares || e.original != nil || e.Part.Prepares != 0 || e.Samples.Len() == 0 {
			continue
		}
		shared := label.Merge(e.Labels, e.Samples.At(0).Labels)
		for sample := range e.Samples.All {
			maps.DeleteFunc(shared, func(name, value string) bool {
				own, has := sample.Labels[name]
				if !has {
					own, has = e.Labels[name]
				}
				return !has || own != value
			})
		}
		sections = append(sections, &section{line: e.FirstLine, comparison: e, topic: label.Title(label.Without(shared, label.Variant))})
	}
	return sections
}

// assignParts writes each block's variant and section into its Part. A file's only
// section needs no name. Others are called "Seq scan", or "part 2" where their topics do not tell them apart.
func assignParts(sections []*section) {
	topics := map[string]int{}
	for _, s := range sections {
		topics[s.topic]++
	}
	for n, s := range sections {
		name := s.topic
		switch {
		case len(sections) == 1:
			name = ""
		case name == "" || topics[name] > 1:
			name = strings.TrimPrefix(fmt.Sprintf("%s, part %d", name, n+1), ", ")
		}
		if s.comparison != nil {
			s.comparison.Part.Variants = variantsOf(s.comparison.Block, name)
		}
		for _, g := range s.groups {
			g.Section = name
			for _, e := range g.entries {
				e.Part.Variants = []measure.Variant{g.Variant}
			}
		}
	}
}

// variantsOf lists a table's variants. The baseline is the one that it marks, the first whose name says so, or else the first.
func variantsOf(b *block.Block, section string) []measure.Variant {
	names := group.Unique(group.Map(b.Samples.List(), func(s block.Sample) string { return s.Labels[label.Variant] }))
	variants := group.Map(names, func(name string) measure.Variant { return measure.Variant{Name: name, Section: section} })
	base := append(lex.Baselines(names, b.Baseline), names[0])[0]
	variants[slices.Index(names, base)].Baseline = true
	return variants
}
