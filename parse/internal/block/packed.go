package block

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
)

// packed keeps of each sample only what tends to differ from one to the next, and the rest once.
type packed struct {
	runs         []packedRun
	texts, whens sparse
	rests        *rests
}

// sparse has a string for each sample up to the last that has one.
type sparse []string

func (s sparse) at(i int) string {
	if i < len(s) {
		return s[i]
	}
	return ""
}

func (s *sparse) set(i int, text string) {
	for text != "" && len(*s) <= i {
		*s = append(*s, "")
	}
	if i < len(*s) {
		(*s)[i] = text
	}
}

func (s sparse) slice(from, to int) sparse { return slices.Clip(s[min(from, len(s)):min(to, len(s))]) }

type packedRun struct {
	value      float64
	labels     measure.Labels
	line, rest int32
}

// rest is a sample without its value, labels, line, text and date.
type rest struct {
	Traits
	run measure.Sample
}

// rests has each different one. The parts of a list share it.
type rests struct {
	all    []rest
	places map[rest]int32
	// recent are the latest to be asked for, since a table's columns take turns. next is the oldest's place.
	recent [8]int32
	next   int
}

func (r *rests) place(s *Sample) int32 {
	wanted := rest{s.Traits, s.Sample}
	wanted.run.Value, wanted.run.Line, wanted.run.When = 0, 0, ""
	for back := 1; back <= min(len(r.recent), r.next); back++ {
		if at := r.recent[(r.next-back)%len(r.recent)]; r.all[at] == wanted {
			return at
		}
	}
	at, known := r.places[wanted]
	if !known {
		wanted.run.Commit = strings.Clone(s.Commit) // a copy lets go of the file's text
		at, r.all = int32(len(r.all)), group.Append(r.all, wanted)
		// Many recur, as commits do; but hardly those that come by the thousand.
		const fewest, most = len(r.recent), 10_000
		if r.places == nil && len(r.all) > fewest || len(r.places) == most {
			r.places = map[rest]int32{}
		}
		if r.places != nil && s.Tree == nil { // each plan rides on one sample alone
			r.places[wanted] = at
		}
	}
	r.recent[r.next%len(r.recent)] = at
	r.next++
	return at
}

func (p *packed) add(s *Sample) {
	p.runs = group.Append(p.runs, packedRun{})
	p.set(len(p.runs)-1, s)
}

func (p *packed) set(i int, s *Sample) {
	p.runs[i] = packedRun{s.Value, s.Labels, int32(s.Line), p.rests.place(s)}
	if s.When != "" && p.whens == nil {
		p.whens = make(sparse, 0, cap(p.runs))
	}
	p.texts.set(i, s.Text)
	p.whens.set(i, s.When)
}

func (p *packed) unpack(i int, s *Sample) {
	run := &p.runs[i]
	rest := &p.rests.all[run.rest]
	s.Traits, s.Sample, s.Labels, s.Text = rest.Traits, rest.run, run.labels, p.texts.at(i)
	s.Value, s.Line, s.When = run.value, int(run.line), p.whens.at(i)
}

func (p *packed) any(test func(Traits) bool) bool {
	for i, run := range p.runs {
		if (i == 0 || run.rest != p.runs[i-1].rest) && test(p.rests.all[run.rest].Traits) {
			return true
		}
	}
	return false
}
