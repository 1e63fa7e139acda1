package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// terminalControl matches what encoding/json leaves as it is, but a terminal would obey.
var terminalControl = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func writeJSON(w io.Writer, result *compare.Result, _ Options) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(result); err != nil {
		return err
	}
	data := out.Bytes()
	if bytes.ContainsFunc(data, func(r rune) bool { return r >= 0x7f }) {
		data = terminalControl.ReplaceAllFunc(data, func(match []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(match)[0]) })
	}
	_, err := w.Write(data)
	return err
}
