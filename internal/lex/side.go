package lex

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// The words for the sides of an experiment, as alternatives for a regular
// expression. The sure ones are no everyday words, and so count in a sentence too.
const (
	sureBaselines  = `master|baseline|unpatched|vanilla`
	otherBaselines = `main|base|head|before|old|upstream|stock|original|currently`
	patches        = `patch|patched|patches|patchset`
	versions       = `v\d+|000\d`
	otherChanges   = `after|new|fix|fixed`
	// loneChanges name a side only as a whole word of its own: "master-optimized" is a baseline.
	loneChanges = `optimi[sz]ed|modified|feature`

	BaselineWords = sureBaselines + `|` + otherBaselines
	ChangeWords   = patches + `|` + versions + `|` + otherChanges + `|` + loneChanges
	SideWords     = BaselineWords + `|` + ChangeWords
	// Without is what turns a change's word into a baseline's, as in "w/o patch".
	Without = `without|w/o|no|sans|pre|before|not|reverting`
)

var (
	baselineWord = regexp.MustCompile(`\b(` + BaselineWords + `)\d*\b`)
	changeWord   = regexp.MustCompile(`\b(` + patches + `|` + versions + `|` + otherChanges + `|patch(ed)?\d+)\b`)
	sureWord     = regexp.MustCompile(`(?i)(^|[^a-z\d])(` + sureBaselines + `|(?-i:HEAD)|` + patches + `|` + versions + `)($|[^a-z\d])`)
	plainWord    = regexp.MustCompile(`(?i)(` + sureBaselines + `)(\D|$)|` + patches)
	sideWord     = regexp.MustCompile(`(?i)^(` + SideWords + `)$`)
	withoutPatch = regexp.MustCompile(`\b(` + Without + `) ?(the |any |my |this )?(` + patches + `)\b`)
	setting      = regexp.MustCompile(`[\w.]+=[^\s+,;/]*`)
	// numberedBaseline is the first of a row of trials, as in "v1-baseline", "v2-huge-pages".
	numberedBaseline = regexp.MustCompile(`\b(` + versions + `) baseline\b`)
	addition         = regexp.MustCompile(`\+\s*\w`)
	ancestor         = regexp.MustCompile(`\w[~^]\d*$`)
	separators       = strings.NewReplacer("_", " ", "-", " ", ".", " ")
	stems            = strings.Split(BaselineWords+"|patch", "|")
)

// NamesBaseline reports whether a variant's name says that it is the
// baseline: "master" and "master+track_io_timing=on" do, "master+patch" does not.
func NamesBaseline(name string) bool {
	if !MayNameBaseline(name) {
		return false
	}
	words := tellingWords(name)
	return baselineWord.MatchString(words) && !changeWord.MatchString(words) && !addition.MatchString(words)
}

// NamesChange reports whether a name says that something was changed: "patched", "v3", "after".
func NamesChange(name string) bool { return changeWord.MatchString(tellingWords(name)) }

// NamesSide reports whether a name is that of a baseline or of a change.
func NamesSide(name string) bool { return NamesBaseline(name) || NamesChange(name) }

// Baselines returns the names that IsBaseline takes. Of "HEAD" and "HEAD~1" it returns the earlier commit.
func Baselines(names []string, given string) []string {
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !IsBaseline(name, given) })
	older := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !ancestor.MatchString(name) })
	if given == "" && len(older) == 1 {
		return older
	}
	return named
}

// IsBaseline tells the baseline by its name: the one that the user gave, alone
// or as in "io_method=sync", or else one that says so.
func IsBaseline(name, given string) bool {
	if given == "" {
		return NamesBaseline(name)
	}
	_, value, _ := strings.Cut(name, "=")
	return name == given || value == given
}

// IsSideWord reports whether the text is one word for a side, and nothing else.
func IsSideWord(text string) bool { return sideWord.MatchString(text) }

// HasSureWord reports whether a text names a side even amid prose: "master" and "v3" do, "before" does not.
func HasSureWord(text string) bool { return sureWord.MatchString(text) }

// SpeaksOfPatching reports a name that only a benchmark's side has, unlike "old", "v2" or the host "master1".
func SpeaksOfPatching(name string) bool { return plainWord.MatchString(name) }

// MayNameBaseline is quick, and true of every line in which NamesBaseline could find a name.
func MayNameBaseline(line string) bool { return stemMarks.MatchString(line) }

var stemMarks = regexp.AnyOfInAnyCase(stems...)

// tellingWords makes "master" of "branch=master", and "unpatched" of "without-patch".
func tellingWords(name string) string { return knownTellingWords(name) }

var knownTellingWords = group.Memo(tellingWordsAnew)

func tellingWordsAnew(name string) string {
	name = strings.ToLower(name)
	if _, value, isPair := strings.Cut(name, "="); isPair && setting.FindString(name) == name {
		name = value
	}
	name = separators.Replace(setting.ReplaceAllString(name, "="))
	name = numberedBaseline.ReplaceAllString(name, "baseline")
	return withoutPatch.ReplaceAllString(name, "unpatched")
}
