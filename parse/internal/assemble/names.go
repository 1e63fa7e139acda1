package assemble

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// statement is all that may name one text of a query.
type statement struct {
	text, name string
	// comments, headings and cases are those that it was seen under.
	comments, headings, cases words
	// kinds are what was measured of it, and series those of them that have runs.
	kinds, series words
}

// words is a set that mostly has one member.
type words []string

// lone lets the statements share a set of one. It has no spare room, so adding to it makes a copy.
var lone = group.Memo(func(word string) words { return words{word} })

func (w *words) add(word string) {
	if len(*w) == 0 {
		*w = lone(word)
	} else if at, known := slices.BinarySearch(*w, word); !known {
		*w = slices.Insert(*w, at, word)
	}
}

// TakeQueryNames removes the names from a stored result, since they depend on the files around it. It returns them by statement.
func TakeQueryNames(set *measure.Set) map[string]string {
	names := map[string]string{}
	sets.Visit(set, func(item sets.Item) {
		if name := (*item.Labels)[label.QueryName]; name != "" {
			names[(*item.Labels)[label.Benchmark]] = name
			delete(*item.Labels, label.QueryName)
		}
	})
	return names
}

// NameQueries gives each query a name of its own, where its short form will not do. earlier are the names in stored results.
//
//	/* by day */ select ...             "by day"
//	q1.txt and q2.txt, a query each     "q1" and "q2"
func NameQueries(set *measure.Set, files []*block.File, earlier map[string]string) {
	commented := slices.ContainsFunc(files, func(f *block.File) bool { return f.Has(hasComments) })
	if !commented && len(earlier) == 0 && !mayNeedNames(set) {
		return
	}
	all, byText := statementsOf(set)
	if len(all) == 0 {
		return
	}
	for _, file := range files {
		for _, b := range group.Filter(file.Blocks, hasComments) {
			for sample := range b.Samples.All {
				if s := byText[sample.Labels[label.Benchmark]]; s != nil && sample.Comment != "" {
					s.comments.add(sample.Comment)
				}
			}
		}
	}
	nameBy(all, func(s *statement) words { return s.comments })
	if len(all) > 1 {
		nameBy(all, func(s *statement) words { return s.headings })
		nameBy(all, func(s *statement) words { return s.cases })
	}
	if len(earlier) > 0 {
		nameBy(all, func(s *statement) words { return words{earlier[s.text]} })
	}
	tellApart(all)
	if !slices.ContainsFunc(all, func(s *statement) bool { return s.name != "" }) {
		return
	}
	sets.Visit(set, func(item sets.Item) {
		if s := byText[(*item.Labels)[label.Benchmark]]; s != nil && s.name != "" {
			*item.Labels = label.Merge(*item.Labels, measure.Labels{label.QueryName: s.name})
		}
	})
}

// mayNeedNames is false where each statement is its own title and stands under no other, which spares listing them.
func mayNeedNames(set *measure.Set) (may bool) {
	sets.VisitMeasured(set, func(item sets.Item) {
		labels := *item.Labels
		if text := labels[label.Benchmark]; !may && text != "" {
			may = labels[label.Heading] != "" || labels[label.Case] != "" || label.ShortQuery(text) != text
		}
	})
	return may
}

func hasComments(b *block.Block) bool {
	return b.Samples.Any(func(t block.Traits) bool { return t.Comment != "" })
}

// statementsOf returns them in the order in which they come, and by their texts.
func statementsOf(set *measure.Set) (all []*statement, byText map[string]*statement) {
	byText, setup := map[string]*statement{}, map[string]bool{}
	for _, series := range set.Series {
		if series.Role == measure.Setup {
			setup[series.Labels[label.Benchmark]] = true
		} else if len(setup) > 0 {
			delete(setup, series.Labels[label.Benchmark])
		}
	}
	sets.VisitMeasured(set, func(item sets.Item) {
		labels := *item.Labels
		text := labels[label.Benchmark]
		s := byText[text]
		if s == nil {
			if text == "" || setup[text] {
				return
			} else if _, _, isQuery := label.CutExplain(text); !isQuery {
				return
			}
			s = &statement{text: text}
			all, byText[text] = group.Append(all, s), s
		}
		s.headings.add(labels[label.Heading])
		s.cases.add(labels[label.Case])
		if s.kinds.add(item.Kind); item.Samples != nil {
			s.series.add(item.Kind)
		}
	})
	return all, byText
}

// nameBy names the statements that have one word of some sort, which no other has.
func nameBy(all []*statement, wordsOf func(*statement) words) {
	uses := map[string]int{}
	for _, s := range all {
		for _, word := range wordsOf(s) {
			uses[word]++
		}
	}
	for _, s := range all {
		if own := wordsOf(s); s.name == "" && len(own) == 1 && uses[own[0]] == 1 {
			s.name = own[0]
		}
	}
}

// tellApart names the statements that would have the same title: by where their texts part, by the options of their EXPLAIN, or by number.
// A query and its EXPLAIN may share a title, unless they share a metric too.
func tellApart(all []*statement) {
	title := func(s *statement) string {
		if s.name != "" {
			return s.name
		}
		return label.ShortQuery(s.text)
	}
	queryOf := func(s *statement) string {
		text, _, _ := label.CutExplain(s.text)
		return text
	}
	clashes := func() [][]*statement {
		found := group.Filter(group.ByOnAllCores(all, title), func(alike []*statement) bool { return len(alike) > 1 })
		for _, alike := range found {
			slices.SortFunc(alike, func(x, y *statement) int { return strings.Compare(x.text, y.text) })
		}
		return found
	}
	first := clashes()
	if len(first) == 0 {
		return
	}
	for _, alike := range first {
		if texts := group.Unique(group.Map(alike, queryOf)); len(texts) > 1 {
			from := sharedWords(texts)
			for _, s := range alike {
				s.name = excerpt(queryOf(s), from)
			}
		}
	}
	for _, alike := range clashes() {
		if shareMetric(alike) {
			for _, s := range alike {
				if _, options, _ := label.CutExplain(s.text); options != "" {
					s.name = title(s) + " [" + options + "]"
				}
			}
		}
	}
	for _, alike := range clashes() {
		if shareMetric(alike) || len(group.By(alike, queryOf)) > 1 {
			for n, s := range alike {
				s.name = fmt.Sprintf("%s #%d", title(s), n+1)
			}
		}
	}
}

func shareMetric(alike []*statement) bool {
	seen := map[string]bool{}
	for _, s := range alike {
		for _, kind := range s.kinds {
			if seen[kind] && slices.Contains(s.series, kind) {
				return true
			}
			seen[kind] = true
		}
	}
	return false
}

// sharedWords returns the length of the whole words with which all the texts begin.
func sharedWords(texts []string) int {
	first, last := slices.Min(texts), slices.Max(texts)
	same := 0
	for same < min(len(first), len(last)) && first[same] == last[same] {
		same++
	}
	return strings.LastIndexByte(first[:same], ' ') + 1
}

// excerpt has the start of a text, and a piece from the place at which it differs from others.
func excerpt(text string, from int) string {
	const start, piece, lead = 24, 40, 16
	from = strings.LastIndexByte(text[:max(0, from-lead)], ' ') + 1
	if from <= start {
		return fmt.Sprintf("%.*s ...", start+piece, text)
	}
	return fmt.Sprintf("%.*s ... %.*s ...", start, text, piece, text[from:])
}
