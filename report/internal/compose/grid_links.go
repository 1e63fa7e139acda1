package compose

import (
	"cmp"
	"slices"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// gridLinks knows the factors of each grid on the page.
type gridLinks []*plotter

func (c *composer) gridLinks() gridLinks {
	var links gridLinks
	drawn, _ := c.sweptMetrics()
	for n, same := range drawn {
		links = append(links, newPlotter(c, n, same, nil))
	}
	return links
}

// to is the fragment of a comparison's chart, or empty if it has none.
func (links gridLinks) to(x *compare.Comparison) string {
	for _, p := range links {
		labels, drawn := p.labelsOf(x)
		if !drawn {
			continue
		}
		values := map[string]string{}
		for _, factor := range p.Factors {
			values[factor.Name] = cmp.Or(labels[factor.Name], noValue)
		}
		return doc.PanelLink(p.ID, values)
	}
	return ""
}

// labelsOf returns the labels of a comparison's candidate, and whether this grid draws it.
func (p *plotter) labelsOf(x *compare.Comparison) (labels measure.Labels, drawn bool) {
	_, drawn = slices.BinarySearch(p.series, x.CandidateSeries[0])
	return p.Series[x.CandidateSeries[0]].Labels, drawn
}

// answerLink leads to the chart of the answer's case, or else to the first grid, if there is one.
func (c *composer) answerLink() string {
	links := c.links()
	switch {
	case len(links) == 0:
		return ""
	case c.Answer.Comparison == nil:
		return links[0].ID
	}
	return cmp.Or(links.to(c.Comparisons[*c.Answer.Comparison]), links[0].ID)
}
