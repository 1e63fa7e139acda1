// Package activity reads samples of pg_stat_activity, and histories of it such as that
// of pg_wait_sampling, in any form that package table finds.
package activity

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
	"github.com/pgverdict/pgverdict/parse/internal/table"
	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// marks spare most files a search for tables: the names of the columns, and the commonest waits.
var marks = [...]string{"wait_event", "event_type", "Wait Event", "Lock", "ClientRead", "DataFile", "WALWrite", "WalSync", "WALSync", "PgSleep", "|IO", ",IO", "| IO", "\tIO"}

// Detect reports whether the text has tables of waits. One header alone may be a piece of a query.
func Detect(head []byte) bool {
	if !slices.ContainsFunc(marks[:], func(mark string) bool { return bytes.Contains(head, []byte(mark)) }) {
		return false
	}
	doc, err := text.NewStream("", bytes.NewReader(head), nil, text.PieceBytes).Next(nil)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(group.By(table.Find(doc, wanted()), formOf), func(alike []*table.Table) bool {
		e, isOfWaits := weigh(alike)
		return isOfWaits && (len(e.rows) > 0 || len(alike) > 1)
	})
}

// formOf is the same for the results of one query.
func formOf(t *table.Table) string {
	if t.Columns == nil {
		return strconv.Itoa(t.Width)
	}
	return strings.Join(group.Map(t.Columns, func(c table.Column) string { return c.Name }), "\x00")
}

// reader follows a file in which several queries may take turns.
type reader struct {
	byForm   map[string]*sampler
	samplers []*sampler
	// latest is the sampler of the table above, or nil if that was not of waits.
	latest *sampler
	// above is a time that stands on a line of its own and has had no table yet.
	above block.WaitSample
	// unanswered are such times that the next followed at once.
	unanswered []block.WaitSample
}

// Read takes the samples that have a time out of a stream.
func Read(stream *text.Stream) (*block.Block, error) {
	r := &reader{byForm: map[string]*sampler{}}
	if err := table.EachPiece(stream, wanted(), r.readPiece); err != nil || len(r.samplers) == 0 {
		return nil, err
	}
	r.endTime()
	r.giveUnanswered(r.latest)
	return blockOf(stream, r.samplers), nil
}

func (r *reader) readPiece(piece table.Piece) {
	forms := group.Map(piece.Tables, formOf)
	r.learn(piece.Tables, forms)
	next := 0
	for i, t := range piece.Tables {
		r.readBetween(piece.Lines[next:t.First])
		s := r.samplerOf(t, forms[i])
		if !t.At.IsZero() {
			r.endTime()
			r.above.At = t.At
		}
		r.giveUnanswered(s)
		if s != nil {
			s.readTable(piece.Doc, t, r.above.At)
			r.above = block.WaitSample{}
		}
		r.latest, next = s, t.Last+1
	}
	last := piece.End - 1
	if !piece.CutShort || last < 0 || isEnding(piece.Lines[last].Text) {
		r.readBetween(piece.Lines[next:piece.End])
		return
	}
	r.readBetween(piece.Lines[min(next, last):last])
	r.above = block.WaitSample{} // the cut line may be its first row
	if r.latest != nil && next >= last {
		r.latest.dropLast(piece.Lines[last].Number)
	}
}

// isEnding knows a last line that is whole, though it lacks its line end.
func isEnding(line string) bool {
	_, isFooter := text.RowCount(line)
	return isFooter || text.IsTiming(line) || strings.HasSuffix(line, `}]`)
}

// learn makes a sampler for each new form of table that is one of waits. One that has had no row to go by is made anew.
func (r *reader) learn(tables []*table.Table, forms []string) {
	alike := map[string][]*table.Table{}
	for i, t := range tables {
		if s := r.byForm[forms[i]]; s == nil || len(s.samples) == 0 {
			alike[forms[i]] = append(alike[forms[i]], t)
		}
	}
	for _, form := range group.Unique(forms) {
		if alike[form] == nil {
			continue
		}
		e, isOfWaits := weigh(alike[form])
		if !isOfWaits {
			continue
		}
		s := r.byForm[form]
		if s == nil {
			s = &sampler{seen: map[identity]int{}}
			r.byForm[form], r.samplers = s, append(r.samplers, s)
		}
		s.rowReader = rowReader{layout: e.layout, activities: map[block.Activity]*block.Activity{}}
		s.guessed, s.doubtful, s.width = e.nameOf(e.guessed), e.nameOf(e.doubtful), alike[form][0].Width
		s.silent = e.columns == nil || len(e.rows) > 0 && e.rows[0].LineOf(1) != e.rows[0].Line
	}
}

func (e *evidence) nameOf(column int) string {
	switch {
	case column == none:
		return ""
	case e.columns == nil:
		return fmt.Sprintf("column %d", column+1)
	}
	return fmt.Sprintf("the column %q", e.columns[column].Spelling)
}

// samplerOf gives rows without a header to the query that had one earlier, since a loop may print it only once.
func (r *reader) samplerOf(t *table.Table, form string) *sampler {
	if t.Columns == nil {
		for _, s := range r.samplers {
			if s.width == t.Width && (s.has(clock) || r.byForm[form] != nil) {
				return s
			}
		}
	}
	return r.byForm[form]
}

// readBetween claims the times between tables, and what psql prints after a sample.
func (r *reader) readBetween(lines []text.Line) {
	for i := range lines {
		line := &lines[i]
		if text.IsBlank(line.Text) {
			continue
		}
		rows, isFooter := text.RowCount(line.Text)
		switch at := table.TimeAlone(line.Text); {
		case !at.IsZero():
			r.endTime()
			r.above, line.Claimed = block.WaitSample{At: at, Line: line.Number}, true
		case isFooter && rows == 0:
			r.unanswered, r.above, line.Claimed = append(r.unanswered, block.WaitSample{At: r.above.At, Line: line.Number}), block.WaitSample{}, true
		case text.IsTiming(line.Text) && r.latest != nil && r.latest.lastLine > 0 && line.Number-r.latest.lastLine <= 2:
			line.Claimed = true
		case text.ContainsAny(line.Text, "psql:", "ERROR", "FATAL"): // the look failed
			r.above = block.WaitSample{}
		}
	}
}

func (r *reader) endTime() {
	if !r.above.At.IsZero() {
		r.unanswered = append(r.unanswered, r.above)
	}
	r.above = block.WaitSample{}
}

// giveUnanswered makes empty samples of the times without a table, if the query prints none when it has no rows.
func (r *reader) giveUnanswered(s *sampler) {
	if s == nil {
		return
	}
	for _, look := range r.unanswered {
		if s.silent {
			s.addEmpty(look.At, look.Line)
		}
	}
	r.unanswered = r.unanswered[:0]
}
