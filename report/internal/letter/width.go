package letter

import (
	"strings"
	"unicode"
)

// A mail cannot ask how wide the screen is, so it is laid out for a phone and stretches elsewhere. All are pixels.
const (
	// phoneWidth is what a client's margins leave of 375.
	phoneWidth = 342
	// padding is that of a cell, on both sides together.
	padding = 6
	// longestWord is the most that a column claims for one word; a longer one is broken.
	longestWord = 120
	// longestName is the most that a row's name may be beside its figures, where it wraps.
	longestName = 240
)

// textWidth estimates text in 13 px Helvetica, a little too wide. An error only moves a line break.
func textWidth(text string) int {
	tenths := 0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;!|'/()[]-fijlrtI", r):
			tenths += 42
		case strings.ContainsRune("%@mwMW", r):
			tenths += 118
		case r >= 0x1100 && !unicode.In(r, unicode.Latin, unicode.Greek): // ideographs and symbols
			tenths += 130
		case unicode.IsUpper(r):
			tenths += 96
		default:
			tenths += 75
		}
	}
	return (tenths + 9) / 10
}

// wordWidth is the least in which the text wraps only at its spaces.
func wordWidth(text string) int {
	widest := 0
	for word := range strings.FieldsSeq(text) {
		widest = max(widest, textWidth(word))
	}
	return widest
}

// isLongName reports a name that needs a line of its own: beside a bar, it would be broken or run to many lines.
func isLongName(name string) bool {
	return wordWidth(name) > longestWord || textWidth(name) > longestName
}
