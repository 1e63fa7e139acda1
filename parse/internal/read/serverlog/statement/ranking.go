package statement

import (
	"cmp"
	"maps"
	"slices"
)

// Ranking finds the statements that took the most time in one window, on a first pass over the log.
//
// It is the Space-Saving algorithm (Metwally, Agrawal and El Abbadi, 2005), dropping half of its entries at a
// time. Its totals only choose the statements; their figures come from the second pass, and so are exact.
type Ranking struct {
	room  int
	ranks map[string]*rank
	// floor is the most time that a statement can have had before it was dropped.
	floor int64
}

type rank struct {
	text string
	// total is in microseconds.
	total int64
	plans int
}

// NewRanking holds at most twice so many statements.
func NewRanking(room int) *Ranking { return &Ranking{room: room, ranks: map[string]*rank{}} }

// Add counts one execution.
func (r *Ranking) Add(e *Execution) {
	own := r.ranks[e.Statement.Text]
	if own == nil {
		if len(r.ranks) >= 2*r.room {
			dropped := r.sorted()[r.room:]
			r.floor = dropped[0].total
			for _, one := range dropped {
				delete(r.ranks, one.text)
			}
		}
		own = &rank{text: e.Statement.Text, total: r.floor}
		r.ranks[own.text] = own
	}
	own.total += e.Duration
	if e.Source == Explained {
		own.plans++
	}
}

// Len counts the statements that it holds.
func (r *Ranking) Len() int { return len(r.ranks) }

func (r *Ranking) sorted() []*rank {
	return slices.SortedFunc(maps.Values(r.ranks), func(a, b *rank) int {
		if a.total != b.total {
			return cmp.Compare(b.total, a.total)
		}
		return cmp.Compare(a.text, b.text)
	})
}
