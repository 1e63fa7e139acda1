package chart

import "github.com/pgverdict/pgverdict/report/internal/doc"

// The page's style sheet defines this many colours and shapes. The counts share
// no factor, so that forty variants look different from each other.
const (
	colours = 8
	shapes  = 5
)

// Look is a colour and a marker shape, as indexes into the page's lists of them.
type Look struct {
	Colour int `json:"colour"`
	Shape  int `json:"shape"`
	// Hue, if it is set, stands in for Colour.
	Hue doc.Hue `json:"hue,omitempty"`
}

// Palette hands out looks in the order in which it first sees names.
type Palette struct {
	order map[string]int
}

// NewPalette returns a palette that keeps its first looks for the variants.
func NewPalette(variants []string) Palette {
	p := Palette{order: make(map[string]int, len(variants))}
	for _, variant := range variants {
		p.Look(variant)
	}
	return p
}

// Look returns the look of a name, the same each time.
func (p Palette) Look(name string) Look {
	n, seen := p.order[name]
	if !seen {
		n = len(p.order)
		p.order[name] = n
	}
	return Look{Colour: n % colours, Shape: n % shapes}
}
