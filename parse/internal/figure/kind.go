package figure

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

var (
	tpsUnit    = regexp.MustCompile(`(?i)^(tps|(tx|txn|xact|transaction)s?/s(ec)?)$`)
	rateUnit   = regexp.MustCompile(`(?i)^(qps|rps|iops|nopm|tpm|[a-z]+/s(ec)?)$`)
	countUnit  = regexp.MustCompile(`(?i)^(ops|cycles|instructions|blocks|pages|buffers)$`)
	sizeUnit   = regexp.MustCompile(`(?i)^(?:([kmgt])i?b|b|bytes)$`)
	higherName = regexp.MustCompile(`(?i)(^|[ _-])(tps|qps|rps|iops|ops|nopm|tpm|throughput|bandwidth)($|[ _-])`)
	lowerName  = regexp.MustCompile(`(?i)(^|[ _-])(lat|latency|times?|timings?|runtime|duration|elapsed|reads|writes|fsyncs|misses|cycles|instructions|memory|mem|rss|size|bytes)($|[ _-])`)
	notAWord   = regexp.MustCompile(`[^\pL\pN]+`)
)

// IsTime reports whether the word is a unit of time.
func IsTime(word string) bool {
	_, is := unit.ToMilliseconds(0, word)
	return is
}

// IsUnit reports whether the word is the unit of a measurement.
func IsUnit(word string) bool {
	return word != "" && (IsTime(word) || tpsUnit.MatchString(word) || rateUnit.MatchString(word) ||
		sizeUnit.MatchString(word) || countUnit.MatchString(word))
}

// Identifier turns a heading into the name of a metric or a label.
func Identifier(name string) string {
	return strings.Trim(notAWord.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// Kind is what a figure measures.
type Kind struct {
	Metric, Unit string
	Better       measure.Direction
	written      string
	bytes        float64
}

// KindOf tells the kind by the unit as written. The name serves where the
// unit is neither one of time nor tps. Either may be empty.
func KindOf(written, name string) Kind {
	k := Kind{Metric: cmp.Or(Identifier(name), Identifier(written), "value"), Unit: written, Better: measure.Neither, written: written}
	switch {
	case IsTime(written):
		k.Metric, k.Unit, k.Better = "time", unit.Milliseconds, measure.Lower
	case tpsUnit.MatchString(written):
		k.Metric, k.Unit, k.Better = "tps", unit.TPS, measure.Higher
	case rateUnit.MatchString(written) || higherName.MatchString(k.Metric):
		k.Better = measure.Higher
	case lowerName.MatchString(k.Metric):
		k.Better = measure.Lower
	}
	if size := sizeUnit.FindStringSubmatch(strings.ToLower(written)); size != nil {
		k.Metric, k.Unit, k.bytes = cmp.Or(Identifier(name), "size"), unit.Bytes, 1
		if size[1] != "" {
			k.bytes = float64(int64(1024) << (10 * strings.Index("kmgt", size[1])))
		}
	}
	return k
}

// Convert puts a figure that was written in the kind's unit into the base unit.
func (k Kind) Convert(f Printed) Printed {
	if k.bytes > 0 {
		return Printed{Value: f.Value * k.bytes, Step: f.Step * k.bytes}
	}
	if value, isTime := unit.ToMilliseconds(f.Value, k.written); isTime {
		step, _ := unit.ToMilliseconds(f.Step, k.written)
		return Printed{Value: unit.Round(value, 15), Step: unit.Round(step, 15)}
	}
	return f
}

// Sample makes a primary sample of a converted figure.
func (k Kind) Sample(f Printed, labels measure.Labels, origin measure.Origin) block.Sample {
	return block.Sample{
		Metric: k.Metric, Unit: k.Unit, Better: k.Better, Role: measure.Primary, Labels: labels,
		Sample: measure.Sample{Value: f.Value, Resolution: f.Step, Origin: origin},
	}
}

// Named is the kind that the user gave as NAME or NAME:UNIT.
func Named(value string) Kind {
	name, written, hasUnit := strings.Cut(value, ":")
	if last := name[strings.LastIndexByte(name, '_')+1:]; !hasUnit && IsUnit(last) {
		written = last
	}
	k := KindOf(written, name)
	k.Metric = cmp.Or(name, k.Metric)
	return k
}

// UnknownUnit is the note for figures of which nothing says what they measure.
func UnknownUnit() measure.Note {
	return measure.Note{
		Code: "unknown-unit", Severity: measure.Warning,
		Message: "Nothing here says in what unit these figures are, so a change may not be told as better or worse.",
		Advice:  "Say what they are, as in --value time:ms or --value tps.",
	}
}
