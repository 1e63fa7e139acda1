package txnlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

const (
	chunkBytes = 256 << 10
	// More chunks than this gain nothing, since one core reads the input.
	maxChunks = 12
)

// chunk is some whole lines of a file, and what scanning them gave.
type chunk struct {
	buffer  []byte
	length  int
	records []record
	lines   int
	// bad counts its lines from 0.
	bad Flaw
}

// gatherer builds a Log. Only prepare is called concurrently, and out of order.
type gatherer interface {
	prepare(c *chunk)
	take(c *chunk, firstLine int)
	// takeLast is offered a last line that lacks its newline.
	takeLast(text []byte, line int) bool
	finish()
}

// Reader reads logs one after another, and works on them in the background.
// Its few chunks, shared by all files, are what bounds the memory.
type Reader struct {
	skip  int64
	size  int
	free  chan *chunk
	pools pools
	// last is closed when the files so far are done. They are pooled in order, whichever is quicker.
	last chan struct{}
	// wasLong says that the last file may have large counts, which the next one's should not come on top of.
	wasLong bool
}

// NewReader returns a Reader that leaves out the start of each log.
func NewReader(skip time.Duration) *Reader {
	return newReader(skip, chunkBytes, min(2*runtime.GOMAXPROCS(0)+2, maxChunks))
}

func newReader(skip time.Duration, size, chunks int) *Reader {
	r := &Reader{skip: skip.Microseconds(), size: size, free: make(chan *chunk, chunks), pools: pools{}, last: make(chan struct{})}
	close(r.last)
	for range chunks {
		r.free <- &chunk{}
	}
	return r
}

// Pending is a log whose text has been read.
type Pending struct {
	log *Log
	// done is closed when all the work handed out so far is.
	done chan struct{}
}

// Wait returns the finished log. Its counts may change until all later ones are finished too.
func (p *Pending) Wait() *Log {
	<-p.done
	return p.log
}

// Read consumes a file that Detect has accepted, and is done with content when it returns.
// Given the finished log, process names it, alike for the threads of a run.
func (r *Reader) Read(source string, content *bufio.Reader, process func(*Log) string) (*Pending, error) {
	head, _ := content.Peek(content.Buffered()) // what is buffered cannot fail
	o, found := open(head)
	if !found {
		return nil, fmt.Errorf("%s: it is not a pgbench log", source)
	}
	return r.read(source, content, o, process)
}

func (r *Reader) read(source string, content io.Reader, o opening, process func(*Log) string) (*Pending, error) {
	p := &Pending{log: &Log{Shape: o.Shape, Start: o.start}, done: make(chan struct{})}
	close(p.done)
	var g gatherer
	if o.Aggregate {
		g = newIntervals(p.log, o.interval, r.skip)
	} else {
		g = newTransactions(p.log, r.skip)
	}
	earlier, chunks := r.last, 0
	if r.wasLong {
		p.done = earlier
	}
	for lines := (splitter{content: content}); !lines.ended; chunks++ {
		c := <-r.free
		if c.buffer == nil {
			c.buffer = make([]byte, r.size+slack)
		}
		*c = chunk{buffer: c.buffer, records: c.records[:0]}
		if err := lines.fill(c); err != nil {
			r.free <- c
			if errors.Is(err, bufio.ErrTooLong) {
				return nil, fmt.Errorf("%s:%d: the line is over the limit of 16 MiB", source, p.Wait().Damage.Lines+1)
			}
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		previous, done, ended, rest := p.done, make(chan struct{}), lines.ended, lines.rest
		p.done = done
		go func() {
			g.prepare(c)
			<-previous
			p.log.take(g, c)
			if ended {
				p.log.finish(g, rest)
				<-earlier
				r.pools.add(process(p.log), p.log)
			}
			close(done)
			r.free <- c
		}()
	}
	r.last, r.wasLong = p.done, chunks > maxChunks
	return p, nil
}

func (l *Log) take(g gatherer, c *chunk) {
	g.take(c, l.Damage.Lines+1)
	if c.bad.Count > 0 {
		c.bad.Line += l.Damage.Lines + 1
		l.Damage.Bad.add(c.bad)
	}
	l.Damage.Lines += c.lines
}

func (l *Log) finish(g gatherer, rest []byte) {
	if !isBlank(rest) {
		if l.Damage.Lines++; !g.takeLast(rest, l.Damage.Lines) {
			l.Damage.Cut = flawAt(l.Damage.Lines, rest)
		}
	}
	g.finish()
}

// splitter cuts a stream at the ends of lines.
type splitter struct {
	content io.Reader
	// rest is the start of a line, and dropped counts what was left out of its middle.
	rest    []byte
	dropped int
	ended   bool
}

func (s *splitter) fill(c *chunk) error {
	room := c.buffer[:len(c.buffer)-slack]
	filled := copy(room, s.rest)
	for filled < len(room) && !s.ended {
		n, err := s.content.Read(room[filled:])
		if filled += n; err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken stream
			return err
		}
		s.ended = err != nil
	}
	c.length = bytes.LastIndexByte(room[:filled], '\n') + 1
	s.rest = append(s.rest[:0], room[c.length:filled]...)
	if c.length > 0 {
		s.dropped = 0
	} else if filled == len(room) {
		// No line of a log fills a chunk. Keep enough to quote, and spoil it for parsing.
		s.rest = append(s.rest[:min(filled/2, 100)], '?')
		if s.dropped += filled - len(s.rest); s.dropped > text.MaxLine {
			return bufio.ErrTooLong
		}
	}
	return nil
}
