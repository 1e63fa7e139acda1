package hide

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/label"
)

// ErrUnpairable is for a stored result without its constants that stands beside other results.
var ErrUnpairable = errors.New("a result that was stored with --hide-constants cannot be paired with others, since it no longer says which " +
	"statement is which; store it without that flag, and give the flag when you compare")

// Select turns a value or a pattern that the user gave for a label into one that picks the same among the hidden labels,
// and that may be printed. The name is empty if any label may be meant.
func (n Names) Select(name, pattern string) (string, error) {
	pattern = Passwords(pattern)
	if n.shown == nil {
		return pattern, nil
	}
	shown := n.shown[name]
	if shown == nil {
		shown = map[string]string{}
		for _, other := range slices.Sorted(maps.Keys(n.shown)) {
			maps.Copy(shown, n.shown[other])
		}
	}
	if as, exact := shown[pattern]; exact {
		return as, nil
	}
	values := slices.Collect(maps.Keys(shown))
	before := group.Filter(values, func(value string) bool { return label.Fits(pattern, value) })
	after := group.Filter(values, func(value string) bool { return label.Fits(pattern, shown[value]) })
	switch {
	case len(after) > 0 && (len(before) == 0 || slices.Equal(before, after)):
		return pattern, nil
	case len(before) == 1:
		return shown[before[0]], nil
	case len(before) > 1:
		return "", fmt.Errorf("a pattern for %s picks %d values by the constants that --hide-constants hides; name each in full", name, len(before))
	}
	// It picked nothing, and must not pick more without its constants: no text has the number 0.
	without := n.withoutConstants(name, pattern)
	if without == pattern && !numbered.MatchString(pattern) && strings.Contains(pattern, "'") {
		without = constantsInSQL(pattern)
	}
	if without != pattern {
		return n.withNumber(without, 0), nil
	}
	return pattern, nil
}
