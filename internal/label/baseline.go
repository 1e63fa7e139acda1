package label

import (
	"regexp"
	"strings"
)

var (
	setting      = regexp.MustCompile(`[\w.]+=[^\s+,;/]*`)
	withoutPatch = regexp.MustCompile(`\b(without|w/o|no|sans|pre|before|not) ?(the |any |my |this )?patch(es|ed|set)?\b`)
	baselineWord = regexp.MustCompile(`\b(master|main|base|baseline|head|before|old|unpatched|vanilla|upstream|stock|original|currently)\d*\b`)
	changeWord   = regexp.MustCompile(`\b(patch\d*|patched\d*|patches|patchset|fix|fixed|after|new|v\d+|000\d)\b`)
	addition     = regexp.MustCompile(`\+\s*\w`)
	ancestor     = regexp.MustCompile(`\w[~^]\d*$`)
	separators   = strings.NewReplacer("_", " ", "-", " ", ".", " ")
)

// NamesBaseline reports whether a variant's name says that it is the
// baseline: "master" and "master+track_io_timing=on" do, "master+patch" does not.
func NamesBaseline(name string) bool {
	words := wordsOf(name)
	return baselineWord.MatchString(words) && !changeWord.MatchString(words) && !addition.MatchString(words)
}

// NamesAncestor reports whether a name is git's for an earlier commit: "HEAD~1", "main^".
func NamesAncestor(name string) bool { return ancestor.MatchString(name) }

// NamesChange reports whether a name says that something was changed: "patched", "v3", "after".
func NamesChange(name string) bool { return changeWord.MatchString(wordsOf(name)) }

// wordsOf leaves of a name the words that can tell which side it is.
func wordsOf(name string) string {
	name = strings.ToLower(name)
	if _, value, isPair := strings.Cut(name, "="); isPair && setting.FindString(name) == name {
		name = value // as in branch=master
	}
	name = separators.Replace(setting.ReplaceAllString(name, "="))
	return withoutPatch.ReplaceAllString(name, "unpatched")
}
