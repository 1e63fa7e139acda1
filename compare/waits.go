package compare

import (
	"github.com/pgverdict/pgverdict/compare/internal/explain"
	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// WaitProfile is where the sessions of one variant spent their time in one case, as the mean over its runs.
type WaitProfile struct {
	Variant string         `json:"variant"`
	Case    measure.Labels `json:"case"`
	Runs    int            `json:"runs"`
	Samples int            `json:"samples"`
	measure.Origin
	// Events are ordered by their sessions, the most first.
	Events []WaitShare `json:"events"`
}

// WaitShare is one wait event of a profile.
type WaitShare struct {
	Event string `json:"event"`
	// Sessions is the mean number that were in it, and Share their fraction of all that were at work.
	Sessions float64 `json:"sessions"`
	Share    float64 `json:"share"`
	// PerTransaction is the milliseconds that a transaction spent in it, where the throughput is known.
	PerTransaction *float64 `json:"time_per_txn"`
}

func publicWaits(p explain.WaitProfile) WaitProfile {
	events := group.Map(p.Events, func(e explain.WaitShare) WaitShare { return WaitShare(e) })
	return WaitProfile{Variant: p.Variant, Case: p.Case, Runs: p.Runs, Samples: p.Samples, Origin: p.Origin, Events: events}
}
