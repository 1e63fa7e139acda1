package hide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/internal/sets"
	"github.com/pgverdict/pgverdict/measure"
)

// Numbering is the mark before the numbers that keep texts apart once their constants are gone.
// Numbers hold only among the sets that were hidden together.
type Numbering string

// A history that is hidden by itself has its own mark, so that it cannot pair with another set by chance.
const (
	Together     Numbering = "#"
	HistoryAlone Numbering = "h"
)

var (
	numbered = regexp.MustCompile(`(?s)^(.*\?.*) \[[#h]\d+\]$`)
	// position is how pgbench's statements begin.
	position = regexp.MustCompile(`^\d+: `)
	// tuning is a value that tunes the server, such as 64MB or off.
	tuning = regexp.MustCompile(`(?i)^(?:-?[\d.]+ ?[a-z]{0,3}|on|off|true|false|\(hidden\)|)$`)
)

// Names tells what became of the values of labels. The zero value has hidden no constants.
type Names struct {
	numbering Numbering
	// shown is keyed by a label's name and then its value, and numbers by a value.
	shown   map[string]map[string]string
	numbers map[string]int
	// statements are known to be SQL, however they begin.
	statements map[string]bool
	// assigned are the names to which a session gave a constant, as SET app.tenant = 'acme' does.
	// A variant may be named after one of those constants.
	assigned, constants map[string]bool
}

// ConstantsIn hides those of some sets. Each text that loses any gets a number, in the order of their first appearance.
//
//	SELECT f(7), in every variant    SELECT f(?) [#1]
//	SELECT f(3)                      SELECT f(?) [#2]
func ConstantsIn(numbering Numbering, all ...*measure.Set) Names {
	n := Names{
		numbering: numbering, shown: map[string]map[string]string{}, numbers: map[string]int{},
		statements: map[string]bool{}, assigned: map[string]bool{}, constants: map[string]bool{},
	}
	for _, set := range all {
		n.learn(set)
	}
	for _, set := range all {
		// The order of a map must not decide the numbers.
		sets.Visit(set, func(item sets.Item) { n.numberInOrder(*item.Labels) })
		for _, settings := range set.Settings {
			n.numberInOrder(settings.Values)
		}
		for _, file := range set.Files {
			n.numberInOrder(file.Labels)
			for _, b := range file.Blocks {
				n.numberInOrder(b.Labels)
			}
		}
		changes{label: n.show, setting: n.show, detail: constantsInSQL, message: constantsInMessage, text: constantsInAdvice, event: constantsInEvent}.applyTo(set)
	}
	return n
}

// learn finds the texts that are SQL, or constants, by where they were read.
func (n Names) learn(set *measure.Set) {
	sessions := map[string]measure.Labels{}
	for _, file := range set.Files {
		if slices.ContainsFunc(file.Blocks, func(b measure.Block) bool { return b.Format == "psql" }) {
			sessions[file.Source] = label.Merge(file.Labels)
		}
	}
	own := slices.Concat(label.Identity(), label.Summarized(), []string{label.Variant, label.Heading, label.Benchmark})
	learnAssigned := func(values map[string]string, ofPath measure.Labels) {
		for name, value := range values {
			if ofPath[name] == "" && !slices.Contains(own, name) && (strings.Contains(name, ".") || !tuning.MatchString(value)) {
				n.assigned[name], n.constants[value] = true, true
			}
		}
	}
	for _, series := range set.Series {
		if len(series.Runs) > 0 && sessions[series.Runs[0].Source] != nil {
			learnAssigned(series.Labels, sessions[series.Runs[0].Source])
			if !series.Unechoed {
				n.statements[series.Labels[label.Benchmark]] = true
			}
		}
	}
	for _, settings := range set.Settings {
		if ofPath := sessions[settings.Source]; ofPath != nil {
			learnAssigned(settings.Values, ofPath)
		}
	}
	for _, row := range set.Counters {
		n.statements[row.Labels[metric.Query]] = true
	}
}

func (n Names) numberInOrder(values map[string]string) {
	var fresh []string
	for name, value := range values {
		if _, known := n.shown[name][value]; !known {
			fresh = append(fresh, name)
		}
	}
	slices.Sort(fresh)
	for _, name := range fresh {
		n.show(name, values[name])
	}
}

func (n Names) show(name, value string) string {
	if shown, known := n.shown[name][value]; known {
		return shown
	}
	shown := n.withoutConstants(name, value)
	if shown != value {
		if n.numbers[value] == 0 {
			n.numbers[value] = len(n.numbers) + 1
		}
		shown = n.withNumber(shown, n.numbers[value])
	}
	if n.shown[name] == nil {
		n.shown[name] = map[string]string{}
	}
	n.shown[name][value] = shown
	return shown
}

func (n Names) withNumber(text string, number int) string {
	return fmt.Sprintf("%s [%s%d]", text, n.numbering, number)
}

func (n Names) withoutConstants(name, value string) string {
	// What was stored with its number keeps that.
	if m := numbered.FindStringSubmatch(value); m != nil && n.hideValue(name, m[1]) == m[1] {
		return value
	}
	return n.hideValue(name, value)
}

func (n Names) hideValue(name, value string) string {
	switch place := position.FindString(value); {
	case value == "" || value == hidden:
		return value
	case n.assigned[name], name == label.Variant && n.constants[value]:
		return "?"
	case name == label.Statement && place != "":
		return place + constantsInSQL(value[len(place):])
	case n.statements[value]:
		return constantsInSQL(value)
	}
	return constantsInText(value)
}

// LacksConstants reports whether a set has labels whose constants were hidden, and which so pair with no other's.
func LacksConstants(set *measure.Set) bool {
	found := false
	sets.VisitMeasured(set, func(item sets.Item) {
		for _, value := range *item.Labels {
			found = found || strings.HasSuffix(value, "]") && numbered.MatchString(value)
		}
	})
	return found
}
