package text

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	// escape matches a terminal's control sequences: colours, modes and window titles.
	escape = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|_[^\a\x1b]*\a|[()][0-9A-B]|[=>])`)
	// shownEscape matches those whose ESC a pager, a browser or a logger has spelled out.
	shownEscape = regexp.MustCompile(`(\^\[|ESC|\\e|\\033|#033|\\x1[bB]|\\u001[bB]|[←␛\x{fffd}])(\[[\d;]*[mK]|\[\?\d+[hl]|\(B)`)
	// bareColour matches a colour whose ESC is lost, and lookalike what only starts like one.
	bareColour = regexp.MustCompile(`\[(\d{1,2}(;\d{0,3})*)?m(\[0?K)?`)
	lookalike  = regexp.MustCompile(`^\[(\d+m(s\b|sec|in\b|[,\])]| ?(-|\.\.) ?\d)|m[\pL\d_./\]-])`)
	entity     = regexp.MustCompile(`&(gt|lt|amp|quot|apos|nbsp|thinsp|minus|rarr|times|micro|plusmn|#\d{2,5}|#[xX][[:xdigit:]]{2,4});`)
)

// cleanCharacters undoes what encodings, terminals and web pages do to a line.
//
//	^[[32mtps = 812^[[0m    tps = 812
//	9 ms -&gt; 7 ms         9 ms -> 7 ms
func cleanCharacters(line string) string {
	if isPlainASCII(line) {
		return line
	}
	if !utf8.ValidString(line) {
		line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte has a meaning
	}
	if strings.Contains(line, "\x1b") {
		line = escape.ReplaceAllString(line, "")
	}
	if strings.Contains(line, "[") && strings.ContainsAny(line, "mK?") {
		line = withoutBareColours(shownEscape.ReplaceAllString(line, ""))
	}
	if strings.Contains(line, "&") {
		line = entity.ReplaceAllStringFunc(line, unescape)
	}
	return norm.NFC.String(normalizeCharacters(line))
}

// needsCare marks the bytes that cleanCharacters may have to deal with.
var needsCare = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = c >= 0x7f || c < ' ' && c != '\t' || c == '[' || c == '&'
	}
	return marks
}()

func isPlainASCII(line string) bool {
	for ; len(line) >= 4; line = line[4:] {
		if needsCare[line[0]] || needsCare[line[1]] || needsCare[line[2]] || needsCare[line[3]] {
			return false
		}
	}
	for i := range len(line) {
		if needsCare[line[i]] {
			return false
		}
	}
	return true
}

func unescape(name string) string {
	if text := html.UnescapeString(name); !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	return " "
}

// withoutBareColours makes "tps = 812" of "[1;32mtps = 812[0m". It leaves
// "[4ms, 8ms)" and "[master]", which only begin like a colour.
func withoutBareColours(line string) string {
	var kept strings.Builder
	from := 0
	for _, at := range bareColour.FindAllStringIndex(line, -1) {
		if !lookalike.MatchString(line[at[0]:min(len(line), at[1]+8)]) {
			kept.WriteString(line[from:at[0]])
			from = at[1]
		}
	}
	return kept.String() + line[from:]
}

// normalizeCharacters applies backspaces, drops invisible characters, and makes
// ASCII of Unicode's minus signs and spaces. A space between thousands stays.
func normalizeCharacters(line string) string {
	kept := make([]byte, 0, len(line))
	for at, r := range line {
		switch {
		case r == '\b':
			_, size := utf8.DecodeLastRune(kept)
			kept = kept[:len(kept)-size]
		case r == '\a', r >= utf8.RuneSelf && strings.ContainsRune("\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff", r):
		case r == '\u2212', r == '\u2011':
			kept = append(kept, '-')
		case r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) && !groupsDigits(line[:at], line[at+utf8.RuneLen(r):]):
			kept = append(kept, ' ')
		default:
			kept = utf8.AppendRune(kept, r)
		}
	}
	return string(kept)
}

// groupsDigits reports whether a space between the two texts may separate
// thousands: it may between "tps 12" and "345", but not before "3456".
func groupsDigits(before, after string) bool {
	const digits = "0123456789"
	before, after = before[max(0, len(before)-4):], after[:min(len(after), 4)]
	lead := len(before) - len(strings.TrimRight(before, digits))
	return lead >= 1 && lead <= 3 && len(after)-len(strings.TrimLeft(after, digits)) == 3
}

// Fold leaves single spaces between the words of a line, and none around them.
func Fold(line string) string {
	line = strings.Trim(line, " ")
	for i := range len(line) {
		if c := line[i]; c < ' ' || c >= utf8.RuneSelf {
			return strings.Join(strings.Fields(line), " ")
		}
	}
	word, rest, hasGap := strings.Cut(line, "  ")
	if !hasGap {
		return line
	}
	var folded strings.Builder
	for folded.Grow(len(line)); hasGap; word, rest, hasGap = strings.Cut(strings.TrimLeft(rest, " "), "  ") {
		folded.WriteString(word)
		folded.WriteByte(' ')
	}
	folded.WriteString(word)
	return folded.String()
}
