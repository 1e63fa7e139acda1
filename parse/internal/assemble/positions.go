package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

const echoAdvice = "Run psql with -e so that each statement is echoed."

// script is the unechoed statements of one file, for one metric, in order.
type script struct {
	variant string
	file    *File
	samples []*block.Sample
}

// numberStatements tells unechoed statements apart by their position, where
// their results do not: in each round of a script that repeats itself, or
// across run files of which most hold the same number of timings.
func (a *assembly) numberStatements() {
	byCase := map[string][]script{}
	for _, file := range slices.Concat(a.files, a.parts) {
		own := map[[2]string][]*block.Sample{}
		for _, block := range file.Blocks {
			for i := range block.Samples {
				if sample := &block.Samples[i]; sample.Unechoed && counts(*sample) {
					labels := a.labelsAt(file, sample.Line, block.Labels)
					key := [2]string{labels[label.Variant], sample.Metric + label.Key(label.Without(label.Without(labels, label.Variant), a.variantLabels...))}
					own[key] = append(own[key], sample)
				}
			}
		}
		for _, key := range slices.SortedFunc(maps.Keys(own), func(x, y [2]string) int { return slices.Compare(x[:], y[:]) }) {
			byCase[key[1]] = append(byCase[key[1]], script{key[0], file, own[key]})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byCase)) {
		scripts := byCase[key]
		round := roundOf(scripts)
		for _, s := range scripts {
			if len(round) > 0 && len(s.samples)%len(round) != 0 {
				s.file.Notes = append(s.file.Notes, measure.Note{
					Code: "truncated", Severity: measure.Warning, Origin: s.samples[len(s.samples)-1].Origin,
					Message: fmt.Sprintf("This file has %s, fewer than the other runs. They are taken for the first statements of the script.", unit.Plural(len(s.samples), "timing")),
					Advice:  echoAdvice,
				})
			}
			for i, sample := range s.samples {
				if len(round) > 0 {
					sample.Labels = label.Merge(sample.Labels, measure.Labels{label.Benchmark: round[i%len(round)]})
				}
			}
		}
	}
}

// roundOf names the statements of one round, or returns nil if positions tell nothing.
func roundOf(scripts []script) []string {
	longest := slices.MaxFunc(scripts, func(x, y script) int { return len(x.samples) - len(y.samples) })
	if whole := group.Filter(scripts, func(s script) bool { return len(s.samples) == len(longest.samples) }); 2*len(whole) <= len(scripts) {
		return nil
	}
	headers := make([]string, len(longest.samples))
	variants := map[string]bool{}
	for _, s := range scripts {
		variants[s.variant] = true
		for i, sample := range s.samples {
			header := sample.Labels[label.Benchmark]
			if header != "" && headers[i] != "" && header != headers[i] {
				return nil
			}
			headers[i] = max(headers[i], header) // a failed statement has none
		}
	}
	period := shortestPeriod(headers)
	if period == 1 || period == len(headers) {
		if len(variants) == len(scripts) {
			return nil // one file a side: as likely repeats as different statements
		}
		period = len(headers)
	}
	uses := map[string]int{}
	for _, header := range headers[:period] {
		uses[header]++
	}
	if period == 1 {
		return nil
	}
	round := slices.Clone(headers[:period])
	for i, header := range round {
		if header == "" || uses[header] > 1 {
			round[i] = strings.TrimSuffix(fmt.Sprintf("statement %d: %s", i+1, header), ": ")
		}
	}
	return round
}

func shortestPeriod(headers []string) int {
	for period := 1; period < len(headers); period++ {
		if len(headers)%period == 0 && slices.Equal(headers[period:], headers[:len(headers)-period]) {
			return period
		}
	}
	return len(headers)
}

// noteMixedStatements warns of a series of unechoed timings that spans more than 10x.
func (a *assembly) noteMixedStatements(series measure.Series) {
	kept := slices.DeleteFunc(slices.Clone(series.Runs), func(s measure.Sample) bool { return s.Excluded != "" || s.Value <= 0 })
	if len(kept) < 2 || series.Role != measure.Primary {
		return
	}
	slices.SortStableFunc(kept, func(x, y measure.Sample) int { return cmp.Compare(x.Value, y.Value) })
	low, high := kept[0], kept[len(kept)-1]
	if high.Value <= 10*low.Value {
		return
	}
	a.set.Notes = append(a.set.Notes, measure.Note{
		Code: "mixed-statements", Severity: measure.Warning, Origin: high.Origin, Metric: series.Metric, Labels: series.Labels,
		Message: fmt.Sprintf("%s that cannot be told apart range from %s to %s. If they are of different statements, "+
			"figures that pool them mean nothing.", unit.Plural(len(kept), "timing"), unit.Duration(low.Value), unit.Duration(high.Value)),
		Advice: "Run psql with -e so that each statement is echoed, or keep one statement a file.",
	})
}
