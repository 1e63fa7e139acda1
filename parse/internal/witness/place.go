package witness

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/clock"
	"github.com/pgverdict/pgverdict/parse/internal/pace"
)

// place shares a chain out among the runs of its time. Where that cannot be told, it takes what holds for the file as a whole.
func (j *joining) place(c *chain) error {
	times, clocked := c.times(), group.Filter(c.near, (*Run).HasClock)
	c.settled = Settle(times, clocked, c.named, j.Zone)
	switch {
	case times.First.IsZero() && !c.parts[0].isLog():
		c.skip("it has no times; give vmstat and iostat -t")
		return nil
	case len(clocked) == 0 || times.First.IsZero():
		return j.takeWhole(c, len(clocked) == 0)
	}
	if c.settled.Note != nil {
		j.Notes = append(j.Notes, *c.settled.Note)
	}
	if !c.settled.Known {
		if note.ZoneUnknown.Is(*c.settled.Note) && c.parts[0].isLog() {
			return j.addWholeLog(c, c.sharedRun(), false)
		}
		return nil
	}
	during := group.Filter(clocked, func(run *Run) bool { return c.covered(run) != nil })
	if len(during) == 0 {
		j.Notes = append(j.Notes, OtherTime(times, clocked))
		return nil
	}
	if named := group.Filter(during, func(run *Run) bool { return slices.Contains(c.named, run) }); len(named) > 0 && !c.parts[0].isLog() {
		during = named // a monitor that was started for one run may reach into the next
	}
	during = j.claim(c, during)
	if c.parts[0].isLog() {
		return j.addLog(c, during)
	}
	for _, run := range during {
		j.addSamples(c, run, c.settled.Reading)
	}
	return nil
}

// Settle finds a file's offset by the runs that it is named for, or else by all that it may be of.
func Settle(times clock.Times, clocked, named []*Run, zone *time.Location) clock.Settled {
	if times.First.IsZero() {
		return clock.Settled{}
	}
	if named = group.Filter(named, (*Run).HasClock); len(named) > 0 {
		if settled := clock.Settle(times, group.Map(named, (*Run).Span), zone); settled.Known {
			return settled
		}
	}
	return clock.Settle(times, group.Map(clocked, (*Run).Span), zone)
}

// OtherTime is the note on a file whose offset is known, and which overlaps none of the runs.
func OtherTime(times clock.Times, runs []*Run) measure.Note {
	first := slices.MinFunc(runs, func(x, y *Run) int { return cmp.Compare(x.Span().From, y.Span().From) })
	return note.OtherTime.Say("This file covers %s, but no run: the first began at %s UTC. It was not set beside any.",
		times.InWords(), time.UnixMicro(int64(first.Span().From)).UTC().Format(time.DateTime)).In(times.Source)
}

// covered is the part of a run, in its own time, from the first to the last of the chain's blocks that overlap it. It is nil if none does.
// A log says nothing while nothing happens, so the time between its files counts.
func (c *chain) covered(run *Run) *pace.Span {
	var whole *pace.Span
	spans := group.Map(c.parts, func(p part) clock.Span { return c.settled.Span(clock.Times{First: p.Watch.First, Last: p.Watch.Last}) })
	if c.parts[0].isLog() {
		spans = []clock.Span{c.settled.Span(c.times())}
	}
	for _, span := range group.Filter(spans, run.Span().Overlaps) {
		whole = cmp.Or(whole, &pace.Span{Start: max(0, run.Pace.Offset(span.From))})
		whole.End = min(run.Pace.Length, run.Pace.Offset(span.To))
	}
	return whole
}

// claim returns the runs that have no witness of the chain's family yet. A second would count the same things twice, or be of another machine.
func (j *joining) claim(c *chain, runs []*Run) []*Run {
	family := c.parts[0].family()
	free := group.Filter(runs, func(run *Run) bool { return run.witnessed[family] == nil })
	if len(free) == 0 {
		j.Notes = append(j.Notes, note.SecondWitness.Say("This file was not used, since %s covers the same time.", runs[0].witnessed[family].Source).In(c.file().Source))
	}
	for _, run := range free {
		if run.witnessed == nil {
			run.witnessed = map[string]*block.File{}
		}
		run.witnessed[family] = c.file()
	}
	return free
}

// enrol gives the chain's files the labels that its runs share, and their run if it is only one.
func (c *chain) enrol() {
	shared := c.sharedRun()
	for _, file := range group.Filter(c.files(), func(f *block.File) bool { return f.Run == nil }) {
		file.Run, file.Labels = shared, label.Only(shared.Labels, label.Variant, label.Case)
	}
}

// skip leaves a file in use that holds anything else.
func (c *chain) skip(reason string) {
	for _, file := range c.files() {
		if file.Kind() == block.Witness {
			file.Skipped, file.Notes = reason, nil
		}
	}
}

// own are the runs that the chain is of as a whole, as far as its path tells.
func (c *chain) own() []*Run {
	if len(c.named) > 0 {
		return c.named
	}
	return c.near
}

// sharedRun stands for those runs. It has an ID only if there is one.
func (c *chain) sharedRun() *measure.Run {
	runs := c.own()
	if len(runs) == 0 {
		return &measure.Run{}
	}
	shared := *runs[0].Run
	for _, run := range runs[1:] {
		shared = measure.Run{Labels: label.Shared(shared.Labels, run.Labels)}
	}
	return &shared
}

// takeWhole uses a chain that cannot be set beside its runs. Its totals count only where those are all alike.
func (j *joining) takeWhole(c *chain, runsLackClock bool) error {
	runs := c.own()
	areAlike := len(group.By(runs, func(run *Run) string { return label.Key(run.Labels) })) == 1
	if runsLackClock && !c.leads() {
		j.unclocked = append(j.unclocked, c.file())
	}
	if !c.parts[0].isLog() && !c.leads() && (!areAlike || c.parts[0].Watch.Waits == nil) {
		c.skip("the runs have no time of day to set it beside")
		return nil
	}
	if areAlike && len(j.claim(c, runs)) == 0 {
		return nil
	}
	if c.parts[0].isLog() {
		if c.settled.Note != nil {
			j.Notes = append(j.Notes, *c.settled.Note)
		}
		return j.addWholeLog(c, c.sharedRun(), areAlike)
	}
	// On its own clock, it is a run by itself.
	span := c.settled.Span(c.times())
	alone := &Run{Run: c.sharedRun(), Pace: &pace.Run{Start: &span.From, Length: float64(span.To-span.From) / 1000}}
	if c.leads() {
		alone.points = ownPoints
	}
	first := len(j.Timelines)
	j.addSamples(c, alone, c.settled.Reading)
	for i := first; i < len(j.Timelines); i++ {
		j.Timelines[i].Start = nil
	}
	return nil
}

const ownPoints = 256

// noteUnclocked says once what a clock in the runs would have given.
func (j *joining) noteUnclocked() {
	if len(j.unclocked) == 0 {
		return
	}
	draft := note.NoClock.Say("The runs have no time of day, so %s could not be set beside them. Totals, where there are any, are of the whole file.",
		phrase.Listed(group.Unique(group.Map(j.unclocked, func(f *block.File) string { return path.Base(f.Source) })), 3))
	if !slices.ContainsFunc(j.runs, func(run *Run) bool { return run.File.Has(func(b *block.Block) bool { return b.Format == "pgbench" }) }) {
		draft = draft.Advise("")
	}
	j.Notes = append(j.Notes, draft.In(j.unclocked[0].Source))
}
