package page

import (
	"fmt"
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// shadeLimits are the ratios at which a finding's colour deepens, so that
// twice and half as much look equally strong.
func shadeLimits() []float64 { return []float64{1.1, 1.25, 2} }

// shade is 0 for a change that is no finding, and otherwise grows with its
// size: upwards if it is bad, downwards if it is good.
func shade(c *doc.PanelChange) int {
	depth := 1
	for _, limit := range shadeLimits() {
		if ratio := 1 + c.Pct/100; ratio >= limit || ratio <= 1/limit {
			depth++
		}
	}
	switch c.Tone {
	case doc.Bad:
		return depth
	case doc.Good:
		return -depth
	default:
		return 0
	}
}

func shadeClass(shade int) string {
	switch {
	case shade > 0:
		return fmt.Sprint("worse-", shade)
	case shade < 0:
		return fmt.Sprint("better-", -shade)
	}
	return "unshaded"
}

const suspectClass = "suspect"

// cellClass sets apart a suspect loss, which is no finding but may be what the answer tells of.
func cellClass(c *doc.PanelChange) string {
	if c.Suspect {
		return suspectClass
	}
	return shadeClass(shade(c))
}

func hasSuspect(p doc.Panel) bool {
	return slices.ContainsFunc(p.Curves, func(c doc.PanelCurve) bool { return c.Change != nil && c.Change.Suspect })
}

type swatch struct {
	Class, Text string
}

// mapScale is the legend, from the best to the worst.
func mapScale(g *doc.Grid) []swatch {
	scale := swatches(-1, g.HigherIsBetter)
	slices.Reverse(scale)
	scale = append(scale, swatch{shadeClass(0), "no finding"})
	if slices.ContainsFunc(g.Panels, hasSuspect) {
		scale = append(scale, swatch{suspectClass, "suspect"})
	}
	return append(scale, swatches(1, !g.HigherIsBetter)...)
}

func swatches(sign int, rising bool) []swatch {
	var list []swatch
	from := "0"
	for i, ratio := range shadeLimits() {
		if !rising {
			ratio = 1 / ratio
		}
		to := fmt.Sprintf("%+.0f", 100*(ratio-1))
		list = append(list, swatch{shadeClass(sign * (i + 1)), from + " to " + to + "%"})
		from = to
	}
	return append(list, swatch{shadeClass(sign * (len(list) + 1)), "past " + from + "%"})
}

// shortChange words a percentage for a narrow cell.
func shortChange(pct float64) string {
	switch {
	case math.IsNaN(pct) || math.IsInf(pct, 0):
		return "?"
	case pct >= 999.5:
		return fmt.Sprintf("%.0f×", 1+pct/100)
	case math.Abs(pct) < 0.05:
		return "0.0"
	case math.Abs(pct) < 9.95:
		return fmt.Sprintf("%+.1f", pct)
	case pct > -100 && pct < -99:
		// Only a fall to nothing reads as -100.
		return fmt.Sprintf("%+.1f", max(pct, -99.9))
	}
	return fmt.Sprintf("%+.0f", pct)
}
