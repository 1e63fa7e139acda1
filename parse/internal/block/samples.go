package block

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// packFrom is the length from which a list is packed.
const packFrom = 32

// Samples is a list of samples, of which a long one takes a tenth of the room. The zero value is empty.
// It hands out copies, so change a sample with Set or Update.
type Samples struct {
	few  []Sample
	many *packed
}

// SamplesOf may keep the slice.
func SamplesOf(all ...Sample) (l Samples) {
	if len(all) < packFrom {
		return Samples{few: all}
	}
	l.Grow(len(all))
	l.Add(all...)
	return l
}

// Grow makes room for so many more.
func (l *Samples) Grow(more int) {
	switch {
	case l.many != nil:
		l.many.runs = slices.Grow(l.many.runs, more)
	case len(l.few)+more < packFrom:
		l.few = slices.Grow(l.few, more)
	default:
		l.many = &packed{runs: make([]packedRun, 0, len(l.few)+more), rests: &rests{}}
		for i := range l.few {
			l.many.add(&l.few[i])
		}
		l.few = nil
	}
}

// Add appends.
func (l *Samples) Add(more ...Sample) {
	if l.many == nil && len(l.few)+len(more) < packFrom {
		l.few = append(l.few, more...)
		return
	}
	if l.many == nil {
		l.Grow(len(more))
	}
	for i := range more {
		l.many.add(&more[i])
	}
}

// Len counts them.
func (l Samples) Len() int {
	if l.many != nil {
		return len(l.many.runs)
	}
	return len(l.few)
}

// At returns one.
func (l Samples) At(i int) (s Sample) {
	if l.many == nil {
		return l.few[i]
	}
	l.many.unpack(i, &s)
	return s
}

// ValueAt is quicker than At.
func (l Samples) ValueAt(i int) float64 {
	if l.many != nil {
		return l.many.runs[i].value
	}
	return l.few[i].Value
}

// Set replaces one.
func (l Samples) Set(i int, s Sample) {
	if l.many != nil {
		l.many.set(i, &s)
	} else {
		l.few[i] = s
	}
}

// Relabel is quicker than Set.
func (l Samples) Relabel(i int, labels measure.Labels) {
	if l.many != nil {
		l.many.runs[i].labels = labels
	} else {
		l.few[i].Labels = labels
	}
}

// Update lets change have each.
func (l Samples) Update(change func(*Sample)) {
	for i := range l.few {
		change(&l.few[i])
	}
	if l.many != nil {
		var s Sample
		for i := range l.many.runs {
			l.many.unpack(i, &s)
			change(&s)
			l.many.set(i, &s)
		}
	}
}

// All yields them in order.
func (l Samples) All(yield func(Sample) bool) {
	for i := range l.Len() {
		if !yield(l.At(i)) {
			return
		}
	}
}

// Any reports whether one has traits that pass the test.
func (l Samples) Any(test func(Traits) bool) bool {
	for i := range l.few {
		if test(l.few[i].Traits) {
			return true
		}
	}
	return l.many != nil && l.many.any(test)
}

// Labels returns the maps of labels, those of builds too, without most of those that recur.
func (l Samples) Labels() (all []measure.Labels) {
	for i := range l.few {
		if all = append(all, l.few[i].Labels); l.few[i].Build != nil {
			all = append(all, *l.few[i].Build)
		}
	}
	if l.many == nil {
		return all
	}
	seen, latest := map[uintptr]bool{}, (*measure.Labels)(nil)
	see := func(labels measure.Labels) {
		if place := label.Place(labels); !seen[place] {
			seen[place], all = true, append(all, labels)
		}
	}
	for _, run := range l.many.runs {
		see(run.labels)
		if build := l.many.rests.all[run.rest].run.Build; build != nil && build != latest {
			latest = build
			see(*build)
		}
	}
	return all
}

// Filter returns those that pass, unpacked.
func (l Samples) Filter(pass func(Sample) bool) (kept []Sample) {
	for s := range l.All {
		if pass(s) {
			kept = group.Append(kept, s)
		}
	}
	return kept
}

// First returns the first so many, or all if they are fewer, unpacked. They must not be changed.
func (l Samples) First(most int) []Sample {
	if most = min(most, l.Len()); l.many == nil {
		return l.few[:most:most]
	}
	all := make([]Sample, most)
	for i := range all {
		l.many.unpack(i, &all[i])
	}
	return all
}

// List is First for all of them.
func (l Samples) List() []Sample { return l.First(l.Len()) }

// Slice shares a part with the list, as a slice does. What is added to the part does not reach the list.
func (l Samples) Slice(from, to int) Samples {
	if l.many == nil {
		return Samples{few: l.few[from:to:to]}
	}
	return Samples{many: &packed{runs: l.many.runs[from:to:to], texts: l.many.texts.slice(from, to), whens: l.many.whens.slice(from, to), rests: l.many.rests}}
}

// Shrink lets go of what only the reading of a file needs, and with that of the file's text. Each Text may be lost.
func (l Samples) Shrink() {
	if l.many != nil {
		l.many.texts, l.many.rests.places = nil, nil
	}
}
