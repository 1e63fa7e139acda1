package source

import (
	"cmp"
	"fmt"
	"mime"
	"net/mail"
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

// maxMailDepth bounds parts within parts; each level reads its lines again.
const maxMailDepth = 16

var (
	signatureType = regexp.MustCompile(`^application/(x-)?(pgp|pkcs7)-signature$`)
	patchType     = regexp.MustCompile(`^(text|application)/(x-)?(patch|diff)$`)
	// looseParameter reads those that mime.ParseMediaType refuses, such as an unquoted "=".
	looseParameter = regexp.MustCompile(`;\s*([\w-]+)\s*=\s*(?:"([^"]*)"|([^;]*))`)
)

// part is a message, or one of its parts.
type part struct {
	mediaType, encoding, filename string
	parameters                    map[string]string
	attached                      bool
	// line is where it starts in the file.
	line int
	body []mailLine
}

func parsePart(lines []mailLine, defaultType string) part {
	var head strings.Builder
	p := part{body: lines}
	if len(lines) > 0 {
		p.line = lines[0].number
	}
	for len(p.body) > 0 && isHeaderLine(p.body[0].text) {
		head.WriteString(headerField.ReplaceAllString(p.body[0].text, "$1:") + "\n")
		p.body = p.body[1:]
	}
	if len(p.body) > 0 && p.body[0].text == "" {
		p.body = p.body[1:]
	}
	message, err := mail.ReadMessage(strings.NewReader(head.String() + "\n"))
	if err != nil {
		return part{mediaType: "text/plain", line: p.line, body: lines}
	}
	p.mediaType, p.parameters = parseField(message.Header.Get("Content-Type"))
	p.mediaType = cmp.Or(p.mediaType, defaultType)
	p.encoding, _ = parseField(message.Header.Get("Content-Transfer-Encoding"))
	disposition, details := parseField(message.Header.Get("Content-Disposition"))
	p.filename = decodeWords(cmp.Or(details["filename"], p.parameters["name"]))
	p.attached = disposition == "attachment" || p.filename != ""
	return p
}

func parseField(field string) (value string, parameters map[string]string) {
	if value, parameters, err := mime.ParseMediaType(field); err == nil {
		return value, parameters
	}
	parameters = map[string]string{}
	for _, m := range looseParameter.FindAllStringSubmatch(field, -1) {
		parameters[strings.ToLower(m[1])] = m[2] + strings.TrimSpace(m[3])
	}
	value, _, _ = strings.Cut(field, ";")
	return strings.ToLower(strings.TrimSpace(value)), parameters
}

func (m *mailbox) addMessage(lines []mailLine, depth int) {
	p := parsePart(lines, "text/plain")
	if len(m.body) > 0 {
		m.body = append(m.body, mailLine{"\f", p.line})
	}
	m.addPart(p, depth)
}

func (m *mailbox) addPart(p part, depth int) {
	var err error
	switch extension := strings.ToLower(path.Ext(p.filename)); {
	case depth > maxMailDepth:
		m.skip(p, fmt.Sprintf("it is over the limit of %d levels of parts in a mail", maxMailDepth))
	case strings.HasPrefix(p.mediaType, "multipart/"):
		m.addParts(p, depth+1)
	case p.mediaType == "message/rfc822":
		var lines []mailLine
		if lines, err = p.lines(); err == nil {
			m.addMessage(lines, depth+1)
		}
	case signatureType.MatchString(p.mediaType):
		m.skip(p, "it is a signature")
	case patchType.MatchString(p.mediaType), extension == ".patch", extension == ".diff":
		m.skip(p, "it is a patch")
	case !p.attached && (p.mediaType == "text/plain" || p.mediaType == "text/html"):
		err = m.addText(p)
	default:
		var content []byte
		if content, err = p.content(); err == nil {
			m.attach(attachment{name: p.filename, content: content}, p.line)
		}
	}
	if err != nil {
		m.skip(p, err.Error())
	}
}

func (m *mailbox) skip(p part, reason string) {
	m.attach(attachment{name: p.filename, skipped: reason}, p.line)
}

func (m *mailbox) addText(p part) error {
	lines, err := p.lines()
	switch {
	case p.mediaType == "text/html":
		lines = htmlAsText(lines)
	case strings.EqualFold(p.parameters["format"], "flowed"):
		lines = unflow(lines, strings.EqualFold(p.parameters["delsp"], "yes"))
	}
	m.body = append(m.body, lines...)
	return err
}

func (m *mailbox) addParts(whole part, depth int) {
	parts, closed := whole.split()
	if len(parts) == 0 {
		m.body = append(m.body, whole.body...) // an archive kept the header, but only the text
		return
	}
	if last := len(parts) - 1; !closed {
		m.skip(parts[last], "the mail is cut short in this part; save it again")
		parts = parts[:last]
	}
	if whole.mediaType == "multipart/alternative" && len(parts) > 0 {
		m.addAlternative(parts, depth)
		return
	}
	for _, p := range parts {
		m.addPart(p, depth)
	}
}

// addAlternative takes the plain text, or else the richest version. Apple Mail
// puts attachments inside the rich one, so those are taken in any case.
func (m *mailbox) addAlternative(versions []part, depth int) {
	chosen := slices.IndexFunc(versions, func(p part) bool {
		return p.mediaType == "text/plain" && slices.ContainsFunc(p.body, func(l mailLine) bool { return strings.TrimSpace(l.text) != "" })
	})
	if chosen < 0 {
		chosen = len(versions) - 1
	}
	for i, version := range versions {
		before := len(m.body)
		if i == chosen || strings.HasPrefix(version.mediaType, "multipart/") {
			m.addPart(version, depth)
		}
		if i != chosen {
			m.body = m.body[:before]
		}
	}
}

// split works on lines, which mime/multipart would not keep the numbers of.
func (p part) split() (parts []part, closed bool) {
	delimiter, defaultType, start := "--"+p.parameters["boundary"], "text/plain", -1
	if delimiter == "--" {
		return nil, false
	}
	if p.mediaType == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	for i, line := range p.body {
		rest, found := strings.CutPrefix(strings.TrimRight(line.text, " \t"), delimiter)
		if !found || rest != "" && rest != "--" {
			continue
		}
		if start >= 0 && start < i {
			parts = append(parts, parsePart(p.body[start:i], defaultType))
		}
		if start = i + 1; rest == "--" {
			return parts, true
		}
	}
	if start < 0 {
		return nil, false
	}
	return append(parts, parsePart(p.body[start:], defaultType)), false
}
