package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"strings"
)

//go:embed assets/*.html assets/*.css assets/*.js
//go:embed assets/third_party/echarts/echarts.min.js
//go:embed assets/third_party/echarts/LICENSE* assets/third_party/echarts/NOTICE
var files embed.FS

const library = "third_party/echarts/"

// assets are the parts of a page that do not come from its document.
type assets struct {
	Policy  string
	Style   template.CSS
	Scripts []template.JS
	// Licences go wherever the chart library goes.
	Licences []licence
}

type licence struct {
	Of, Text string
}

func loadAssets(withCharts, withGrids, withTrees bool) (assets, error) {
	var r assetReader
	a := assets{
		Style:   template.CSS(r.read("page.css", "tables.css", "charts.css", "print.css")),
		Scripts: []template.JS{r.module("page.js", "print.js", "tables.js", "sources.js")},
	}
	if withCharts || withGrids {
		a.Scripts = append(a.Scripts, template.JS(r.read(library+"echarts.min.js")))
		a.Licences = []licence{
			{"Apache ECharts", r.read(library+"NOTICE", library+"LICENSE")},
			{"d3, in ECharts", r.read(library + "LICENSE-d3")},
			{"ZRender", r.read(library + "LICENSE-zrender")},
			{"tslib", r.read(library + "LICENSE-tslib")},
		}
	}
	if withCharts {
		a.Scripts = append(a.Scripts, r.module("chart-parts.js", "picture.js", "chart-rows.js", "chart-plots.js",
			"chart-stack.js", "chart-cursor.js", "chart-zoom.js", "chart-controls.js", "charts.js"))
	}
	if withGrids {
		a.Style += template.CSS(r.read("grid.css"))
		a.Scripts = append(a.Scripts, r.module("chart-parts.js", "picture.js", "grid-scales.js", "grid-panel.js",
			"grid-controls.js", "grid-map.js", "grid-save.js", "grid-address.js", "grid.js"))
	}
	if withTrees {
		a.Style += template.CSS(r.read("trees.css"))
	}
	a.Policy = policy(a.Scripts)
	return a, r.err
}

// policy lets these scripts run and nothing load. ECharts styles its tooltips
// inline, and a chart passes through a data: image when it is saved.
func policy(scripts []template.JS) string {
	hashes := make([]string, len(scripts))
	for i, script := range scripts {
		sum := sha256.Sum256([]byte(script))
		hashes[i] = "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; script-src " + strings.Join(hashes, " ") +
		"; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
}

type assetReader struct {
	err error
}

// read joins files. Line ends become LF, as they do before a browser hashes a script.
func (r *assetReader) read(names ...string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		data, err := files.ReadFile("assets/" + name)
		if err != nil {
			r.err = errors.Join(r.err, fmt.Errorf("reading the page's assets: %w", err))
		}
		texts[i] = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return strings.Join(texts, "\n")
}

// module joins scripts that share one scope.
func (r *assetReader) module(names ...string) template.JS {
	return template.JS("(() => {\n\"use strict\";\n" + r.read(names...) + "})();\n")
}
