package psql

import (
	"fmt"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// lined is a list of samples in the order of the lines that they stand on.
type lined struct {
	samples []block.Sample
	lines   []int
}

// add nearly always appends.
func (l *lined) add(line int, sample block.Sample) {
	at := len(l.lines)
	for at > 0 && l.lines[at-1] > line {
		at--
	}
	l.samples, l.lines = group.Append(l.samples, sample), group.Append(l.lines, line)
	if at < len(l.lines)-1 {
		l.samples, l.lines = slices.Insert(l.samples[:len(l.lines)-1], at, sample), slices.Insert(l.lines[:len(l.lines)-1], at, line)
	}
}

// markUnexplained marks the timings that lack a result where others have one.
func (r *reader) markUnexplained() {
	if !r.sawOutput {
		return
	}
	for _, line := range r.silent {
		at, _ := slices.BinarySearch(r.timed.lines, line)
		for ; at < len(r.timed.lines) && r.timed.lines[at] == line; at++ {
			r.timed.samples[at].Unexplained = r.timed.samples[at].Counts()
		}
	}
}

// blocks cuts the lines that were taken into blocks at each foreign line, and returns those that have any of the samples.
func (r *reader) blocks(all lined, noun string) []block.Block {
	if len(all.lines) == 0 {
		return nil
	}
	var blocks []block.Block
	var b block.Block
	kept, next := all.samples[:0], 0
	end := func() {
		b.Samples, kept = slices.Clip(kept), kept[len(kept):]
		if len(b.Samples) > 0 {
			b.Content, b.Labels = countOf(len(b.Samples), noun), measure.Labels{}
			if !slices.ContainsFunc(b.Samples, block.Sample.Counts) {
				b.Kind = block.Preparation
			}
			blocks = append(blocks, b)
		}
		b = block.Block{}
	}
	for i, line := range r.doc.Lines {
		if r.doc.ChangesVoice(i) && (r.plans[i] == nil || r.plans[i].First == i) {
			end()
		}
		first := next
		for next < len(all.lines) && all.lines[next] == i {
			next++
		}
		switch {
		case r.taken[i]:
			if b.FirstLine == 0 {
				b.FirstLine = line.Number
			}
			b.LastLine, kept = line.Number, append(kept, all.samples[first:next]...)
		case !line.Claimed && r.lines[i] != "":
			end()
		}
	}
	end()
	return blocks
}

func countOf(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
