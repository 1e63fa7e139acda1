// Package page draws a document as one HTML file that needs no network.
package page

import (
	"fmt"
	"html/template"
	"io"

	"github.com/pgverdict/pgverdict/report/internal/doc"
)

// Write writes d as a page. The same document gives the same bytes.
func Write(w io.Writer, d *doc.Document) error {
	v, err := newView(d)
	if err != nil {
		return err
	}
	if v.Assets, err = loadAssets(v.hasCharts, v.hasGrids, v.hasTrees); err != nil {
		return err
	}
	t, err := template.New("").Funcs(template.FuncMap{"prose": prose, "breakable": breakable, "link": link}).ParseFS(files, "assets/*.html")
	if err != nil {
		return fmt.Errorf("reading the page's templates: %w", err)
	}
	return t.ExecuteTemplate(w, "page.html", v)
}
