package label

import (
	"regexp"
	"strings"
)

var (
	setting      = regexp.MustCompile(`[\w.]+=[^\s+,;/]*`)
	withoutPatch = regexp.MustCompile(`\b(without|w/o|no|sans|pre|before|not) ?(the |any |my |this )?patch(es|ed|set)?\b`)
	baselineWord = regexp.MustCompile(`\b(master|main|base|baseline|head|before|old|unpatched|vanilla|upstream)\d*\b`)
	changeWord   = regexp.MustCompile(`\b(patch|patched|patches|patchset|fix|fixed|after|new|v\d+|000\d)\b`)
	addition     = regexp.MustCompile(`\+\s*\w`)
	separators   = strings.NewReplacer("_", " ", "-", " ", ".", " ")
)

// NamesBaseline reports whether a variant's name says that it is the
// baseline: "master" and "master+track_io_timing=on" do, "master+patch" does not.
func NamesBaseline(name string) bool {
	name = strings.ToLower(name)
	if _, value, isPair := strings.Cut(name, "="); isPair && setting.FindString(name) == name {
		name = value // as in branch=master
	}
	name = separators.Replace(setting.ReplaceAllString(name, "="))
	name = withoutPatch.ReplaceAllString(name, "unpatched")
	return baselineWord.MatchString(name) && !changeWord.MatchString(name) && !addition.MatchString(name)
}
