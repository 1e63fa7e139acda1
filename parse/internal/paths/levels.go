package paths

import (
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// level is the names at one depth of the tree that may hold a variant.
type level struct {
	depth int
	files []*entry
}

// newLevel leaves out the companions that lie beside results, since they are no variants of their own.
// Only --base can say that run2/ or 2026-03-02/ is a variant and not a repeat.
func newLevel(all []*entry, depth int, base string) level {
	at := reachingLevel(all, depth)
	if base != "" && slices.ContainsFunc(at, func(f *entry) bool {
		n := &f.names[depth]
		_, inWhole := findWord(n.whole, base)
		return inWhole && (n.whole == base || n.date != "" && !onlyNumber.MatchString(base) || n.runWord != "") &&
			!slices.ContainsFunc(f.names, func(n name) bool { return len(anchorOnText(base)(framed{n.words, fieldsOf(n.words)})) > 0 }) &&
			!strings.Contains(n.title(), "="+base) && n.title() != base
	}) {
		for _, file := range at {
			n := &file.names[depth]
			n.giveBack(asRun, asDate, filler)
			n.repeat, n.runWord = "", ""
		}
	}
	hasResults := slices.ContainsFunc(at, (*entry).isResults)
	return level{depth, group.Filter(at, func(f *entry) bool {
		return f.isResults() || f.kind != block.Settings && (!hasResults || depth < len(f.names)-1)
	})}
}

func (l level) nameOf(f *entry) *name { return &f.names[l.depth] }

// names returns each distinct name once.
func (l level) names() (names []*name) {
	seen := map[string]bool{}
	for _, file := range l.files {
		if n := l.nameOf(file); !seen[n.title()] {
			seen[n.title()], names = true, append(names, n)
		}
	}
	return names
}

func (l level) framed() []framed {
	words := group.Filter(group.Unique(group.Map(l.files, func(f *entry) string { return l.nameOf(f).words })), func(w string) bool { return w != "" })
	return group.MapOnAllCores(words, func(w string) framed { return framed{w, fieldsOf(w)} })
}

// like narrows the level to the files of the same kinds as the models, and those that are named as a side.
// So a table beside the runs that it sums up makes no variant.
func (l level) like(isModel func(*name) bool) level {
	models := group.Filter(l.files, func(f *entry) bool { return isModel(l.nameOf(f)) })
	families := familiesOf(models)
	narrow := level{l.depth, group.Filter(l.files, func(f *entry) bool {
		return families[f.content().family] || f.Stored != nil || families[""] || lex.NamesSide(l.nameOf(f).title())
	})}
	if len(narrow.names()) > len(level{l.depth, models}.names()) {
		return narrow
	}
	return l
}

// readingsWith returns the readings that have the baseline among their variants: the given one, or one whose name says so.
func (l level) readingsWith(base string) []*reading {
	isBase := func(variant string) bool { return lex.IsBaseline(variant, base) }
	names, found := l.framed(), map[string][]stretch{}
	for i, places := range group.MapOnAllCores(names, anchorOn(base)) {
		found[names[i].words] = places
	}
	find := func(n framed) []stretch { return found[n.words] }
	isModel := func(n *name) bool { return len(found[n.words]) > 0 || isBase(n.title()) }
	if !slices.ContainsFunc(l.names(), func(n *name) bool { return isModel(n) || len(n.labels) > 0 }) {
		return nil
	}
	l = l.like(isModel)
	tries := group.Map(l.keys(), l.byLabel)
	// One name is too little to learn from, unless all are built like it: "old_disk", "new_disk" and "nvme" are all name.
	if r := l.byFrames(find, 0); r != nil && r.strays && group.Count(l.framed(), func(n framed) bool { return len(find(n)) > 0 }) == 1 {
		tries = append(tries, l.byTitles(), r)
	} else {
		tries = append(tries, r, l.byTitles())
	}
	// A word that all names share, as master-q1 and master-q2 do, sets none apart.
	at := slices.IndexFunc(tries, func(r *reading) bool {
		return r != nil && slices.ContainsFunc(r.variants(), isBase) && (base != "" || slices.ContainsFunc(cores(r.variants()), isBase) || !all(r.variants(), isBase))
	})
	if at < 0 {
		return nil
	}
	readings := []*reading{tries[at]}
	if base != "" {
		if second := l.byFrames(find, 1); second != nil && !maps.Equal(second.cuts, tries[at].cuts) && slices.Contains(second.variants(), base) {
			second.nth, readings = 1, append(readings, second)
		}
	}
	for _, r := range readings {
		r.named, r.base = true, base
		r.weigh()
	}
	return readings
}

// guesses takes each field of a few names for the baseline in turn.
func (l level) guesses() []*reading {
	const manyNames = 500
	if results := group.Filter(l.files, (*entry).isResults); len(results) > 0 {
		l.files = slices.MaxFunc(group.By(results, func(f *entry) string { return f.content().family }), func(a, b []*entry) int { return len(a) - len(b) })
		if len(l.names()) < 2 {
			l.files = results
		}
	}
	names := l.framed()
	var texts []string
	longest, step := 4, len(names)/3+1
	if len(names) > manyNames {
		longest, step = 2, len(names)
	}
	for i := 0; i < len(names); i += step {
		n := names[i]
		for _, s := range n.stretches() {
			if whole := !n.fields[s.from].glued && (s.to == len(n.fields) || !n.fields[s.to].glued); whole && s.to-s.from <= longest && n.text(s) != n.words {
				texts = append(texts, n.text(s))
			}
		}
	}
	tries := append(group.Map(l.keys(), l.byLabel), l.byTitles())
	for _, text := range group.Unique(texts) {
		// A stretch with a field that all variants share is tried without that field too.
		if r := l.byFrames(anchorOnText(text), 0); r != nil && slices.Equal(r.variants(), cores(r.variants())) && (!r.strays || l.depth == len(l.files[0].names)-1) {
			tries = append(tries, r)
		}
	}
	tries = group.Filter(tries, func(r *reading) bool { return r != nil && !r.countsUp() })
	for _, r := range tries {
		r.weigh()
	}
	return tries
}

func (l level) keys() []string {
	return slices.Sorted(maps.Keys(label.Merge(group.Map(l.names(), func(n *name) measure.Labels { return n.labels })...)))
}

func wholeTitle(n *name) cut { return cut{n.title(), span{0, len(n.words), asVariant}} }

// byTitles takes each name for a variant as it is.
func (l level) byTitles() *reading { return l.read(wholeTitle) }

// byLabel takes the variant from a key=value pair, as in branch=master.
func (l level) byLabel(key string) *reading {
	return l.read(func(n *name) cut {
		if value, has := n.labels[key]; has {
			return cut{variant: key + "=" + value}
		}
		return wholeTitle(n)
	})
}

// byFrames leaves a file that fits no frame without a variant, unless it holds one's name. A folder is one by itself.
func (l level) byFrames(find anchor, nth int) *reading {
	cuts := cutByFrames(l.framed(), find, nth)
	if cuts == nil {
		return nil
	}
	known := group.Unique(group.Map(slices.Collect(maps.Values(cuts)), func(c cut) string { return c.variant }))
	slices.Sort(known)
	folders := map[string]bool{}
	for _, file := range l.files {
		folders[l.nameOf(file).words] = l.depth < len(file.names)-1
	}
	r := l.read(func(n *name) cut {
		c, fits := cuts[n.words]
		if !fits {
			c = findVariant(n.words, known)
		}
		if c.variant == "" && (folders[n.words] || n.words == "") {
			return wholeTitle(n)
		}
		return c
	})
	if r != nil {
		r.strays = len(cuts) < len(folders)
	}
	return r
}

// read tries a way to cut the names. It returns nil unless that gives two variants.
func (l level) read(cutOf func(*name) cut) *reading {
	r := &reading{depth: l.depth, files: len(l.files), cuts: map[string]cut{}}
	for _, n := range l.names() {
		r.cuts[n.title()] = cutOf(n)
	}
	r.sides = group.By(group.Filter(l.files, func(f *entry) bool { return r.variantOf(f) != "" }), r.variantOf)
	if len(r.sides) < 2 {
		return nil
	}
	return r
}

// unmarked pairs the names that have a change's word with the same names without it. Those
// are the baseline, and are called after the change.
//
//	q1, q1_after, q2, q2_after  before and after
func (l level) unmarked() *reading {
	names := l.framed()
	plain := map[string]bool{}
	for _, n := range names {
		plain[spell(n.fields, false)] = true
	}
	cuts, baseline := map[string]cut{}, "baseline"
	partners := map[string]bool{}
	for _, n := range names {
		for _, s := range n.stretches() {
			rest := spell(slices.Delete(slices.Clone(n.fields), s.from, s.to), false)
			if word := n.text(s); plain[rest] && (lex.NamesChange(word) || addition.MatchString(word)) {
				cuts[n.words], partners[rest] = n.cutAt(s), true
				if strings.EqualFold(word, "after") {
					baseline = "before"
				}
				break
			}
		}
	}
	r := l.read(func(n *name) cut {
		if c, changed := cuts[n.words]; changed || !partners[spell(fieldsOf(n.words), false)] {
			return c
		}
		return cut{variant: baseline}
	})
	if r == nil {
		return nil
	}
	if r.weigh(); r.paired < 2.0/3 || !r.sharesLoad {
		return nil
	}
	r.named = true
	return r
}

var addition = regexp.MustCompile(`(?i)^(tuned|optimi[sz]ed|indexed|with[-_ ]?(index|indexes|idx))$`)
