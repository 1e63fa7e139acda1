package event

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/incident"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/record"
)

// Joiner makes events of records, and holds those that have begun until they end.
type Joiner struct {
	emit                func(*Event)
	checkpoint, restart *Event
	waits               map[int]*lockWait
	// readOnly says that the server last came up as a standby, and down that it has since stopped or begun to start.
	readOnly, down bool
}

// NewJoiner passes each event to emit once it is whole, which is not in the order of time.
func NewJoiner(emit func(*Event)) *Joiner { return &Joiner{emit: emit, waits: map[int]*lockWait{}} }

// Add takes the records in the order of the log.
func (j *Joiner) Add(r *record.Record) {
	if len(j.waits) > 0 && r.Kind != record.LockWait {
		j.endWaitBy(r)
	}
	// With a file missing, a restart would otherwise last until the next one ends.
	if j.down && (r.Kind <= record.Plan || r.Kind == record.Autovacuum || r.Kind == record.LockWait) {
		j.abandonRestart()
	}
	switch r.Kind {
	case record.CheckpointBegins:
		j.abandonCheckpoint(entry.Stamp{})
		j.checkpoint = checkpoint(r)
	case record.CheckpointEnds:
		j.endCheckpoint(r)
	case record.Autovacuum:
		j.emit(autovacuum(r))
	case record.LockWait:
		j.addWait(r)
	case record.TempFile:
		j.emit(tempFile(r))
	case record.Setting:
		j.emit(setting(r))
	case record.Error:
		if j.emit(failure(r)); r.Severity == entry.Panic {
			j.addStage(r)
		}
	case record.Shutdown, record.Crash, record.Stopped, record.Starting, record.Recovering, record.ReadyToRead, record.Ready:
		j.addStage(r)
	}
}

// Close ends what is still open at the log's last time.
func (j *Joiner) Close(last entry.Stamp) {
	j.abandonCheckpoint(last)
	j.abandonWaits()
	if j.restart != nil {
		j.restart.lastsUntil(last)
		j.abandonRestart()
	}
}

func (j *Joiner) abandonRestart() {
	j.restart.set(unfinished, 1)
	j.restart.Text += "; the log does not show the server ready again"
	j.emit(j.restart)
	j.restart, j.down = nil, false
}

// checkpoint reads "checkpoint starting: immediate force wait", or the same of a restartpoint.
func checkpoint(r *record.Record) *Event {
	e := newEvent(incident.Checkpoint, r)
	what, reasons, _ := strings.Cut(line(r.Message), " starting:")
	e.Subject = strings.TrimSpace(reasons)
	e.Text = what + " (" + e.Subject + ")"
	return e
}

var checkpointFigures = []figure{
	{"buffers", "wrote ", " buffers", 1}, {"write_time", "write=", "", 1000}, {"sync_time", "sync=", "", 1000},
	{"sync_files", "sync files=", "", 1}, {"longest_sync", "longest=", "", 1000}, {"distance_bytes", "distance=", "", 1024},
}

func (j *Joiner) endCheckpoint(r *record.Record) {
	e := newEvent(incident.Checkpoint, r)
	what, _, _ := bytes.Cut(r.Message, []byte(" "))
	e.Text = string(what)
	total, timed := figure{before: "total=", worth: second}.in(r.Message)
	if timed {
		e.ended(int64(total))
	}
	if begun := j.checkpoint; begun != nil {
		// Far apart, they are two checkpoints with a file missing between them. The slack allows for a stalled log.
		const slack = 30 * second
		apart, known := record.Between(begun.Start, e.Start)
		if known && timed && max(apart, -apart) > slack {
			j.abandonCheckpoint(entry.Stamp{})
		} else {
			begun.Micros, begun.Duration = e.Micros, e.Duration
			e, j.checkpoint = begun, nil
		}
	}
	if !timed {
		e.lastsUntil(r.Time)
	}
	e.read(r.Message, checkpointFigures)
	j.emit(e)
}

// abandonCheckpoint takes the last time at which it is known to have run, if there is one.
func (j *Joiner) abandonCheckpoint(running entry.Stamp) {
	if e := j.checkpoint; e != nil {
		e.lastsUntil(running)
		e.set(unfinished, 1)
		e.Text += ", whose end is not in the log"
		j.emit(e)
	}
	j.checkpoint = nil
}

// The subjects of a restart.
const (
	byShutdown  = "shutdown"
	byCrash     = "crash"
	byStart     = "start"
	byPromotion = "promotion"
)

// addStage makes one event of all from the first sign of a stop to the next "ready to accept connections".
func (j *Joiner) addStage(r *record.Record) {
	isReady := r.Kind == record.Ready || r.Kind == record.ReadyToRead
	crashes := r.Kind == record.Crash || r.Kind == record.Error
	if j.restart == nil {
		j.restart = newEvent(incident.Restart, r)
		j.restart.Text, j.restart.Subject = line(r.Message), byStart
		switch {
		case crashes:
			j.restart.Subject = byCrash
		case r.Kind == record.Shutdown || r.Kind == record.Stopped:
			j.restart.Subject = byShutdown
		case r.Kind == record.Ready && j.readOnly:
			j.restart.Subject = byPromotion
		case r.Kind == record.Starting:
			j.restart.Text, _, _ = strings.Cut(j.restart.Text, " on ")
		}
	} else {
		j.restart.lastsUntil(r.Time)
	}
	if crashes {
		j.abandonCheckpoint(r.Time)
	}
	if r.Kind == record.Stopped || r.Kind == record.Starting || r.Kind == record.Recovering {
		j.down = true
		j.abandonCheckpoint(entry.Stamp{})
		j.abandonWaits()
	}
	if r.Kind == record.Recovering {
		j.restart.set("recovery", 1)
	}
	if isReady {
		j.emit(j.restart)
		j.restart, j.readOnly, j.down = nil, r.Kind == record.ReadyToRead, false
	}
}

func byOrigin(a, b *Event) int { return cmp.Or(cmp.Compare(a.Source, b.Source), a.Line-b.Line) }
