package figure

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	direction = regexp.MustCompile(`(?i)\d ?[%x×] (faster|slower)\b`)
	// aboutBaseline matches a claim that may be of the baseline or be denied: "master is 9% slower", "not 2x faster".
	aboutBaseline = regexp.MustCompile(`(?i)\b(` + lex.BaselineWords + `|without|not)\b[^=:\d]*\d[\d.,]* ?[%x×]`)
)

// CheckDirection returns a note and true if the text calls the candidate faster
// where it is slower, or the reverse. For times of 100 ms and then 120 ms:
//
//	20% slower              right
//	20% faster              wrong
//	master is 20% faster    not judged
func CheckDirection(text string, base, candidate float64, better measure.Direction) (note.Draft, bool) {
	m := direction.FindAllStringSubmatch(text, 2)
	if len(m) != 1 || aboutBaseline.MatchString(text) {
		return note.Draft{}, false
	}
	if better != measure.Higher && better != measure.Lower || base <= 0 || base == candidate {
		return note.Draft{}, false
	}
	said, is := strings.ToLower(m[0][1]), "slower"
	if (candidate > base) == (better == measure.Higher) {
		is = "faster"
	}
	return MismatchNote("the change", said, unit.Change(100*(candidate/base-1))+", which is "+is), said != is
}
