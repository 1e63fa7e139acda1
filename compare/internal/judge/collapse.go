package judge

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

func zerosIn(runs sets.Runs) int {
	return len(group.Filter(runs, func(run measure.Sample) bool { return run.Value == 0 }))
}

// collapses counts the candidate's runs that achieved nothing, if that is a larger share than the baseline's, most of which worked.
func collapses(better measure.Direction, base, candidate sets.Runs) int {
	if better != measure.Higher || len(base) == 0 || slices.Min(base.Values()) < 0 {
		return 0
	}
	if before, after := zerosIn(base), zerosIn(candidate); 2*before < len(base) && after*len(base) > before*len(candidate) {
		return after
	}
	return 0
}

// byCollapse judges a throughput that fell to zero. A few such runs may be the machine's fault, so they
// are a regression only if the others are one too.
func (t Terms) byCollapse(j Judgement, s sides, zeros int) Judgement {
	const sure = 0.001 // it takes no part in the correction
	j.Reason, j.Zeros = Collapsed, zeros
	if 2*zeros > len(s.candidate.at) {
		j.Verdict = Regressed
		return j
	}
	working := func(p picked) picked {
		return picked{p.all, group.Filter(p.at, func(i int) bool { return p.all[i].Value > 0 })}
	}
	if rest := (sides{base: working(s.base), candidate: working(s.candidate)}); !s.nights && min(len(rest.base.at), len(rest.candidate.at)) > 1 {
		if others := t.bySpread(rest); others.Verdict == Regressed && *others.P < sure {
			j.Verdict, j.RestPct = Regressed, others.ChangePct
		}
	}
	return j
}
