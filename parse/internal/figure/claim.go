package figure

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
)

// Printed is a printed number, with the step of its last digit.
type Printed struct{ Value, Step float64 }

// span is what the figure may have been before it was rounded or truncated.
func (f Printed) span() (low, high float64) {
	size := math.Abs(f.Value)
	return (size - f.Step/2) * (1 - 1e-9), (size + f.Step) * (1 + 1e-9)
}

// Fits reports whether the figure, sign aside, can stand for a value from low to high.
func (f Printed) Fits(low, high float64) bool {
	if low <= 0 && high >= 0 {
		low, high = 0, max(-low, high)
	}
	from, to := f.span()
	return from <= max(math.Abs(low), math.Abs(high)) && to >= min(math.Abs(low), math.Abs(high))
}

// ratios bounds a/b, where both may have been rounded.
func ratios(a, b Printed) (low, high float64) {
	return (a.Value - a.Step/2) / (b.Value + b.Step/2), (a.Value + a.Step/2) / max(b.Value-b.Step/2, 1e-300)
}

// FitsRatio reports whether the figure is a ratio of the two, either way up.
func (f Printed) FitsRatio(base, candidate Printed) bool {
	return f.Fits(ratios(base, candidate)) || f.Fits(ratios(candidate, base))
}

// FitsPercent reports whether the figure is a change from one to the other,
// or one as a percentage of the other. Authors use all four.
func (f Printed) FitsPercent(base, candidate Printed) bool {
	for _, pair := range [][2]Printed{{candidate, base}, {base, candidate}} {
		if low, high := ratios(pair[0], pair[1]); f.Fits(100*low, 100*high) || f.Fits(100*low-100, 100*high-100) {
			return true
		}
	}
	return false
}

// Disagrees reports a figure, as the author wrote it, that should have been another.
func Disagrees(what, written, computed string) note.Draft {
	return note.StatedFigure.Say("The text gives %s as %s, but its own numbers give %s.", what, written, computed)
}

// RatioNote is Disagrees for a ratio, worked out the way up that the author meant.
func RatioNote(f Printed, base, candidate float64) note.Draft {
	ratio := max(base/candidate, candidate/base)
	if f.Value < 1 {
		ratio = 1 / ratio
	}
	return Disagrees("the ratio", unit.Short(f.Value, 6)+"x", unit.Short(ratio, 3)+"x")
}

// PercentNote is Disagrees for a percentage.
func PercentNote(f Printed, base, candidate float64) note.Draft {
	return Disagrees("a percentage", unit.Short(f.Value, 6)+"%", "a change of "+unit.Change(100*(candidate/base-1)))
}

// Check holds a stated ratio ("x") or percentage ("%") against pairs of a
// baseline's figure and a candidate's. It returns a note, worked out from the
// first pair, if none fits.
func Check(stated Printed, suffix string, pairs [][2]Printed) (note.Draft, bool) {
	fits, draft := stated.FitsRatio, RatioNote
	if suffix == "%" {
		fits, draft = stated.FitsPercent, PercentNote
	}
	base, candidate := pairs[0][0].Value, pairs[0][1].Value
	return draft(stated, base, candidate), base > 0 && candidate > 0 && !slices.ContainsFunc(pairs, func(p [2]Printed) bool { return fits(p[0], p[1]) })
}
