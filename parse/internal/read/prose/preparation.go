package prose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

var (
	// measuring is what a script says when its warm-up is over.
	measuring = regexp.MustCompile(`(?i)\b(measur\w+|bench\w*|test\w*|real|actual|timed|results?|done|finished|completed?)\b`)
	// prepared is how pgbench -i ends, or a script's own word for the end of a step.
	prepared = regexp.MustCompile(`(?i)^done in \d|\b(done|finished|completed?)\W*$`)
)

func announcesMeasuring(doc *text.Doc, lines []int) bool {
	return slices.ContainsFunc(lines, func(i int) bool { return measuring.MatchString(doc.Lines[i].Text) })
}

// withoutSpent drops the banners of a warm-up or a load that was over before the
// result began, having printed no figure. Only a Markdown heading has others below it.
//
//	== init ==         dropped
//	done in 0.31 s
//	Warming up...      dropped
//	Run 1
//	tps = 812
func withoutSpent(doc *text.Doc, gap []banner, e *entry) []banner {
	var kept []banner
	for n, b := range gap {
		if b.prepares {
			isOver := func(line text.Line) bool { return prepared.MatchString(strings.TrimSpace(line.Text)) }
			endsIt := func(next banner) bool {
				return next.level.marks == b.level.marks || b.level.marks == plainMarks || strings.Contains(doc.Lines[b.index].Text, "...") ||
					next.level.marks != commandMarks && next.name == "" && !strings.HasPrefix(next.level.marks, b.level.marks+"#") &&
						runCount.MatchString(doc.Lines[next.index].Text)
			}
			if slices.ContainsFunc(gap[n+1:], endsIt) || slices.ContainsFunc(doc.Lines[b.index+1:max(b.index+1, e.first)], isOver) {
				continue
			}
		}
		kept = append(kept, b)
	}
	return kept
}

// markPreparation marks the results under a banner of warm-up or loading, if measured
// ones stand under the banner above that too. It returns the measured ones.
//
//	## Warm-up
//	tps = 640     marked
//	## Run 1
//	tps = 812
func markPreparation(doc *text.Doc, results []*entry) []*entry {
	preparesAt := func(e *entry) int { return slices.IndexFunc(e.banners, func(b banner) bool { return b.prepares }) }
	if !slices.ContainsFunc(results, func(e *entry) bool { return preparesAt(e) >= 0 }) {
		return results
	}
	const wholeFile = -1
	hasMeasured := map[int]bool{}
	for _, e := range results {
		if preparesAt(e) < 0 && e.hasRuns(1) {
			hasMeasured[wholeFile] = true
			for _, b := range e.banners {
				hasMeasured[b.index] = true
			}
		}
	}
	measures := bannersOverMeasurements(results, preparesAt)
	for _, e := range results {
		at, parent := preparesAt(e), wholeFile
		if at < 0 || measures[e.banners[at].name] || isOnlyRival(e, e.banners[at], results) {
			continue
		}
		// A banner with the same marks may be the title of the file, or the warm-up's own.
		for _, b := range e.banners[:at] {
			if b.name != "" || b.isVariant {
				parent = b.index
			}
		}
		if hasMeasured[parent] {
			e.Part.Prepares = doc.Lines[e.banners[at].index].Number
		}
	}
	return group.Filter(results, func(e *entry) bool { return e.Part.Prepares == 0 })
}

// isOnlyRival reports a result that is the only one to set against a baseline, under a heading like that one's and with figures near its.
//
//	== master ==     tps = 812
//	== prewarm ==    tps = 905    a candidate; "warm-up" never is
func isOnlyRival(e *entry, own banner, results []*entry) bool {
	const apart = 3
	base := slices.IndexFunc(results, func(other *entry) bool { return len(other.banners) > 0 && other.banners[0].isVariant })
	if base < 0 || results[base].first > e.first || lex.NamesWarmUp(own.name) || results[base].banners[0].level != own.level || own.level.isWeak() {
		return false
	}
	isThird := func(other *entry) bool {
		return len(other.banners) == 0 || other.banners[0].index != own.index && other.banners[0].index != results[base].banners[0].index
	}
	values := group.Map(repeatedRuns(results...), func(s block.Sample) float64 { return s.Value })
	return !slices.ContainsFunc(results, isThird) && len(values) > 0 && slices.Max(values) < apart*slices.Min(values)
}

var query = regexp.MustCompile(`(?i)^(select|with|explain)\b`)

// bannersOverMeasurements returns the names of the banners of a preparation under which measuring goes on.
// Loading runs no query and nothing twice; a warm-up runs one statement, or those that are measured later.
//
//	-- warm up the cache
//	select pg_prewarm('t');
//	select count(*) from t;   measured, unless it comes again under another banner
func bannersOverMeasurements(results []*entry, preparesAt func(*entry) int) map[string]bool {
	under := map[string][]block.Sample{}
	for _, e := range results {
		name := ""
		if at := preparesAt(e); at >= 0 {
			name = e.banners[at].name
		}
		under[name] = append(under[name], e.Samples.Filter(func(s block.Sample) bool { return s.Role == measure.Primary })...)
	}
	statementOf := func(s block.Sample) string { return s.Labels[label.Benchmark] }
	later := group.Unique(group.Map(under[""], statementOf))
	measures := map[string]bool{}
	for name, samples := range under {
		statements := group.By(samples, statementOf)
		measures[name] = slices.ContainsFunc(statements, func(same []block.Sample) bool {
			text := statementOf(same[0])
			isQuery := same[0].Plan != nil || query.MatchString(text) && !strings.Contains(text, "pg_prewarm")
			if lex.NamesWarmUp(name) {
				return len(statements) > 1 && (isQuery || len(same) > 1) && !slices.Contains(later, text)
			}
			return isQuery || len(same) > 2 && (len(statements) == 1 || same[0].Line > statements[0][0].Line && !same[0].Unechoed)
		})
	}
	return measures
}

// withoutPreparation makes "master" of a mention of "master warm-up".
func (m mention) withoutPreparation() mention {
	plain := func(words string) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(strings.ReplaceAll(words, "warm up", "")), lex.NamesPreparation), " ")
	}
	m.name, m.qualifier = plain(m.name), plain(m.qualifier)
	return m
}

// setAside empties the blocks that only prepare, and the logs of their runs, with one note for each file.
func setAside(files []*block.File) {
	aside := map[*measure.Run]bool{}
	for _, file := range files {
		blocks := group.Filter(file.Blocks, func(b *block.Block) bool { return b.Part.Prepares != 0 })
		if len(blocks) == 0 {
			continue
		}
		file.Notes = append(file.Notes, note.SetAside.
			Say("By its heading this is a warm-up or a load, so it is not counted (%s in the file).", unit.Plural(len(blocks), "block")).
			Advise("To have it counted, reword the heading.").At(measure.Origin{Source: file.Source, Line: blocks[0].Part.Prepares}))
		for _, b := range blocks {
			aside[b.Run] = b.Run != nil
			emptyAsPreparation(b)
		}
	}
	for _, file := range files {
		for _, b := range file.Blocks {
			if aside[b.PartOf] {
				emptyAsPreparation(b)
			}
		}
	}
}

func emptyAsPreparation(b *block.Block) {
	*b = block.Block{
		Kind: b.Kind, Format: b.Format, Number: b.Number, FirstLine: b.FirstLine, LastLine: b.LastLine,
		Content: "warm-up or loading, set aside", OtherRuns: true,
		Part: block.Part{Prepares: b.Part.Prepares, CountedElsewhere: true},
	}
}
