package text

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Sketch is a short text with every kind of place that a long one has. A program's output repeats a few
// kinds of line, so what no reader makes of the sketch, it would not make of the whole.
type Sketch struct {
	*Doc
	// shapes has that of each line of the whole, and kept the index there of each line of the sketch.
	shapes []uint32
	kept   []int
}

// shortestSketched is in lines.
const shortestSketched = 500

// shapeOf is equal for lines that differ only in their figures, and in the length of their gaps and rules.
//
//	Time: 12.480 ms, Time: 9.1 ms    alike
func shapeOf(line Line) uint32 {
	const prime = 16777619 // of the hash FNV-1a
	hash, text := uint32(2166136261)+uint32(line.Quote), line.Text
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c-'0' < 10:
			for c = '0'; i+1 < len(text) && text[i+1]-'0' < 10; {
				i++
			}
		case (c == ' ' || c == '-') && i >= 2 && text[i-1] == c && text[i-2] == c:
			for i+1 < len(text) && text[i+1] == c {
				i++
			}
			continue
		}
		hash = (hash ^ uint32(c)) * prime
	}
	return hash
}

// draw keeps the text's ends, some stretches at even steps, and the lines around the first few of each sequence of three shapes.
func (d *Doc) draw() *Sketch {
	const ends, around, times, stretches, mostShare = 30, 4, 2, 8, 3
	if len(d.Lines) < shortestSketched {
		return nil
	}
	s := &Sketch{shapes: make([]uint32, len(d.Lines))}
	group.InParts(len(d.Lines), func(from, to int) {
		for i := from; i < to; i++ {
			s.shapes[i] = shapeOf(d.Lines[i])
		}
	})
	seen, step := map[[3]uint32]int8{}, len(d.Lines)/stretches
	var latest, previous [3]uint32
	for i, until := 0, ends; i < len(d.Lines); i++ {
		latest, previous = [3]uint32{latest[1], latest[2], s.shapes[i]}, latest
		isNew := latest != previous && seen[latest] < times
		if isNew {
			seen[latest]++
		}
		if isNew || i%step == 0 || i >= len(d.Lines)-ends {
			until = max(until, i+around)
		}
		if i > until {
			continue
		}
		from := max(0, i-around)
		if n := len(s.kept); n > 0 {
			from = max(from, s.kept[n-1]+1)
		}
		for ; from <= i; from++ {
			s.kept = append(s.kept, from)
		}
		if len(s.kept) > len(d.Lines)/mostShare {
			return nil
		}
	}
	short := *d
	short.Lines, short.Notes, short.Sketch = make([]Line, len(s.kept)), nil, nil
	for i, at := range s.kept {
		short.Lines[i] = d.Lines[at]
	}
	s.Doc = &short
	return s
}

// isAsPrinted reports whether there is nothing to restore in the sketch, and so in the whole.
func (s *Sketch) isAsPrinted() bool {
	trial := *s.Doc
	trial.Lines = slices.Clone(s.Lines)
	return trial.restore() == nil && !trial.Markdown && len(trial.Notes) == 0 && slices.Equal(trial.Lines, s.Lines)
}

// HasLine reports whether any line passes a test that goes by its words, and not by its figures.
func (d *Doc) HasLine(test func(string) bool) bool {
	if d.Sketch != nil {
		d = d.Sketch.Doc
	}
	return slices.ContainsFunc(d.Lines, func(line Line) bool { return test(line.Text) })
}

// Foretold reports whether the readers left no kind of line in the whole that they never left in the sketch.
func (s *Sketch) Foretold(whole *Doc) bool {
	left := map[uint32]bool{}
	for i, line := range s.Lines {
		left[s.shapes[s.kept[i]]] = left[s.shapes[s.kept[i]]] || !line.Claimed
	}
	for i, line := range whole.Lines {
		if !line.Claimed && line.Text != "" && !left[s.shapes[i]] {
			return false
		}
	}
	return true
}

// HasAllThatIsLeft reports whether the whole has no more lines of the shapes that the readers left in the sketch.
func (s *Sketch) HasAllThatIsLeft() bool {
	left := map[uint32]int{}
	for i, line := range s.Lines {
		if !line.Claimed && line.Text != "" {
			left[s.shapes[s.kept[i]]]++
		}
	}
	for _, shape := range s.shapes {
		if count, isLeft := left[shape]; isLeft && count == 0 {
			return false
		} else if isLeft {
			left[shape]--
		}
	}
	return true
}

// HasFreeLines reports whether any is left for a reader.
func (d *Doc) HasFreeLines() bool {
	return slices.ContainsFunc(d.Lines, func(line Line) bool { return line.Reserved || !line.Claimed && line.Text != "" })
}

// Marked counts the claims on the lines, the notes, and the tables that were weighed. It changes when a reader does anything.
func (d *Doc) Marked() int {
	count := len(d.Notes) + d.TablesFound
	for i := range d.Lines {
		if d.Lines[i].Claimed {
			count++
		}
	}
	return count
}

// Checkpoint returns a function that undoes all that readers do from now on. None may have had its turn yet.
func (d *Doc) Checkpoint() (undo func()) {
	notes := len(d.Notes)
	var claimed []int
	for i := range d.Lines {
		if d.Lines[i].Claimed {
			claimed = append(claimed, i)
		}
	}
	return func() {
		for i := range d.Lines {
			d.Lines[i].Claimed, d.Lines[i].Reserved, d.Lines[i].Statistics = false, false, false
		}
		for _, i := range claimed {
			d.Lines[i].Claimed = true
		}
		d.Notes = d.Notes[:notes]
	}
}
