package prose

import (
	"strings"

	"github.com/pgverdict/pgverdict/parse/internal/text"
)

// readCaptions reads the names of variants below their blocks, where every
// block has one directly below it and the first has none above.
//
//	Time: 41.0 ms
//	^^^ master       the heading of the 41.0 ms
//	Time: 35.2 ms
//	^^^ patched
func readCaptions(doc *text.Doc, entries []*entry) {
	if len(entries) < 2 || entries[0].heading.side != neither {
		return
	}
	captions := make([]heading, len(entries))
	for i, e := range entries {
		if len(e.below) == 0 {
			return
		}
		line := doc.Lines[e.below[0]]
		caption := strings.Trim(line.Text, " \t^<-")
		if line.Number != e.LastLine+1 || !isShort(caption) || strings.HasSuffix(caption, ":") {
			return
		}
		captions[i].parse(caption)
		if captions[i].side == neither {
			return
		}
		captions[i].lines = e.below[:1]
	}
	for i, e := range entries {
		e.heading = captions[i]
	}
}
