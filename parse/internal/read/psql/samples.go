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
	samples block.Samples
	lines   []int
}

// add nearly always appends.
func (l *lined) add(line int, sample block.Sample) {
	at := len(l.lines)
	l.samples.Add(sample)
	for l.lines = group.Append(l.lines, line); at > 0 && l.lines[at-1] > line; at-- {
		l.samples.Set(at, l.samples.At(at-1))
		l.samples.Set(at-1, sample)
		l.lines[at], l.lines[at-1] = l.lines[at-1], line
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
			sample := r.timed.samples.At(at)
			sample.Unexplained = sample.Counts()
			r.timed.samples.Set(at, sample)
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
	// The samples on lines that were taken move up to kept. Those from start on are the block's.
	start, kept, next := 0, 0, 0
	end := func() {
		if start < kept {
			b.Samples, start = all.samples.Slice(start, kept), kept
			b.Content, b.Labels = countOf(b.Samples.Len(), noun), measure.Labels{}
			if !b.Samples.Any(block.Traits.Counts) {
				b.Kind = block.Preparation
			}
			blocks = append(blocks, b)
		}
		b = block.Block{}
	}
	for i, line := range r.doc.Lines {
		if r.doc.ChangesVoice(i) && (r.plans.at(i) == nil || r.plans.at(i).First == i) {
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
			for b.LastLine = line.Number; first < next; first, kept = first+1, kept+1 {
				if kept < first {
					all.samples.Set(kept, all.samples.At(first))
				}
			}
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
