package figure

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/note"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

var (
	direction = regexp.MustCompile(`(?i)\d ?[%x×] (faster|slower)\b`)
	// turned matches a sentence that may speak of the baseline, or deny.
	turned = regexp.MustCompile(`(?i)\b(` + lex.BaselineWords + `|without|not)\b[^=:\d]*\d[\d.,]* ?[%x×]`)
)

// WrongWay notes a text that calls the candidate faster where it is slower, or the reverse.
func WrongWay(text string, base, candidate float64, better measure.Direction) (note.Draft, bool) {
	m := direction.FindAllStringSubmatch(text, 2)
	if len(m) != 1 || turned.MatchString(text) || better != measure.Higher && better != measure.Lower || base <= 0 || base == candidate {
		return note.Draft{}, false
	}
	said, is := strings.ToLower(m[0][1]), "slower"
	if (candidate > base) == (better == measure.Higher) {
		is = "faster"
	}
	return Disagrees("the change", said, unit.Change(100*(candidate/base-1))+", which is "+is), said != is
}
