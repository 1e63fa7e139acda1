package txnlog

import "slices"

// mostHeld lines wait for a sign of which run they belong to.
const mostHeld = 4096

// joinedTransactions gathers a per-transaction log, and cuts it where another run or thread begins.
//
//	0 912 ...
//	1   1 ...   a new client: held, until the next line shows that it is of the second run
//	0   1 ...   client 0 counts from the start again
type joinedTransactions struct {
	file  *File
	shape Shape
	skip  int64
	open  *transactions
	// held are the lines, since the last of a known client, of clients that the open stretch has not had.
	// Theirs count from heldFrom.
	held     []record
	heldFrom int
	// latest is the time of the last line, by which a cut one is told.
	latest int64
}

func newJoinedTransactions(file *File, o opening, skip int64) *joinedTransactions {
	return &joinedTransactions{file: file, shape: o.Shape, skip: skip, open: newTransactions(&Log{Shape: o.Shape, Start: o.start, FirstLine: 1}, skip)}
}

func (j *joinedTransactions) prepare(c *chunk) { c.scan(j.shape.Columns) }

func (j *joinedTransactions) take(c *chunk, firstLine int) {
	j.add(c.records, firstLine)
	if len(c.records) > 0 {
		j.latest = c.records[len(c.records)-1].time
	}
}

// takeLast trusts a line without a newline if it is seen to be whole: cut
// microseconds would turn the clock back.
func (j *joinedTransactions) takeLast(text []byte, line int) bool {
	r, ok := parseLine(text, j.shape.Columns)
	if ok = ok && (endsInZero(text) || j.shape.Columns == 6 && (r.time%second >= second/10 || r.time >= j.latest)); ok {
		j.add([]record{r}, line)
	}
	return ok
}

func (j *joinedTransactions) add(records []record, firstLine int) {
	for len(records) > 0 {
		if len(j.held) == 0 {
			if records = records[j.open.fold(records, firstLine, true):]; len(records) == 0 {
				return
			}
			j.heldFrom = firstLine
		}
		r := records[0]
		r.line += int32(firstLine - j.heldFrom)
		j.held, records = append(j.held, r), records[1:]
		switch {
		case j.open.startsAgain(&r):
			j.startRun()
		case !j.open.isNewClient(&r):
			j.keepHeld()
		case len(j.held) == mostHeld:
			j.settleHeld()
		}
	}
}

// startRun cuts at the last held line, or at an earlier one that began after all others had ended.
// The lines before that are the rest of the old run, such as the file of its second thread.
func (j *joinedTransactions) startRun() {
	first, latest := 0, j.open.latest
	for ; first < len(j.held)-1; first++ {
		r := &j.held[first]
		if r.number <= 1 && (r.start() >= latest || j.isOfEarlierThread(r)) || r.start() > latest+second && j.open.isSampled() {
			break
		}
		latest = max(latest, r.time)
	}
	run, from := slices.Clone(j.held[first:]), j.heldFrom
	j.held = j.held[:first]
	j.settleHeld()
	j.cutAt(run, from)
}

// settleHeld decides whether the held lines go on with the open stretch.
func (j *joinedTransactions) settleHeld() {
	const chanceGaps = 20
	for len(j.held) > 1 {
		first, next, last := &j.held[0], &j.held[1], &j.held[len(j.held)-1]
		pause := max(second, chanceGaps*((last.time-first.time)/int64(len(j.held)-1)))
		if first.number <= 1 && j.shape.Columns == 6 { // without --rate, clients begin together, however slow they are
			pause = second
		}
		goesBack := max(first.time, next.time) < j.open.latest-second/10
		if !goesBack && !j.isOfEarlierThread(first) && min(first.start(), next.start()) <= j.open.latest+pause {
			break
		}
		lines := j.held
		j.held = nil
		j.cutAt(lines, j.heldFrom)
	}
	j.keepHeld()
}

// isOfEarlierThread reports whether a client is one that another thread of the open stretch's run has had,
// so that its line is of the next run. Runs that are made back to back leave no pause by which to tell.
func (j *joinedTransactions) isOfEarlierThread(r *record) bool {
	if len(j.file.Runs) == 0 {
		return false
	}
	run := j.file.Runs[len(j.file.Runs)-1]
	return run.Start < j.open.latest && j.open.log.Start < run.End && slices.Contains(run.Clients, r.client) &&
		!slices.ContainsFunc(run.Clients, func(client int32) bool { return !j.open.isNewClient(&record{client: client}) })
}

func (j *joinedTransactions) keepHeld() {
	j.open.fold(j.held, j.heldFrom, false)
	j.held = j.held[:0]
}

// cutAt begins a new stretch with some records, whose lines count from firstLine.
func (j *joinedTransactions) cutAt(records []record, firstLine int) {
	line := firstLine + int(records[0].line)
	j.close(line - 1)
	j.open = newTransactions(&Log{Shape: j.shape, Start: records[0].start(), FirstLine: line}, j.skip)
	j.open.fold(records[:1], firstLine, false)
	j.add(records[1:], firstLine)
}

func (j *joinedTransactions) close(lastLine int) {
	log := j.open.log
	log.LastLine = lastLine
	j.file.Damage.Wild.add(j.open.finish())
	j.file.add(log)
}

func (j *joinedTransactions) finish() {
	j.settleHeld()
	j.close(j.file.Damage.Lines)
}

// isNewClient is false while the stretch is empty, since its first line can be of no other.
func (t *transactions) isNewClient(r *record) bool {
	return len(t.next) > 0 && r.client < trackedClients && (int(r.client) >= len(t.next) || t.next[r.client] == unseen)
}

// startsAgain reports whether a client's number fell because another run began. A sampled or trimmed log
// lacks the first numbers, and needs other signs. In one that was sorted, numbers fall all the time.
func (t *transactions) startsAgain(r *record) bool {
	const orderlyLines = 50
	if int(r.client) >= len(t.next) || r.number >= t.next[r.client]-1 || t.log.Disordered > 0 {
		return false
	}
	leaps := r.time < t.latest-second || r.start() > t.latest+second
	return r.number <= 1 || t.lines >= orderlyLines && (t.isSampled() || leaps)
}

// isSampled reports whether the numbers so far leap too often for damage to explain it.
func (t *transactions) isSampled() bool { return t.log.gaps > 2 && t.log.gaps*10 > t.lines }
