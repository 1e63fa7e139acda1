package entry

import (
	"bytes"
	"errors"

	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	// otherSeparator matches a record of csvlog up to its severity, as a spreadsheet saves it.
	otherSeparator = regexp.MustCompile(`^"?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[^,;\t\n]*(;|\t|, ).*\b[\da-f]{8}\.[\da-f]+"?(;|\t|, ).*\b(LOG|ERROR|FATAL)"?(;|\t|, )\s?"?[\dA-Z]{5}\b`)
	// regrouped matches JSON that does not have one object on each line.
	regrouped = regexp.MustCompile(`^(\[\s*\{|\{\r?\n)(?s:.*)("error_severity"\s*:|"textPayload"\s*:\s*"[^\n]*LOG:  )`)
)

// CheckShape refuses a log that another program has saved in a form of its own. Any other reader would find only scraps in it.
func CheckShape(head []byte) error {
	start := bytes.TrimSpace(head)
	switch {
	case !bytes.Contains(start, []byte("LOG")):
	case bytes.IndexByte(start, '\n') < 0 && bytes.IndexByte(start, '\r') >= 0 && mayBeLog(start):
		return errors.New(`the lines of this server's log end in CR alone; convert it with tr '\r' '\n'`)
	case otherSeparator.Match(start):
		return errors.New("the columns of this csvlog are not separated by commas alone; give the file as the server wrote it")
	case regrouped.Match(start):
		return errors.New("this server's log in JSON does not have one entry on each line; convert it with jq -c ., or with jq -c '.[]' if it is an array")
	}
	return nil
}
