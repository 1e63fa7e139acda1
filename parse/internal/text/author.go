package text

import "github.com/pgverdict/pgverdict/internal/regexp"

// IsSentence reports whether a line has seven plain words in a row.
func IsSentence(line string) bool { return sentenceLike.MatchString(line) }

var sentenceLike = regexp.MustCompile(`(?:^| )(?:[A-Za-z][a-z']*,? ){7}`)

// IsProse reports whether a person wrote the file: it has a quotation, several messages, or two lines of sentences.
func (d *Doc) IsProse() bool {
	sentences := 0
	for _, line := range d.Lines {
		if line.Quote > 0 || line.Text == Boundary {
			return true
		}
		if !line.Claimed && sentenceLike.MatchString(line.Text) {
			sentences++
			if sentences == 2 {
				return true
			}
		}
	}
	return false
}
