package report

import (
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/page"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

func writeHTML(w io.Writer, result *compare.Result, options Options) error {
	d := document(result, options)
	var summary strings.Builder
	if err := plain.Write(&summary, d, plain.Options{}); err != nil {
		return err
	}
	d.Summary = summary.String()
	return page.Write(w, d)
}
