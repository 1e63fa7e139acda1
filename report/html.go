package report

import (
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/page"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

func writeHTML(w io.Writer, result *compare.Result, options Options) error {
	d, err := summarized(result, options)
	if err != nil {
		return err
	}
	return page.Write(w, d)
}

// summarized is the document with its own text, which a page lets the reader copy.
func summarized(result *compare.Result, options Options) (*doc.Document, error) {
	d := document(result, options, doc.Everywhere)
	var summary strings.Builder
	err := plain.Write(&summary, document(result, options, doc.Brief), plain.Options{})
	d.Summary = summary.String()
	return d, err
}
