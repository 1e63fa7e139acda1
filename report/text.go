package report

import (
	"io"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

func writeText(w io.Writer, result *compare.Result, options Options) error {
	return plain.Write(w, document(result, options, doc.Brief), plain.Options{Width: options.Width, Color: options.Color})
}
