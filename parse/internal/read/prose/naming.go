package prose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/lex"
)

type side int

const (
	neither side = iota
	baseline
	candidate
)

// maxName keeps a variant's name short enough for a table.
const maxName = 32

// naming is what a sentence says about a variant.
type naming struct {
	side side
	name string
	// strong says that the word for it is not also an everyday one, such as "before".
	strong bool
	// qualifier is the sentence's other words, such as "8 clients".
	qualifier string
	// settings are the key=value pairs that it names.
	settings []string
}

var (
	withoutPatch = regexp.MustCompile(`(?i)\b(` + lex.Without + `)[ -]?(applying )?(the |any |my |this |your )?(patch(es|ed|set)?|fix|changes?|attached( patch)?)\b|` +
		`\b(without|w/o) (the )?(v\d+|000\d)( patch)?\b|\b(patch(es)?|fix|change|with it|v\d+|000\d) (is |was )?(reverted|removed|backed out|not applied)\b|\b(query|test|thing|run) without it\b`)
	withPatch   = regexp.MustCompile(`(?i)(\bwith|\bplus|\+) (the attached( patch(es)?)?|(my|these|this|your) changes?)\b`)
	reference   = regexp.MustCompile(`(?i)\b(compared (to|with)|relative to|than|vs\.?|versus|against|on top of|applied (to|on)|(re)?based on(to)?) (the |current |today's )*(` + lex.BaselineWords + `|patch(ed)?)\b`)
	checkout    = regexp.MustCompile(`\bgit (checkout|switch)( -\S+)* `)
	clauseEnd   = regexp.MustCompile(`[,;]|: | - `)
	settingPair = regexp.MustCompile(`[\w.]+=[^\s,;+)]+`)
	technical   = regexp.MustCompile(`[\d_=+]`)
	filler      = regexp.MustCompile(`(?i)^(the|a|an|my|this|your|with|on|in|for|of|just|only|now|then|so|using|current|applied|branch|build|version|code|` +
		`results?|numbers|timings?|times|tps|ms|here|is|are|i|get|got|gives?|takes?|and|\+|default|same|box|machine|commit|change)$`)
)

// nameVariant finds the variant that a sentence speaks of. Its last clause that names one decides.
func nameVariant(sentence string) naming {
	sentence = reference.ReplaceAllString(unnegated(sentence), "")
	sentence = withPatch.ReplaceAllString(sentence, "$1 patch")
	sentence = checkout.ReplaceAllString(sentence, "")
	clauses := clauseEnd.Split(sentence, -1)
	for _, strong := range []bool{true, false} {
		for i, clause := range slices.Backward(clauses) {
			words := wordsOf(clause)
			at := slices.IndexFunc(words, lex.HasSureWord)
			// An everyday word counts only where it is all but the whole heading.
			if rest := slices.DeleteFunc(slices.Clone(words), filler.MatchString); !strong && len(rest) == 1 && len(words) <= 4 {
				at = slices.IndexFunc(words, lex.IsSideWord)
			}
			if at < 0 {
				continue
			}
			n := naming{side: candidate, name: variantName(words[at:]), strong: strong}
			n.settings = settingPair.FindAllString(strings.ToLower(sentence), -1)
			if keys := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w != words[at] && !lex.HasSureWord(w) }); lex.NamesBaseline(strings.Join(keys, " ")) {
				n.side = baseline
			}
			others := wordsOf(strings.ToLower(strings.Join(slices.Concat(clauses[:i], words[:at], otherParts(words[at]), words[at+1:], clauses[i+1:]), " ")))
			n.qualifier = strings.Join(slices.DeleteFunc(others, func(w string) bool { return filler.MatchString(w) || lex.HasSureWord(w) }), " ")
			return n
		}
	}
	return naming{settings: settingPair.FindAllString(strings.ToLower(sentence), -1)}
}

// unnegated puts "unpatched" for the ways of saying so. "v3 without 0002" is still patched.
func unnegated(sentence string) string {
	if at := withoutPatch.FindStringIndex(sentence); at != nil && strings.ContainsAny(sentence[at[0]:at[1]], "0123456789") &&
		lex.HasSureWord(sentence[:at[0]]+sentence[at[1]:]) {
		return sentence
	}
	return withoutPatch.ReplaceAllString(sentence, "unpatched")
}

// otherParts takes "c8" from a name such as master-c8.
func otherParts(word string) []string {
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("-_/", r) })
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func wordsOf(clause string) []string {
	var words []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(clause, "()", "")) {
		if word = strings.Trim(word, `#=*-[]():.!?"'~`+"`"); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// variantName keeps the variant's word and the technical ones after it.
func variantName(words []string) string {
	name := strings.ToLower(words[0][:1]) + words[0][1:]
	if words[0] == strings.ToUpper(words[0]) {
		name = strings.ReplaceAll(strings.ToLower(words[0]), "head", "HEAD")
	}
	joint := " "
	for _, word := range words[1:] {
		switch {
		case slices.Contains([]string{"and", "+", "with", "plus"}, strings.ToLower(word)):
			joint = " + "
		case filler.MatchString(word):
		case technical.MatchString(word) || lex.HasSureWord(word) || repeating.MatchString(word) || len(words) <= 3 ||
			strings.ContainsAny(name[len(name)-1:], "0123456789") && len(words) <= 5:
			name, joint = name+joint+word, " "
		default:
			return shortened(name, maxName)
		}
	}
	return shortened(name, maxName)
}
