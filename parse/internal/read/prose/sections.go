package prose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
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
	// whole is set in place of groups for a block that is a comparison in itself.
	whole *entry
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
func sectionsOf(doc *text.Doc, entries []*entry, prose bool) []*section {
	groups := underHeadings(entries, prose)
	if !prose && isInterleaved(groups) || !slices.ContainsFunc(groups, func(g *variantBlocks) bool { return !g.numbered }) {
		groups = pooled(groups)
	}
	if len(group.By(groups, func(g *variantBlocks) string { return g.Name })) < 2 {
		return nil
	}
	sections := pairUp(groups)
	for _, s := range sections {
		first := s.groups[0]
		s.line, s.topic = first.entries[0].FirstLine, s.title(doc)
		s.settle(doc)
		s.noteDoubts(doc)
	}
	return sections
}

// underHeadings gives each block to the last heading above it that names a variant.
func underHeadings(entries []*entry, prose bool) []*variantBlocks {
	var groups []*variantBlocks
	sub := ""
	for _, e := range entries {
		h := e.heading
		switch last := len(groups) - 1; {
		case h.side != neither:
			groups, sub = append(groups, &variantBlocks{heading: h, Variant: measure.Variant{Name: h.name}}), h.sub
		case last < 0:
			continue
		case groups[last].sub != "" && h.sub != "":
			sub = h.sub
		case h.continues(prose) && e.Part.Quoted == groups[last].entries[0].Part.Quoted:
		case h.setOff || len(e.runs()) > 1 || prose && (e.Run == nil || !isShort(h.sentence)):
			h.side, sub = candidate, ""
			groups = append(groups, &variantBlocks{heading: h, unnamed: true, Variant: measure.Variant{Name: cmp.Or(h.ownWords(), fmt.Sprintf("line %d", e.FirstLine))}})
		}
		e.Part.Case = sub
		groups[len(groups)-1].entries = append(groups[len(groups)-1].entries, e)
	}
	// A sub-heading, such as a command line, tells cases apart only where a variant has several.
	if !slices.ContainsFunc(groups, func(g *variantBlocks) bool {
		return len(group.By(g.entries, func(e *entry) string { return e.Part.Case })) > 1
	}) {
		// Plain words, unlike a command line, then describe the variant, and its name shows them.
		differ := slices.ContainsFunc(groups, func(g *variantBlocks) bool { return g.sub != groups[0].sub })
		for _, g := range groups {
			if differ && g.sub != "" && g.sub != g.Name && g.setOff && !technical.MatchString(g.sub) && !strings.Contains(g.sub, " -") && groups[0].sub != "" {
				g.Name += ", " + g.sub
			}
		}
		for _, e := range entries {
			e.Part.Case = ""
		}
	}
	return groups
}

// isInterleaved reports a script's log that alternates between variants, a run at a time.
func isInterleaved(groups []*variantBlocks) bool {
	for _, g := range groups {
		for _, same := range group.By(g.entries, func(e *entry) string { return e.Part.Case }) {
			runs := slices.Concat(group.Map(same, (*entry).runs)...)
			if g.title != groups[0].title && g.title != "" || len(same) > 1 && same[0].Run == nil ||
				len(same) == 1 && len(group.By(runs, func(s block.Sample) string { return s.Metric + label.Key(s.Labels) })) != len(runs) {
				return false
			}
		}
	}
	return true
}

// pooled joins the groups of one name and qualifier that belong to one
// experiment. What stands above the variant that goes first tells experiments apart.
func pooled(groups []*variantBlocks) []*variantBlocks {
	experiment, current := map[*variantBlocks]string{}, ""
	for _, g := range groups {
		if g.Name == groups[0].Name {
			current = cmp.Or(g.setting, current)
		}
		experiment[g] = current
	}
	return group.Map(group.By(groups, func(g *variantBlocks) [3]string { return [3]string{g.Name, g.qualifier, experiment[g]} }), func(same []*variantBlocks) *variantBlocks {
		same[0].entries = slices.Concat(group.Map(same, func(g *variantBlocks) []*entry { return g.entries })...)
		return same[0]
	})
}

// title names a section by the words above it, or by those beside its baseline's name.
func (s *section) title(doc *text.Doc) string {
	base := s.groups[0]
	top := slices.MinFunc(s.groups, func(x, y *variantBlocks) int { return x.entries[0].FirstLine - y.entries[0].FirstLine })
	name := cmp.Or(base.title, top.title, topicOf(doc, base.entries[0].above))
	if name == "" && statement.MatchString(top.setting) {
		return shortened(strings.Trim(top.setting, " \t;"), maxName)
	}
	if name == "" && len(strings.Fields(base.qualifier)) <= 2 && !strings.Contains(strings.ToLower(base.Name), base.qualifier) {
		return shortened(base.qualifier, maxName)
	}
	return name
}

var topicWord = regexp.MustCompile(`\bpgbench\b|\bpg_\w+\(|\b(Core )?i[3579][ -]\d{4,5}\w*|\b(Ryzen|EPYC|Xeon|Graviton) ?\w*|\b(TPC-[A-Z]+|laptop|desktop)\b`)

// topicOf picks from the text above a section the last program or machine that it mentions, as a hint.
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

// ownSections gives a section to each block that is a comparison in itself.
func ownSections(entries []*entry) []*section {
	var sections []*section
	for _, e := range entries {
		if !e.Compares || e.original != nil || len(e.Samples) == 0 {
			continue
		}
		shared := label.Merge(e.Labels, e.Samples[0].Labels)
		for _, sample := range e.Samples {
			shared = label.Shared(shared, label.Merge(e.Labels, sample.Labels))
		}
		sections = append(sections, &section{line: e.FirstLine, whole: e, topic: label.Title(label.Without(shared, label.Variant))})
	}
	return sections
}

// publish writes the sections into the parts. A file's only section needs no name.
func publish(sections []*section, prose bool) {
	topics := map[string]int{}
	for _, s := range sections {
		topics[s.topic]++
	}
	for n, s := range sections {
		name := s.topic
		switch {
		case len(sections) == 1:
			name = ""
		case prose:
			name = strings.TrimPrefix(fmt.Sprintf("%s, line %d", name, s.line), ", ")
		case name == "" || topics[name] > 1: // lines would differ between a script's runs
			name = strings.TrimPrefix(fmt.Sprintf("%s, part %d", name, n+1), ", ")
		}
		if s.whole != nil {
			s.whole.Part.Variants = variantsOf(s.whole.Samples, name)
		}
		for _, g := range s.groups {
			g.Section = name
			for _, e := range g.entries {
				e.Part.Variants = []measure.Variant{g.Variant}
			}
		}
	}
}

// variantsOf lists a table's variants. The baseline is the first whose name says so, or else the first.
func variantsOf(samples []block.Sample, section string) []measure.Variant {
	variants := group.Map(group.By(samples, func(s block.Sample) string { return s.Labels[label.Variant] }), func(same []block.Sample) measure.Variant {
		return measure.Variant{Name: same[0].Labels[label.Variant], Section: section}
	})
	variants[max(0, slices.IndexFunc(variants, func(v measure.Variant) bool { return lex.NamesBaseline(v.Name) }))].Baseline = true
	return variants
}
