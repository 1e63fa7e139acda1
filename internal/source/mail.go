package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

const (
	// mailHeadBytes is as much as a bufio.Reader shows; mail servers write long headers.
	mailHeadBytes = 4096
	maxMail       = 1 << 30
	maxMailLines  = 10_000_000
)

var (
	// envelope is the line that starts each message of an mbox.
	envelope = regexp.MustCompile(`^From \S.* \d\d:\d\d`)
	// headerField allows every name that RFC 5322 does, and the space before the colon that its section 4.5 tolerates.
	headerField = regexp.MustCompile(`^([!-9;-~]+)[ \t]*:`)
	// transportField is one that only mail software writes.
	transportField = regexp.MustCompile(`(?i)^(message-id: *($|<)|mime-version: *1|received: *(from|by) |return-path: *<|delivered-to:.*@|` +
		`dkim-signature:|arc-seal:|(references|in-reply-to): *<)`)
	// pageField shows that the headers were copied from an archive's page, or run into the text.
	pageField   = regexp.MustCompile(`^(Lists|Views|Time):`)
	escapedFrom = regexp.MustCompile(`^>+From `)
)

// mailLine is a line without its end, and its place in the file as it was saved.
type mailLine struct {
	text   string
	number int
}

// isMail asks for more than "Key: value" lines, with which results may start too.
func isMail(head []byte) bool {
	if first, _, _ := bytes.Cut(head, []byte("\n")); bytes.IndexByte(first, ':') < 0 && !bytes.Contains(first, []byte("From ")) {
		return false
	}
	lines := strings.Split(strings.TrimPrefix(string(head), utf8BOM), "\n")
	mbox := envelope.MatchString(lines[0])
	if mbox {
		lines = lines[1:]
	}
	var transport, sender, subject bool
	for i, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		if line == "" || i == len(lines)-1 {
			break
		}
		if !isHeaderLine(line) || pageField.MatchString(line) {
			return false
		}
		transport = transport || transportField.MatchString(line)
		sender = sender || strings.HasPrefix(line, "From:") && (mbox || strings.Contains(line, "@"))
		subject = subject || strings.HasPrefix(line, "Subject:")
	}
	return transport || sender && (subject || mbox)
}

func isHeaderLine(line string) bool {
	return strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") || headerField.MatchString(line)
}

// openMail visits the text of all messages as one stream, and then each attachment.
func (f file) openMail(content io.Reader) error {
	lines, cutShort, err := readMailLines(content)
	if err != nil {
		return f.named(err)
	}
	box := mailbox{names: map[string]bool{}}
	for _, message := range splitMbox(lines) {
		box.addMessage(message, 0)
	}
	body, numbers := box.text()
	if last := len(box.body) - 1; cutShort && last >= 0 && box.body[last] == lines[len(lines)-1] {
		body = body[:len(body)-1]
	}
	// A text that could not be decoded is among the attachments with its reason, and is not empty as well.
	if len(body) > 0 || len(box.attachments) == 0 {
		if err := f.walker.deliver(Stream{Name: f.name, Path: f.path, Content: bytes.NewReader(body), Lines: numbers}, f.visit); err != nil {
			return err
		}
	}
	for _, a := range box.attachments {
		if err := f.openAttachment(a); err != nil {
			return err
		}
	}
	return nil
}

func (f file) openAttachment(a attachment) error {
	f.name, f.path = f.name+"/"+a.name, path.Join(f.path, a.name)
	if a.skipped != "" {
		return f.skip(a.skipped)
	}
	if f.depth == maxLayers {
		return fmt.Errorf("%s: over the limit of %d layers of mail, archives and compression; unpack the outer ones first", f.name, maxLayers)
	}
	return f.inside("mail", bytes.NewReader(a.content)).unwrap()
}

func readMailLines(content io.Reader) (lines []mailLine, cutShort bool, err error) {
	var chunks []string
	var pending bytes.Buffer
	size, count := 0, 0
	for err == nil {
		var n int64
		if n, err = io.CopyN(&pending, content, 1<<20); err != nil && !errors.Is(err, io.EOF) {
			return nil, false, err
		}
		fresh := pending.Bytes()[pending.Len()-int(n):]
		size, count = size+int(n), count+bytes.Count(fresh, []byte("\n"))
		if size > maxMail || count > maxMailLines {
			return nil, false, refusal("the mail is over the limit of 1 GiB or 10,000,000 lines a file; save only the messages that matter")
		}
		if end := bytes.LastIndexByte(fresh, '\n'); end >= 0 {
			chunks = append(chunks, string(pending.Next(pending.Len()-len(fresh)+end+1)))
		} else if pending.Len() > 16<<20 {
			return nil, false, refusal(fmt.Sprintf("line %d is over the limit of 16 MiB", count+1))
		}
	}
	lines = make([]mailLine, 0, count+1)
	for _, chunk := range append(chunks, pending.String()) {
		for line := range strings.Lines(chunk) {
			lines = append(lines, mailLine{strings.TrimRight(line, "\r\n"), len(lines) + 1})
		}
	}
	return lines, pending.Len() > 0, nil
}

// splitMbox returns the messages without their envelopes. Anything but an mbox is one message.
func splitMbox(lines []mailLine) [][]mailLine {
	if len(lines) == 0 || !envelope.MatchString(lines[0].text) {
		return [][]mailLine{lines}
	}
	var messages [][]mailLine
	start := 1
	for i := 1; i < len(lines); i++ {
		switch line := lines[i].text; {
		case strings.HasPrefix(line, "From ") && envelope.MatchString(line) && i+1 < len(lines) && headerField.MatchString(lines[i+1].text):
			messages, start = append(messages, lines[start:i]), i+1
		case strings.HasPrefix(line, ">") && escapedFrom.MatchString(line):
			lines[i].text = line[1:]
		}
	}
	return append(messages, lines[start:])
}

// mailbox gathers what the messages of one file hold.
type mailbox struct {
	body        []mailLine
	attachments []attachment
	names       map[string]bool
}

// attachment has either content or a reason to be skipped.
type attachment struct {
	name, skipped string
	content       []byte
}

// text returns the body, and a number for each of its lines. A number tells a
// run from its neighbour, so where lines outnumber those saved, they count on.
func (m *mailbox) text() (body []byte, numbers []int) {
	last := 0
	for _, line := range m.body {
		last = max(line.number, last+1)
		body, numbers = append(append(body, line.text...), '\n'), append(numbers, last)
	}
	return body, slices.Clip(numbers)
}

// attach keeps files of one name apart, for they may be different experiments.
func (m *mailbox) attach(a attachment, line int) {
	if a.name = path.Base("/" + placeOf(a.name)); a.name == "/" || len(a.name) > maxNameBytes {
		a.name = fmt.Sprintf("line%d", line)
	} else if m.names[a.name] {
		a.name = fmt.Sprintf("line%d/%s", line, a.name)
	}
	m.names[a.name], m.attachments = true, append(m.attachments, a)
}
