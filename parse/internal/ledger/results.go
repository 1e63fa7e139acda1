package ledger

import (
	"math"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// results are what was read in a file, for times under true and for all else under false.
type results struct {
	// known are the samples, and the means, medians and totals of their series and blocks.
	known map[bool][]figure.Printed
	// primary are the runs that the answer rests on, by their unit.
	primary map[string][]figure.Printed
}

func resultsOf(blocks []*block.Block) results {
	const most = 5000
	r := results{known: map[bool][]figure.Printed{}, primary: map[string][]figure.Printed{}}
	printed := func(s block.Sample) figure.Printed { return figure.Printed{Value: s.Value, Step: s.Resolution} }
	sumUp := func(samples []block.Sample) {
		for _, same := range group.By(samples, func(s block.Sample) string { return s.Metric + label.Key(s.Labels) }) {
			if len(same) == 1 {
				continue
			}
			isTime := same[0].Unit == unit.Milliseconds
			for _, statistic := range []lex.Statistic{lex.Mean, lex.Median, lex.Total} {
				r.known[isTime] = append(r.known[isTime], figure.Summarise(statistic, group.Map(same, printed))[0])
			}
		}
	}
	var all []block.Sample
	for _, b := range blocks {
		samples := b.Samples.First(most - len(all))
		all = append(all, samples...)
		sumUp(samples)
	}
	sumUp(all)
	for _, s := range all {
		isTime := s.Unit == unit.Milliseconds
		if r.known[isTime] = append(r.known[isTime], printed(s)); s.Role == measure.Primary {
			r.primary[s.Unit] = append(r.primary[s.Unit], printed(s))
		}
	}
	return r
}

var (
	hedge = regexp.MustCompile(`(?i)([~≈<>]|\b(about|around|approx\w*\.?|roughly|almost|nearly|over|under)) ?$`)
	// difference matches the words and signs of a figure that is one.
	difference = regexp.MustCompile(`(?i)[(\s|][-+]\d|Δ|\b(saved?|saves|savings?|less|more|faster|slower|diff\w*|delta|overhead|gain|reduc\w+|improve\w*|by)\b`)
)

// valuesOf lists what a figure may be in the model's units, for times under true. One without a unit may be in ms or in seconds.
func valuesOf(f figure.Found) map[bool][]figure.Printed {
	words := []string{"", unit.Milliseconds, "s"}
	if word := f.Measured(); word != "" {
		words = []string{word}
	}
	values := map[bool][]figure.Printed{}
	for _, word := range words {
		values[unit.IsTime(word)] = append(values[unit.IsTime(word)], group.Map(f.Readings(), figure.KindOfUnit(word).Convert)...)
	}
	return values
}

// explain reports whether a figure only restates a run, sums some up, or is the difference of two.
func (r results) explain(l line, f figure.Found) bool {
	const mostPaired, roughly = 24, 0.1 // among more, some difference fits any figure
	const coarsest = 0.02
	for isTime, values := range valuesOf(f) {
		known := slices.Clip(r.known[isTime])
		if len(known) <= mostPaired && difference.MatchString(l.text) {
			for _, x := range known {
				for _, y := range r.known[isTime] {
					known = append(known, figure.Printed{Value: x.Value - y.Value, Step: x.Step + y.Step})
				}
			}
		}
		for _, value := range values {
			if hedge.MatchString(l.text[:f.From]) && len(strings.Trim(digitsOf(f.Number), "0")) <= 3 {
				value.Step = max(value.Step, 2*roughly*value.Value)
			}
			if slices.ContainsFunc(known, func(k figure.Printed) bool {
				slack := min(k.Step/2, coarsest*math.Abs(k.Value)) // "0 s" does not explain 5 ms
				return value.Fits(k.Value-slack, k.Value+slack)
			}) {
				return true
			}
		}
	}
	return false
}

// restate is explain for a figure inside a block, where nothing but its digits can excuse it.
func (r results) restate(f figure.Found) bool {
	return r.explain(line{text: strings.Repeat(" ", f.To)}, f)
}

// inUnitOf lists the results that measure what a time or a throughput does.
func (r results) inUnitOf(f figure.Found) []figure.Printed {
	return r.primary[unit.Parse(f.Measured()).Base]
}

// resemble reports whether a time or a throughput is near one that was read.
func (r results) resemble(f figure.Found) bool {
	return figure.AreNear(valuesOf(f)[unit.IsTime(f.Measured())], r.inUnitOf(f))
}
