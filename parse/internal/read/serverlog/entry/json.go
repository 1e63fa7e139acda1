package entry

import "bytes"

// jsonDecoder reads jsonlog, and CloudNativePG's log, which has the columns of csvlog in an object "record".
type jsonDecoder struct {
	times *clock
	sink  Sink
	open  Entry
	head  headFields
}

func (d *jsonDecoder) take(l line) {
	if isBlank(l.text) {
		return
	}
	d.open.reset(l.number)
	d.head = headFields{}
	whole := eachMember(l.text, d.member)
	switch {
	case whole && d.head.fill(&d.open, d.times):
		d.sink.Entry(&d.open)
	case d.head.severity != nil || !whole && hasPrefix(l.text, `{"timestamp":`):
		d.sink.Damaged(l.number)
	default:
		d.sink.Foreign(l.number, l.text)
	}
}

func (d *jsonDecoder) member(key, value []byte) {
	var text *[]byte
	switch string(key) {
	case "timestamp", "log_time":
		d.head.time = value
	case "pid", "process_id":
		d.head.pid = value
	case "session_id":
		d.head.session = value
	case "session_start", "session_start_time":
		d.head.started = value
	case "error_severity":
		d.head.severity = value
		if bytes.IndexByte(value, '\\') >= 0 {
			d.head.severity = Unescape(nil, value)
		}
	case "message":
		text = &d.open.Message
	case "detail":
		text = &d.open.Detail
	case "context":
		text = &d.open.Context
	case "statement", "query":
		text = &d.open.Statement
	}
	if text != nil {
		d.open.Cut = d.open.Cut || len(value) > MaxText
		*text = Unescape((*text)[:0], value[:min(len(value), MaxText)])
	}
}

func (d *jsonDecoder) flush() {}
