package chart

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// digits is more than a chart can show, and keeps a large sweep's page small.
const digits = 5

type gridPanel struct {
	At     []int       `json:"at,omitempty"`
	Curves []gridCurve `json:"curves,omitempty"`
}

// gridCurve has its steps in columns. The maps are keyed by a step's index.
type gridCurve struct {
	// Variant and X index the spec's Variants and Positions.
	Variant int               `json:"variant"`
	X       int               `json:"x"`
	Y       []*float64        `json:"y"`
	Pct     map[int]float64   `json:"pct,omitempty"`
	Runs    map[int][]float64 `json:"runs,omitempty"`
	Missing map[int]int       `json:"missing,omitempty"`
	Change  *gridChange       `json:"change,omitempty"`
}

type gridChange struct {
	Tone   doc.Tone `json:"tone,omitempty"`
	Text   string   `json:"text"`
	Detail string   `json:"detail,omitempty"`
}

// packer adds panels to a spec, listing what they share only once.
type packer struct {
	spec                GridSpec
	palette             Palette
	base                string
	variants, positions map[string]int
}

func (p *packer) add(panel doc.Panel) {
	packed := gridPanel{At: panel.At}
	for _, curve := range panel.Curves {
		packed.Curves = append(packed.Curves, p.curve(curve))
	}
	p.spec.Panels = append(p.spec.Panels, packed)
}

func (p *packer) curve(c doc.PanelCurve) gridCurve {
	packed := gridCurve{
		Variant: p.variant(c.Variant), Y: make([]*float64, 0, len(c.Steps)),
		Pct: map[int]float64{}, Runs: map[int][]float64{}, Missing: map[int]int{},
	}
	if c.Change != nil {
		packed.Change = &gridChange{c.Change.Tone, c.Change.Text, c.Change.Detail}
	}
	xs := make([]float64, 0, len(c.Steps))
	for _, step := range c.Steps {
		if p.finite(&step.X) {
			xs = append(xs, step.X)
			p.addStep(&packed, step)
		}
	}
	packed.X = p.position(xs)
	return packed
}

func (p *packer) addStep(c *gridCurve, step doc.Step) {
	i := len(c.Y)
	c.Y = append(c.Y, nil)
	if p.finite(step.Y) {
		c.Y[i] = new(round(*step.Y))
	}
	if p.finite(step.ChangePct) {
		c.Pct[i] = round(*step.ChangePct)
	}
	for _, run := range step.Runs {
		if p.finite(&run) {
			c.Runs[i] = append(c.Runs[i], round(run))
		}
	}
	if step.Missing > 0 {
		c.Missing[i] = step.Missing
	}
}

// finite reports whether v is a number, and counts it if it is there but none.
func (p *packer) finite(v *float64) bool {
	if v != nil && (math.IsNaN(*v) || math.IsInf(*v, 0)) {
		p.spec.Omitted++
		return false
	}
	return v != nil
}

func (p *packer) variant(name string) int {
	i, seen := p.variants[name]
	if !seen {
		i = len(p.spec.Variants)
		p.variants[name] = i
		p.spec.Variants = append(p.spec.Variants, gridVariant{p.palette.Look(name), name, name != "" && name == p.base})
	}
	return i
}

// position lists xs unrounded, so that close steps stay apart.
func (p *packer) position(xs []float64) int {
	var key []byte
	for _, x := range xs {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x))
	}
	i, seen := p.positions[string(key)]
	if !seen {
		i = len(p.spec.Positions)
		p.positions[string(key)] = i
		p.spec.Positions = append(p.spec.Positions, xs)
	}
	return i
}

// round keeps every digit before the point, where a zero would pass for a measured one.
func round(v float64) float64 {
	if math.Abs(v) >= math.Pow10(digits-1) {
		return math.Round(v)
	}
	short, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	if err != nil {
		return v
	}
	return short
}
