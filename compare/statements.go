package compare

import (
	"sync"

	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/compare/internal/judge"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// Ranking is what pg_stat_statements counted for one variant in one case. Against a
// baseline, the statement that added the most time is first; otherwise the one that took the most.
type Ranking struct {
	// Base is empty where nothing is compared.
	Base    string         `json:"base,omitempty"`
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	// PerTransaction says that calls and times are divided by the transactions. Otherwise they are those of the mean run.
	PerTransaction bool `json:"per_transaction"`
	// SinceReset says that a run counts from a reset, not from a snapshot.
	SinceReset bool `json:"since_reset"`
	// BaseTime and Time are the milliseconds of all top-level statements; 0 if the dumps have no times.
	BaseTime *float64 `json:"base_time"`
	Time     float64  `json:"time"`
	// SetAside counts the statements that only take measurements or change settings, and are not listed.
	SetAside   int         `json:"set_aside"`
	Statements []Statement `json:"statements"`
}

// Statement is the entries of pg_stat_statements that have one text, and ran.
type Statement struct {
	// Labels has the text as "query", or else the keys that were dumped; and toplevel=f for a nested statement.
	Labels measure.Labels `json:"labels"`
	measure.Origin
	// Presence is set if it ran on one side only.
	Presence Presence `json:"presence,omitempty"`
	// Base and Figures are keyed as docs/views.md lists. Each is empty for a side on which it did not run.
	Base    map[string]float64 `json:"base"`
	Figures map[string]float64 `json:"figures"`
	// AddedTime is in milliseconds, and negative for time saved. It is nil without a baseline, or if a side that ran it has no time for it.
	AddedTime *float64 `json:"added_time"`
	// Comparison indexes the result's comparison of its mean_exec_time, if there is one.
	Comparison *int `json:"comparison"`
}

// Presence says on which side alone a statement ran.
type Presence string

// New statements ran only in the candidate, and those that are Gone only in the baseline.
const (
	New  Presence = "new"
	Gone Presence = "gone"
)

// The keys of a statement's time, of planning and execution, and of its share in that of all, among its figures.
const (
	StatementTime      = explain.Time
	StatementTimeShare = explain.TimeShare
)

// publicRankings gives those against the baseline, or else each variant's own.
func publicRankings(own []explain.Ranking, found findings) []Ranking {
	if len(found.work.Rankings) > 0 {
		own = found.work.Rankings
	}
	placeOf := placesIn(found.comparisons)
	return group.Map(own, func(r explain.Ranking) Ranking {
		statements := group.Map(r.Statements, func(s explain.Statement) Statement {
			public := Statement{Labels: s.Labels, Origin: s.Origin, Base: s.Base, Figures: s.Figures, AddedTime: s.AddedTime}
			switch {
			case s.Mean != nil:
				public.Comparison = new(placeOf(s.Mean))
			case s.Figures == nil:
				public.Presence = Gone
			case s.Base == nil && r.BaseTime != nil:
				public.Presence = New
			}
			return public
		})
		return Ranking{Base: r.Base, Variant: r.Variant, Case: r.Case, PerTransaction: r.PerTransaction, SinceReset: r.SinceReset,
			BaseTime: r.BaseTime, Time: r.Time, SetAside: r.SetAside, Statements: statements}
	})
}

// placesIn gives the index of a comparison. Most results never ask for one.
func placesIn(all []*judge.Comparison) func(*judge.Comparison) int {
	places := sync.OnceValue(func() map[*judge.Comparison]int {
		places := make(map[*judge.Comparison]int, len(all))
		for i, c := range all {
			places[c] = i
		}
		return places
	})
	return func(c *judge.Comparison) int { return places()[c] }
}
