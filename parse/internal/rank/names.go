package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

const monitors = `(^|[^a-z])(vm|mp|pid|d|net)stat|iostat|nmon|monitor`

const plainWords = `results?|bench|benchmarks?|pgbench|perf|performance|final|all|tests?|runs?|tps|report|comparison|full|v|\d+`

var (
	document = regexp.MustCompile(`(?i)\.(md|markdown|rst|adoc|org|html?|tex|ipynb)$`)
	script   = regexp.MustCompile(`(?i)\.(sh|bash|ps1|bat|py|rb|pl|go|rs|c|h|java|js|ts|r|gp|gnuplot|plt|ya?ml|toml)$`)
	// summary has no other word that could name a case, as "order_summary.txt" has.
	summary = regexp.MustCompile(`(?i)^((` + plainWords + `)[-_. ]*)*(readme|summary|summaries|conclusions?|overview|changelog|todo)([-_. ]*(` + plainWords + `))*(\.\w+)*$`)
	manual  = regexp.MustCompile(`(?i)(^|/)(docs?|notes|reports?|blog|wiki)/`)
	backup  = regexp.MustCompile(`(?i)(\.(bak|orig|swp|tmp)|~)$`)
	monitor = regexp.MustCompile(`(?i)` + monitors)
	// watcher names what monitors and servers leave beside the runs.
	watcher = regexp.MustCompile(`(?i)` + monitors + `|(^|[^a-z])(sar|top|stats?|metrics|(pg_?)?data|postgres(ql)?|pg|server)([^a-z]|$)|^\.`)
	digits  = regexp.MustCompile(`\d+`)
)

// NamesWatcher reports whether a file or a folder is named as a monitor's or a server's, and so is no result.
func NamesWatcher(file *block.File) bool { return watcher.MatchString(path.Base(file.Path)) }

// NamesMonitor reports a file of which nobody expects a figure to be read.
func NamesMonitor(file *block.File) bool { return monitor.MatchString(path.Base(file.Path)) }

// NamesScript reports a file that is named as code or as its settings.
func NamesScript(file *block.File) bool { return script.MatchString(path.Base(file.Path)) }

func stem(file *block.File) string {
	return strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
}

// shapeOf is equal for the names of run1.txt and run2.md, in any folder.
func shapeOf(file *block.File) string { return digits.ReplaceAllString(stem(file), "0") }

// IsToldByName reports a document, a script or a summary.
func IsToldByName(file *block.File) bool {
	name := path.Base(file.Path)
	return document.MatchString(name) || script.MatchString(name) || summary.MatchString(name)
}

var resultName = regexp.MustCompile(`(?i)result|bench|run|tps|tim(e|ing)|quer|out`)

// Likeliest returns the file, of some that gave nothing, which most likely holds the results.
func Likeliest(files []*block.File) *block.File {
	signs := func(f *block.File) int {
		if IsToldByName(f) {
			return -1
		}
		return 2*min(len(f.Notes), 1) + len(resultName.FindAllString(path.Base(f.Path), 1))
	}
	return slices.MaxFunc(files, func(x, y *block.File) int { return signs(x) - signs(y) })
}
