package stored

import (
	"cmp"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// move is what a raw file's path gave when the result was stored, and what it gives now.
type move struct{ was, now measure.Labels }

// relabel replaces the labels that came from paths by those of the result's new place.
//
//	stored alone      q1.txt  {}
//	as the side old   q1.txt  {variant: old, case: q1}, since the other side has q1.txt and q2.txt
func relabel(file *block.File, labelling []string) {
	s, moves := file.Stored, planMoves(file)
	promoteHeadings(s, moves, labelling)
	moved := func(labels measure.Labels, source string) measure.Labels {
		m, known := moves[source]
		if !known {
			m.now = file.Labels
		}
		if file.Labels[label.Variant] != "" && len(s.Variants) > 0 {
			labels = label.Without(labels, label.Variant)
		}
		return label.Nest([]measure.Labels{label.Unnest(labels, m.was)}, m.now)
	}
	s.Series = splitBySource(s.Series)
	sets.Visit(&s.Set, func(item sets.Item) {
		if item.Origin == nil {
			item.Origin = &item.Samples[0].Origin
		}
		*item.Labels = moved(*item.Labels, item.Origin.Source)
	})
	for i := range s.Files {
		record := &s.Files[i]
		for j, b := range record.Blocks {
			record.Blocks[j].Labels = moved(b.Labels, record.Source)
		}
		record.Labels, record.Stored, record.Point = moves[record.Source].now, file.Source, cmp.Or(record.Point, file.Point)
	}
}

// planMoves returns the move of each raw file, by its Source. It also gives the
// records the names that they have among their new neighbours.
func planMoves(file *block.File) map[string]move {
	placed := map[string]block.Source{}
	for _, source := range file.Stored.Sources {
		placed[source.Source] = source
	}
	moves := map[string]move{}
	for i, record := range file.Stored.Files {
		now := label.Merge(label.Only(record.Labels, label.Case), file.Labels)
		if source := placed[record.Source]; source.Labels != nil { // names were searched for cases
			now, file.Stored.Files[i].Name = source.Labels, source.Name
		}
		moves[record.Source] = move{record.Labels, label.Merge(label.Without(record.Labels, label.Case, label.FileName), now)}
	}
	return moves
}

// promoteHeadings makes labels of the headings that are labels on another side.
// A lone "clients=8" told no cases apart, and so was stored as a setting; beside
// a side with clients=8 and clients=16, it must be a label to find its partner.
func promoteHeadings(s *block.Stored, moves map[string]move, labelling []string) {
	isResult := map[string]bool{}
	for _, record := range s.Files {
		isResult[record.Source] = kindOf(record) == block.Results
	}
	for _, settings := range savedSettings(s) {
		for name, value := range label.Only(settings.Values, labelling...) {
			if now := moves[settings.Source].now; isResult[settings.Source] && now[name] == "" {
				now[name] = value
				delete(settings.Values, name)
			}
		}
	}
}

// splitBySource cuts each series where its runs pass to another file, which may get other labels.
func splitBySource(all []measure.Series) []measure.Series {
	var cut []measure.Series
	for _, series := range all {
		for i, run := range series.Runs {
			if i == 0 || run.Source != series.Runs[i-1].Source {
				cut = append(cut, series)
				cut[len(cut)-1].Runs = nil
			}
			cut[len(cut)-1].Runs = append(cut[len(cut)-1].Runs, run)
		}
	}
	return cut
}
