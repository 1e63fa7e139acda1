package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/source"
	"github.com/pgverdict/pgverdict/internal/unit"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	quietInterval    = 5 * progressInterval
	usualColumns     = 80
)

// progressLine shows on a terminal how far a long reading has come, and that any other long work goes on.
type progressLine struct {
	out io.Writer
	// columns is the width of a terminal, and 0 for anything else.
	columns func(io.Writer) int
	now     func() time.Time
	// began is when the command started on its work, whose steps each have a line.
	began time.Time
	// onInterrupt arranges for a function to be called on Ctrl-C, until cancel is.
	onInterrupt func(func()) (cancel func())

	mutex   sync.Mutex
	due     time.Time
	shown   int // columns in use
	stopped bool
	cancel  func()
}

func (c *call) progressLine() *progressLine {
	return &progressLine{out: c.stderr, columns: terminalColumns, now: time.Now, began: c.began, onInterrupt: beforeInterrupt}
}

// keepBusy names the work and counts the seconds whenever nothing else was drawn for a while, until stop.
func (p *progressLine) keepBusy(work string) {
	if p.start() == nil {
		return
	}
	go func() {
		for p.drawWork(work) {
			time.Sleep(progressInterval)
		}
	}()
}

func (p *progressLine) drawWork(work string) bool {
	return p.draw(quietInterval-progressInterval, func(room int) string {
		return keepEnd(fmt.Sprintf("%s: %.0f s", work, p.now().Sub(p.began).Seconds()), room)
	})
}

// start returns what the walker is to call: nil, unless there is a terminal.
func (p *progressLine) start() func(source.Progress) {
	if p.columns(p.out) == 0 {
		return nil
	}
	p.due = p.began.Add(progressDelay)
	return p.update
}

func (p *progressLine) update(progress source.Progress) {
	p.draw(0, func(room int) string { return progressText(progress, room) })
}

// draw does nothing before the line is due, and replaces one that is shown only once that is overdue by so much. It reports false once the line is stopped.
func (p *progressLine) draw(overdue time.Duration, textFor func(room int) string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := p.now()
	if p.stopped || !now.After(p.due) || p.shown > 0 && !now.After(p.due.Add(overdue)) {
		return !p.stopped
	}
	if p.cancel == nil {
		p.cancel = p.onInterrupt(p.wipe)
	}
	p.due = now.Add(progressInterval)
	// The last column stays free, and two more for the ^C that a terminal echoes.
	room := max(0, p.columns(p.out)-3)
	text := textFor(room)
	width := uniseg.StringWidth(text)
	_, _ = fmt.Fprint(p.out, "\r", text, strings.Repeat(" ", max(0, min(p.shown, room)-width))) // a lost line does no harm
	p.shown = max(width, min(p.shown, room))
	return true
}

// wipe uses spaces, which every terminal understands. Nothing is drawn after it.
func (p *progressLine) wipe() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shown > 0 {
		_, _ = fmt.Fprint(p.out, "\r", strings.Repeat(" ", p.shown+len("^C")), "\r") // as in update
	}
	p.shown, p.stopped = 0, true
}

func (p *progressLine) stop() {
	p.wipe()
	if p.cancel != nil {
		p.cancel()
		p.cancel = nil
	}
}

func progressText(progress source.Progress, columns int) string {
	amount := ": " + unit.Size(float64(progress.Read))
	if progress.Size > 0 && progress.Read <= progress.Size {
		amount += fmt.Sprintf(" of %s (%d%%)", unit.Size(float64(progress.Size)), 100*progress.Read/progress.Size)
	}
	const verb = "reading "
	return keepEnd(verb+keepEnd(label.Printable(progress.Name), columns-len(verb+amount))+amount, columns)
}

// keepEnd shortens from the left, for the end of a path says most.
func keepEnd(text string, columns int) string {
	const dots = "..."
	width := uniseg.StringWidth(text)
	if width <= columns {
		return text
	}
	if columns < len(dots) {
		return ""
	}
	for state := -1; text != "" && width > columns-len(dots); {
		var dropped int
		_, text, dropped, state = uniseg.FirstGraphemeClusterInString(text, state)
		width -= dropped
	}
	return dots + text
}

func terminalColumns(w io.Writer) int {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns
	}
	return usualColumns
}

// beforeInterrupt lets Ctrl-C end the process only after tidy has run.
func beforeInterrupt(tidy func()) (cancel func()) {
	release := holdInterrupts()
	received, cancelled, done := make(chan os.Signal, 1), make(chan struct{}), make(chan struct{})
	signal.Notify(received, interrupts()...)
	go func() {
		defer close(done)
		select {
		case <-received:
			tidy()
		case <-cancelled:
		}
		signal.Stop(received)
		release()
	}()
	return func() {
		close(cancelled)
		<-done
	}
}
