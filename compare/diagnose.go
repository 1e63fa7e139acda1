package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/stat"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// farApart is a ratio of two runs that noise alone hardly gives.
const farApart = 4

const tellApart = "If they are different cases, tell them apart: with psql -e, a key=value line above each, or --pattern."

// diagnoseRuns looks in each primary series for signs that its runs are not
// simply repeats. A note never changes a verdict.
func (a *analysis) diagnoseRuns() {
	for _, d := range a.Descriptions {
		series := a.Series[d.Series]
		kept := counted(series)
		if series.Role != measure.Primary || isShare(series.Metric) || !kept.positive() || len(kept) < 2 {
			continue
		}
		name := subject(series.Metric, label.Merge(d.Case, label.Only(series.Labels, label.Variant)))
		for _, note := range a.diagnose(name, series, kept) {
			note.Severity, note.Metric, note.Labels = measure.Warning, series.Metric, series.Labels
			a.note(note)
		}
	}
	a.noteUnsteadySettings()
}

func (a *analysis) diagnose(name string, series measure.Series, kept runs) []measure.Note {
	var notes []measure.Note
	logs := stat.Logs(kept.values())
	show := func(value float64) string { return unit.Format(value, series.Unit, 4) }
	if len(kept) < 4 { // too few for groups, outliers or a drift
		if least, most := slices.Min(kept.values()), slices.Max(kept.values()); most >= farApart*least && !series.Derived {
			return []measure.Note{{
				Code: "mixed-runs", Origin: kept[0].Origin, Advice: tellApart,
				Message: fmt.Sprintf("The %d runs of %s range from %s to %s. They may be of different things, or one may be cold.", len(kept), name, show(least), show(most)),
			}}
		}
		return nil
	}
	if edge, split := stat.Split(logs, a.margin); split {
		low, high := group.Filter(kept.values(), func(v float64) bool { return math.Log(v) < edge }), group.Filter(kept.values(), func(v float64) bool { return math.Log(v) > edge })
		return []measure.Note{{
			Code: "mixed-runs", Origin: kept[0].Origin,
			Message: fmt.Sprintf("The runs of %s fall into groups: %d near %s and %d near %s. They may be of different things, or the plan may flip.",
				name, len(low), show(stat.Median(low)), len(high), show(stat.Median(high))),
			Advice: tellApart,
		}}
	}
	if gap := stat.FirstRunGap(logs, a.margin); gap > 0 && series.Better == measure.Lower || gap < 0 && series.Better == measure.Higher {
		notes = append(notes, measure.Note{
			Code: "slow-first-run", Origin: kept[0].Origin,
			Message: fmt.Sprintf("The first run of %s gave %s, against a median of %s for the rest. Caches were probably cold.",
				name, show(kept[0].Value), show(stat.Median(kept[1:].values()))),
			Advice: "Warm up before the first run, or make every run a cold one.",
		})
	}
	if outliers := stat.Outliers(logs, a.margin); len(outliers) > 0 {
		var values []string
		for _, i := range outliers {
			values = append(values, show(kept[i].Value))
		}
		notes = append(notes, measure.Note{
			Code: "outlier", Origin: kept[outliers[0]].Origin,
			Message: fmt.Sprintf("%s of %s %s far from the median of %s: %s.", unit.Plural(len(outliers), "run"), name,
				agree(len(outliers), "lies", "lie"), show(stat.Median(kept.values())), listed(values, 5)),
			Advice: "Look for a checkpoint, autovacuum or another process at that time. Keep such runs in: picking runs by hand makes intervals too narrow.",
		})
	}
	if span := stat.Drift(logs, a.margin); span != 0 {
		way := "rises"
		if span < 0 {
			way = "falls"
		}
		notes = append(notes, measure.Note{
			Code: "drift", Origin: kept[0].Origin,
			Message: fmt.Sprintf("%s %s by %s over its %d runs. If one variant ran after the other, such a drift passes for a difference.",
				name, way, percent(100*math.Expm1(span)), len(kept)),
			Advice: "Interleave the variants (A B B A ...), and look for bloat, warming caches or heat.",
		})
	}
	return notes
}

func agree(count int, singular, plural string) string {
	if count == 1 {
		return singular
	}
	return plural
}

// noteEvidence says where the comparisons rest on less than they seem to.
func (a *analysis) noteEvidence() {
	var single, assumed, pairs []*Comparison
	for i := range a.Comparisons {
		switch c := &a.Comparisons[i]; {
		case !c.Primary || c.Method == Shares:
		case c.Method == AssumedNoise:
			assumed = append(assumed, c)
		case c.Method == NoRatio:
			a.noteOn(c, measure.Note{Code: "no-ratio", Severity: measure.Warning,
				Message: fmt.Sprintf("%s gets no verdict: %s.", subject(c.Metric, c.Case), c.Remark)})
		case min(c.NBase, c.NCandidate) == 1:
			single = append(single, c)
		case min(c.NBase, c.NCandidate) == 2:
			pairs = append(pairs, c)
		case c.Method == Trimmed:
			a.noteTrimmed(c)
		}
	}
	a.noteAll(single, measure.Note{Code: "single-run", Severity: measure.Warning,
		Message: "one run on a side, which cannot show how much runs vary. A longer run does not help: a whole run can be off.",
		Advice: "Make at least 3 runs a side, interleaved, or state the usual variation with --noise. If files that are repeats " +
			"were kept apart, give their folders, or say how they are named with --pattern."})
	a.noteAll(assumed, measure.Note{Code: "single-run", Severity: measure.Info,
		Message: "one run on a side, so the interval assumes the variation between runs that was declared. " +
			"If runs vary twice as much, a third of unchanged results look changed."})
	a.noteAll(pairs, measure.Note{Code: "two-runs", Severity: measure.Warning,
		Message: "only two runs on a side, which say little about how much runs vary.", Advice: "Make at least 3 runs a side, better 5."})
	for _, u := range a.Unmatched {
		series := a.Series[u.Series]
		a.note(measure.Note{
			Code: "unmatched", Severity: measure.Warning, Origin: series.Runs[0].Origin, Metric: u.Metric, Labels: series.Labels,
			Message: fmt.Sprintf("%s is in %s but not in %s, so it is not compared.", subject(u.Metric, u.Case), u.Variant, u.MissingFrom),
			Advice:  "pgverdict inspect shows the labels that each file was given; --merge LABEL drops one that should not tell cases apart.",
		})
	}
}

func (a *analysis) noteOn(c *Comparison, note measure.Note) {
	series := a.Series[c.CandidateSeries[0]]
	note.Origin, note.Metric, note.Labels = series.Runs[0].Origin, c.Metric, series.Labels
	a.note(note)
}

// noteAll raises one note for many comparisons; its message continues "N comparisons have".
func (a *analysis) noteAll(comparisons []*Comparison, note measure.Note) {
	switch len(comparisons) {
	case 0:
	case 1:
		note.Message = subject(comparisons[0].Metric, comparisons[0].Case) + " has " + note.Message
		a.noteOn(comparisons[0], note)
	default:
		note.Message = unit.Plural(len(comparisons), "comparison") + " have " + note.Message
		a.note(note)
	}
}

func (a *analysis) noteTrimmed(c *Comparison) {
	trimmed := map[measure.Origin]bool{}
	for _, origin := range c.TrimmedRuns {
		trimmed[origin] = true
	}
	var sides []string
	for _, index := range []int{c.BaseSeries[0], c.CandidateSeries[0]} {
		var values []string
		for _, sample := range counted(a.Series[index]) {
			if trimmed[sample.Origin] {
				values = append(values, unit.Format(sample.Value, c.Unit, 4))
			}
		}
		if len(values) > 0 {
			sides = append(sides, fmt.Sprintf("%s of %s", listed(values, 8), a.Series[index].Labels[label.Variant]))
		}
	}
	a.noteOn(c, measure.Note{Code: "trimmed", Severity: measure.Info,
		Message: fmt.Sprintf("A few runs of %s lie so far out that the test set aside the highest and lowest fifth: %s.",
			subject(c.Metric, c.Case), strings.Join(sides, "; ")),
		Advice: "If slow runs occur on one side only, they may be the effect that you are looking for."})
}
