package record

import (
	"encoding/binary"

	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/entry"
	"github.com/pgverdict/pgverdict/parse/internal/read/serverlog/spool"
)

// The flags of an encoded record. Its time and line are differences from the last, its zone is there only if that changed,
// and its statement is a number, but for the first use. So the usual one takes a dozen bytes.
const (
	newZone = 1 << iota
	oldStatement
	newStatement
	// forgets says that the numbers of statements start again, which bounds the memory of both sides.
	forgets
)

const dictionaryBytes = 2 << 20

// encoder appends one stretch of records to a spool.
type encoder struct {
	to      *spool.Spool
	from    int64
	encoded []byte
	line    int
	time    entry.Stamp
	numbers map[string]int
	bytes   int
}

func newEncoder(to *spool.Spool) *encoder {
	return &encoder{to: to, from: to.End(), numbers: map[string]int{}}
}

func (w *encoder) stretch() Stretch { return Stretch{w.from, w.to.End()} }

func (w *encoder) add(r *Record, statement string) {
	b := w.encoded[:0]
	b = append(b, byte(r.Kind), 0, byte(r.Severity))
	for _, n := range [...]int64{int64(r.Line - w.line), r.Time.Micros - w.time.Micros, int64(r.PID), r.Duration} {
		b = binary.AppendVarint(b, n)
	}
	if r.Time.Basis != w.time.Basis || r.Time.Zone != w.time.Zone {
		b[1] |= newZone
		b = appendText(binary.AppendVarint(b, int64(r.Time.Basis)), r.Time.Zone)
	}
	w.line, w.time = r.Line, r.Time
	if number, known := w.numbers[statement]; known {
		b[1] |= oldStatement
		b = binary.AppendVarint(b, int64(number))
	} else if statement != "" {
		const overhead = 128
		if w.bytes += len(statement) + overhead; w.bytes > dictionaryBytes {
			b[1] |= forgets
			w.bytes = 0
			clear(w.numbers)
		}
		b[1] |= newStatement
		b, w.numbers[statement] = appendText(b, statement), len(w.numbers)
	}
	if r.Kind.HasTexts() {
		b = appendText(appendText(appendText(b, r.Message), r.Detail), r.Context)
	}
	w.to.Add(b)
	w.encoded = b
}

func appendText[Text string | []byte](b []byte, text Text) []byte {
	return append(binary.AppendVarint(b, int64(len(text))), text...)
}

// Stretch is where a spool has records of one file.
type Stretch struct{ From, To int64 }

// Replay visits the records of a file until visit reports false. It may change a record, and keep only its Statement.
func Replay(from *spool.Spool, stretches []Stretch, source string, visit func(*Record) bool) (err error) {
	goesOn := true
	for i := 0; i < len(stretches) && goesOn && err == nil; i++ {
		err = decode(from, stretches[i], source, func(r *Record) bool {
			goesOn = visit(r)
			return goesOn
		})
	}
	return err
}

func decode(from *spool.Spool, stretch Stretch, source string, visit func(*Record) bool) error {
	var (
		r          Record
		line       int
		time       entry.Stamp
		statements []*Statement
	)
	return from.Each(stretch.From, stretch.To, func(encoded []byte) bool {
		flags, rest := encoded[1], cursor(encoded[3:])
		line += int(rest.number())
		time.Micros += rest.number()
		r = Record{Kind: Kind(encoded[0]), Severity: entry.Severity(encoded[2]), PID: int(rest.number()), Duration: rest.number()}
		if flags&newZone != 0 {
			time.Basis, time.Zone = entry.Basis(rest.number()), string(rest.text())
		}
		if flags&forgets != 0 {
			statements = nil
		}
		if flags&oldStatement != 0 {
			r.Statement = statements[rest.number()]
		} else if flags&newStatement != 0 {
			r.Statement = NewStatement(string(rest.text()))
			statements = append(statements, r.Statement)
		}
		if r.Kind.HasTexts() {
			r.Message, r.Detail, r.Context = rest.text(), rest.text(), rest.text()
		}
		r.Source, r.Line, r.Time = source, line, time
		return visit(&r)
	})
}

type cursor []byte

func (c *cursor) number() int64 {
	n, length := binary.Varint(*c)
	*c = (*c)[length:]
	return n
}

func (c *cursor) text() []byte {
	length := c.number()
	text := (*c)[:length]
	*c = (*c)[length:]
	return text
}
