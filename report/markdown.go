package report

import (
	"io"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/markdown"
)

func writeMarkdown(w io.Writer, result *compare.Result, options Options) error {
	return markdown.Write(w, document(result, options, doc.Brief))
}
