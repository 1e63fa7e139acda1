package source

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/pgverdict/pgverdict/internal/group"
)

// A replay forgets its start after mostBehind bytes, and holds up to mostAhead, packed, of what is still to come.
const mostBehind, mostAhead = 32 << 20, 128 << 20

// replay lets a pipe be read a second time and ahead, to count the members of an archive in it.
type replay struct {
	from io.Reader
	// behind has all that was read, unless it is forgotten.
	behind    []byte
	forgotten bool
	// ahead has pieces that were taken from the pipe before their turn, and end is what it said after them.
	ahead   [][]byte
	held    int
	end     error
	current []byte
}

func (r *replay) Read(p []byte) (n int, err error) {
	for len(r.current) == 0 && len(r.ahead) > 0 {
		r.current, _ = s2.Decode(nil, r.ahead[0]) // it was packed here
		r.ahead[0], r.ahead = nil, r.ahead[1:]
	}
	if len(r.current) > 0 {
		n = copy(p, r.current)
		r.current = r.current[n:]
		return n, nil
	} else if r.end != nil {
		return 0, r.end
	}
	if n, r.end = r.from.Read(p); r.forgotten || len(r.behind)+n > mostBehind {
		r.forget()
	} else {
		r.behind = group.Append(r.behind, p[:n]...)
	}
	return n, r.end
}

func (r *replay) forget() { r.behind, r.forgotten = nil, true }

// again reads from the start, and can be asked for once. It is empty if that is forgotten.
func (r *replay) again() io.Reader {
	defer r.forget()
	if r.forgotten {
		return bytes.NewReader(nil)
	}
	return io.MultiReader(bytes.NewReader(r.behind), &lookahead{replay: r})
}

type lookahead struct {
	*replay
	room []byte
}

func (l *lookahead) Read(p []byte) (n int, err error) {
	if l.end != nil || l.held > mostAhead {
		return 0, io.EOF
	}
	for n < len(p) && l.end == nil {
		var more int
		more, l.end = l.from.Read(p[n:])
		n += more
	}
	l.room = s2.Encode(l.room[:cap(l.room)], p[:n])
	l.ahead, l.held = append(l.ahead, slices.Clone(l.room)), l.held+len(l.room)
	return n, nil
}
