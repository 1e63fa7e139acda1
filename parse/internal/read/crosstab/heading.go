package crosstab

import (
	"regexp"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/figure"
)

// statistic names what the author worked out; it is empty for a measurement.
type statistic string

const (
	mean      statistic = "average"
	geomean   statistic = "geometric mean"
	median    statistic = "median"
	minimum   statistic = "minimum"
	maximum   statistic = "maximum"
	total     statistic = "total"
	deviation statistic = "standard deviation"
	spread    statistic = "spread"
	change    statistic = "change"
)

func statisticOf(word string) statistic {
	switch word {
	case "avg", "average", "mean":
		return mean
	case "geomean", "gmean":
		return geomean
	case "median", "med":
		return median
	case "min", "minimum":
		return minimum
	case "max", "maximum":
		return maximum
	case "total", "sum":
		return total
	case "stddev", "stdev", "sd", "std", "deviation", "σ":
		return deviation
	case "cv", "stderr", "variance", "±", "+/-", "ci", "best", "worst", "noise", "spread":
		return spread
	case "change", "diff", "difference", "delta", "δ", "ratio", "speedup", "speed-up", "slowdown", "gain",
		"improvement", "overhead", "regression", "relative", "factor", "vs", "reduction":
		return change
	}
	return ""
}

// heading is what the name of a column or a row says about its cells.
type heading struct {
	// name is what is left without the unit, the quantity and the statistic;
	// title lacks only the unit.
	name, title    string
	unit, quantity string
	statistic      statistic
	variant        string
	labels         measure.Labels
	// skip marks a column that holds no results.
	skip bool
}

var (
	token        = regexp.MustCompile(`[^\s_,:()\[\]]+`)
	emptyBracket = regexp.MustCompile(`[(\[][\s,]*[)\]]`)
	quantityWord = regexp.MustCompile(`^(lat|latency|times?|timings?|runtime|duration|elapsed|throughput|reads|writes|hits|fsyncs|memory|rss|cycles|instructions|p\d\d)$`)
	timeWord     = regexp.MustCompile(`\b(lat|latency|times?|timings?|runtime|duration|elapsed|p\d\d)\b`)
	quotient     = regexp.MustCompile(`^(.{2,}?)(?: ?/ ?| - )(.{2,})$`)
	runName      = regexp.MustCompile(`(?i)^(run|rep|repeat|iter|iteration|try|trial|round|attempt|sample|pass|#)s?[ _.#-]*(no\.?|nr|\d*)$|^\d+(st|nd|rd|th)( run)?$|^r\d+$`)
	blandName    = regexp.MustCompile(`(?i)^(|n|no\.?|nr|i|results?|version|variant|branch|build|patch|name)$`)
	factorName   = regexp.MustCompile(`(?i)(^|[ _#])n?(clients?|threads?|jobs|conn(ection)?s?|scale|workers|rows|tuples|size|partitions?|batch|selectivity|concurrency|method|mode|mem|buffers)($|[ _])`)
	plainSide    = regexp.MustCompile(`(?i)master|patch|baseline|vanilla`)
)

func isVariantName(name string) bool { return label.NamesBaseline(name) || label.NamesChange(name) }

// parseHeading takes apart a name such as "master lat (ms)" or "tps_patched".
func parseHeading(raw string) heading {
	var h heading
	var name, title strings.Builder
	end, previous := 0, ""
	for _, at := range token.FindAllStringIndex(raw, -1) {
		gap, spelled := raw[end:at[0]], raw[at[0]:at[1]]
		word := strings.TrimSuffix(strings.ToLower(spelled), ".")
		kept, inTitle := "", spelled
		switch statistic := statisticOf(strings.Trim(word, "%")); {
		case isUnitWord(word, gap, previous):
			h.unit, inTitle = strings.TrimSuffix(spelled, "."), ""
		case word == "in" && figure.IsUnit(strings.Trim(raw[at[1]:], " )]")):
			inTitle = ""
		case word == "dev" && previous == "std":
		case statistic != "":
			if h.statistic != change {
				h.statistic = statistic
			}
			if strings.Contains(word, "%") {
				h.unit = "%"
			}
		case quantityWord.MatchString(word):
			h.quantity = strings.TrimSpace(h.quantity + " " + word)
		default:
			kept = spelled
		}
		name.WriteString(gap + kept)
		title.WriteString(gap + inTitle)
		end, previous = at[1], word
	}
	h.name, h.title = trimName(name.String()+raw[end:]), trimName(title.String()+raw[end:])
	if m := quotient.FindStringSubmatch(h.name); m != nil && isVariantName(m[1]) && isVariantName(m[2]) &&
		label.NamesBaseline(m[1]) != label.NamesBaseline(m[2]) || h.title == "" && isRelative(h.unit) {
		h.statistic = change
	}
	return h
}

// isUnitWord tells the unit in "patched_ms" from the words in "sleep 10 ms" and "dirty pages".
func isUnitWord(word, gap, previous string) bool {
	if !figure.IsUnit(word) && word != "%" {
		return false
	}
	switch {
	case strings.ContainsAny(gap, "([") || previous == "in":
		return word != "min" || timeWord.MatchString(previous) || previous == "in"
	case previous != "" && strings.Trim(previous, "0123456789.") == "" && word != "tps":
		return false
	case figure.IsTime(word):
		return word != "min" && word != "h" && word != "second" && (word != "s" || previous != "")
	}
	return word == "%" || strings.HasSuffix(word, "ps") || strings.Contains(word, "/") || previous != "" && len(word) == 2
}

func trimName(name string) string {
	name = emptyBracket.ReplaceAllString(name, "")
	name = strings.Trim(strings.Join(strings.Fields(name), " "), " _,:")
	if inner, ok := strings.CutPrefix(name, "("); ok && strings.IndexByte(inner, ')') == len(inner)-1 {
		return strings.TrimSuffix(inner, ")")
	}
	return strings.ReplaceAll(name, "__", "_")
}

var (
	unitInProse = regexp.MustCompile(`(?i)(\d[ -]?|\bper |/)?(?:\b(tps|qps|ms|msecs?|milliseconds|usecs?|microseconds|nanoseconds|secs|seconds)\b|(?:\bin | \(|time\()(s|sec|us|µs|ns|minutes|[kmg]i?b(?:/s)?)\b)`)
	rateInProse = regexp.MustCompile(`(?i)(?:^\W*|\(|\bin )(rows|tuples|queries|ops|operations|inserts|requests) ?(?:per |/ ?)s(?:ec(?:ond)?)?\b`)
	perSecond   = regexp.MustCompile(`(?i)transactions ?(per |/ ?)s(ec(ond)?)?\b`)
)

// unitsIn lists the different units that a sentence names, other than those of its own figures.
func unitsIn(sentence string) []string {
	var units []string
	if m := rateInProse.FindStringSubmatch(sentence); m != nil {
		units = append(units, strings.ToLower(m[1])+"/s")
	}
	for _, m := range unitInProse.FindAllStringSubmatch(perSecond.ReplaceAllString(sentence, "tps"), -1) {
		if word := m[2] + m[3]; m[1] == "" && (len(units) == 0 || !strings.EqualFold(units[0], word)) {
			units = append(units, word)
		}
	}
	return units
}
