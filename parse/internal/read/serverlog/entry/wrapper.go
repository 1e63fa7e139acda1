package entry

import "bytes"

// wrapper takes off what a log collector has put around each line.
type wrapper struct {
	name string
	// around puts it in front of a decoder. A line that it does not know passes as it is.
	around func(decoder) decoder
}

const inJSON = "a collector's JSON"

// wrappers are tried in this order, and the first with the best reading wins.
func wrappers() []wrapper {
	return []wrapper{
		{"", func(d decoder) decoder { return d }},
		{"syslog", func(d decoder) decoder { return &syslog{decoder: d} }},
		{"a container's log", func(d decoder) decoder { return &container{decoder: d} }},
		{inJSON, func(d decoder) decoder { return &payload{decoder: d} }},
	}
}

// container reads the output of docker compose logs, of docker or kubectl logs --timestamps, and the files of a CRI runtime.
//
//	db-1  | 2026-03-02T10:00:05.120345678Z LINE
//	2026-03-02T10:00:05.120345678Z stderr F LINE
type container struct {
	decoder
	times  clock
	pieces pieces
}

func (c *container) take(l line) {
	const longestName = 80
	if bar := bytes.Index(l.text[:min(len(l.text), longestName)], []byte(" |")); bar > 0 && isName(bytes.TrimRight(l.text[:bar], " ")) {
		l.text = bytes.TrimPrefix(l.text[bar+len(" |"):], []byte(" "))
	}
	goesOn := false
	if at, length := c.times.stamp(l.text); length > 0 && l.text[dayLength] == 'T' {
		l.time, l.text = at, l.text[min(len(l.text), length+1):]
		if (hasPrefix(l.text, "stderr ") || hasPrefix(l.text, "stdout ")) && len(l.text) >= len("stderr F") {
			goesOn, l.text = l.text[len("stderr ")] == 'P', l.text[min(len(l.text), len("stderr F ")):]
		}
	}
	c.pieces.join(l, goesOn, c.decoder)
}

func (c *container) flush() { c.pieces.flush(c.decoder) }

func isName(text []byte) bool {
	return len(text) > 0 && !bytes.ContainsAny(text, " \t:")
}

// pieces joins a line that a container runtime has cut at 16 KiB.
type pieces struct{ held line }

func (p *pieces) join(l line, goesOn bool, next decoder) {
	switch {
	case p.held.number == 0 && !goesOn:
		next.take(l)
		return
	case p.held.number == 0:
		p.held = line{number: l.number, time: l.time, text: p.held.text[:0]}
	}
	if len(p.held.text) <= 2*MaxText {
		p.held.text = append(p.held.text, l.text...)
	}
	if !goesOn {
		next.take(p.held)
		p.held.number = 0
	}
}

func (p *pieces) flush(next decoder) {
	if p.held.number != 0 {
		next.take(p.held)
	}
	next.flush()
}

// payload reads JSON with an object on each line, as Docker's json-file driver and Cloud Logging write it.
//
//	{"log":"LINE\n","stream":"stderr","time":"2026-03-02T10:00:05.120345678Z"}
//	{"textPayload":"LINE\n\tLINE","timestamp":"2026-03-02T10:00:05.120345Z"}
type payload struct {
	decoder
	times  clock
	text   []byte
	pieces pieces
}

func (p *payload) take(l line) {
	var content []byte
	var at Stamp
	goesOn := false
	whole := eachMember(l.text, func(key, value []byte) {
		switch string(key) {
		case "log":
			content, goesOn = value, !bytes.HasSuffix(value, []byte(`\n`)) && len(value) >= 16<<10
		case "textPayload":
			content = value
		case "time", "timestamp":
			at, _ = p.times.stamp(value)
		}
	})
	if !whole || content == nil {
		p.decoder.take(l)
		return
	}
	p.text = Unescape(p.text[:0], content)
	for piece := range bytes.Lines(p.text) {
		p.pieces.join(line{number: l.number, text: trimLine(piece), time: at}, goesOn, p.decoder)
	}
}

func (p *payload) flush() { p.pieces.flush(p.decoder) }
