package activity

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/phrase"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// blockOf hands over the samples of one query. Those of two would count a session twice, or by two filters.
func blockOf(stream *text.Stream, samplers []*sampler) *block.Block {
	s := slices.MaxFunc(samplers, func(x, y *sampler) int { return len(x.samples) + len(x.empty) - len(y.samples) - len(y.empty) })
	samples := s.timeline()
	switch {
	case len(samples) == 0:
		if len(s.untimed) > 1 {
			stream.Note(s.untimed[0], note.UnusableSamples.Say("These samples of waits have no date and time.").
				Advise("Select now() too, in DateStyle ISO."))
		}
		return nil
	case s.doubtful != "":
		stream.Note(s.firstLine, note.UnusableSamples.Say("Nothing shows whether %s counts sessions.", s.doubtful).
			Advise("Keep the header, and call the column count or pid."))
		return nil
	case s.has(count) && accumulates(samples):
		stream.Note(s.firstLine, note.UnusableSamples.Say("The counts add up many samples, as those of pg_wait_sampling_profile do.").
			Advise("Sample pg_stat_activity, or dump pg_wait_sampling_history."))
		return nil
	}
	s.noteDoubts(stream, samples[0].Line)
	for _, other := range samplers {
		if other != s && len(other.samples) > 0 {
			stream.Note(other.firstLine, note.SamplesLeftOut.Say("The samples of this query were not used, since the file has more of another.").
				Advise("Save each query's samples in a file of their own."))
		}
	}
	return &block.Block{
		Kind: block.Witness, Format: "pg_stat_activity", FirstLine: s.firstLine, LastLine: s.lastLine,
		Content: unit.Plural(len(samples)+s.unseen, "sample") + " of waits",
		Watch:   &block.Watch{First: samples[0].At, Last: samples[len(samples)-1].At, Waits: samples, Unseen: s.unseen},
	}
}

func (s *sampler) noteDoubts(stream *text.Stream, line int) {
	if s.guessed != "" {
		stream.Note(line, note.SamplesAssumed.Say("By its values, %s was read as a count of sessions.", s.guessed).
			Advise("Keep the header, and call the column count."))
	}
	if events := group.Unique(s.untyped); len(events) > 0 {
		typed := group.Map(events, func(event string) string { return s.typeOf(event) + ":" + event })
		stream.Note(line, note.SamplesAssumed.Say("Events whose name does not settle their type were read as %s.", phrase.Listed(typed, 4)).
			Advise("Select wait_event_type too."))
	}
	if s.backwards > 0 {
		stream.Note(s.backwards, note.SamplesAssumed.Say("The time goes back here, so the samples were sorted. If the clock was set back, those of the repeated time are mixed."))
	}
	if s.cut > 0 {
		stream.Note(s.cut, note.SamplesLeftOut.Say("The last sample of waits was left out, since the file ends within a line."))
	}
	for _, leftOut := range []struct {
		lines     []int
		noun, why string
	}{
		{s.damaged, "line", "that cannot be read as a row"},
		{s.untimed, "result", "without a time"},
		{s.repeated, "row", "of a session that the same sample already has"},
	} {
		if len(leftOut.lines) > 0 {
			stream.Note(slices.Min(leftOut.lines), note.SamplesLeftOut.Say("The samples of waits leave out %s %s.", unit.Plural(len(leftOut.lines), leftOut.noun), leftOut.why))
		}
	}
}
