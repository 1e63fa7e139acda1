package prose

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

// side is the part that a variant plays in a comparison.
type side int

const (
	neither side = iota
	baseline
	candidate
)

// maxName keeps a variant's name short enough for a table.
const maxName = 32

// mention is what a sentence says about a variant. Its side is neither if it names none.
type mention struct {
	side side
	name string
	// certain says that the word for it is not also an everyday one: "master" is certain, and "before" is not.
	certain bool
	// qualifier is the sentence's other words, such as "8 clients".
	qualifier string
	// settings are the key=value pairs that it names.
	settings []string
}

var (
	withoutPatch = regexp.MustCompile(`(?i)\b(` + lex.Without + `)[ -]?(applying )?(the |any |my |this |your )?(patch(es|ed|set)?|fix|changes?|attached( patch)?)\b|` +
		`\b(without|w/o) (the )?(v\d+|000\d)( patch)?\b|\b(patch(es)?|fix|change|with it|v\d+|000\d) (is |was )?(reverted|removed|backed out|not applied)\b|\b(query|test|thing|run) without it\b`)
	withPatch = regexp.MustCompile(`(?i)(\bwith|\bplus|\+) (the attached( patch(es)?)?|(my|these|this|your) (changes?|PR|pull request))\b`)
	// reference matches a variant that is only referred to, as in "compared to master".
	reference   = regexp.MustCompile(`(?i)\b(compared (to|with)|relative to|than|vs\.?|versus|against|on top of|applied (to|on)|(re)?based on(to)?) (the |current |today's )*(` + lex.BaselineWords + `|patch(ed)?)\b`)
	checkout    = regexp.MustCompile(`\bgit (checkout|switch)( -\S+)* `)
	clauseEnd   = regexp.MustCompile(`[,;]|: | - `)
	settingPair = regexp.MustCompile(`[\w.]+=[^\s,;+)]+`)
	technical   = regexp.MustCompile(`[\d_=+]`)
	// filler matches the words that add nothing to a variant's name.
	filler = regexp.MustCompile(`(?i)^(the|a|an|my|this|your|with|on|in|for|from|of|just|only|now|then|so|using|current|applied|branch|build|version|code|` +
		`results?|numbers|timings?|times|tps|ms|here|is|are|i|get|got|gives?|takes?|and|\+|default|same|box|machine|commit|change)$`)
)

// findVariant finds the variant that a sentence speaks of. The last clause that
// names one decides, and a certain word outweighs an everyday one.
//
//	Without the patch, 8 clients:      the baseline "unpatched", qualifier "8 clients"
//	v3 on top of master:               the candidate "v3"
//	Before:                            the baseline "before"
//	I vacuumed before each test:       neither
func findVariant(sentence string) mention { return knownFindVariant(sentence) }

var knownFindVariant = group.Memo(findVariantAnew)

func findVariantAnew(sentence string) mention {
	sentence = listMark.ReplaceAllString(sentence, "")
	sentence = reference.ReplaceAllString(rewriteNegations(sentence), "")
	sentence = withPatch.ReplaceAllString(sentence, "$1 patch")
	sentence = checkout.ReplaceAllString(sentence, "")
	clauses := clauseEnd.Split(sentence, -1)
	settings := slices.Clip(settingPair.FindAllString(strings.ToLower(sentence), -1))
	for _, certain := range []bool{true, false} {
		for i, clause := range slices.Backward(clauses) {
			words := wordsOf(clause)
			at := indexOfVariant(words, certain)
			if at < 0 {
				continue
			}
			m := mention{side: candidate, name: variantName(words[at:]), certain: certain, settings: settings}
			keys := group.Filter(words, func(w string) bool { return w == words[at] || lex.HasSureWord(w) })
			if lex.NamesBaseline(strings.Join(keys, " ")) {
				m.side = baseline
			}
			m.qualifier = qualifierOf(slices.Concat(clauses[:i], words[:at], nameParts(words[at]), words[at+1:], clauses[i+1:]))
			return m
		}
	}
	return mention{settings: settings}
}

// indexOfVariant finds the word for a variant in a clause, or returns -1. An
// everyday word counts only where it is all but the whole clause, as in "Results after".
func indexOfVariant(words []string, onlyCertain bool) int {
	if !onlyCertain && len(words) <= 4 && len(slices.DeleteFunc(slices.Clone(words), filler.MatchString)) == 1 {
		return slices.IndexFunc(words, lex.IsSideWord)
	}
	return slices.IndexFunc(words, lex.HasSureWord)
}

// qualifierOf joins the words of some pieces of a sentence, but for fillers and variants.
func qualifierOf(pieces []string) string {
	words := wordsOf(strings.ToLower(strings.Join(pieces, " ")))
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return filler.MatchString(w) || lex.HasSureWord(w) }), " ")
}

// rewriteNegations puts "unpatched" for "without the patch", "fix reverted" and their
// like. It leaves "v3 without 0002", which is still patched.
func rewriteNegations(sentence string) string {
	if at := withoutPatch.FindStringIndex(sentence); at != nil && strings.ContainsAny(sentence[at[0]:at[1]], "0123456789") &&
		lex.HasSureWord(sentence[:at[0]]+sentence[at[1]:]) {
		return sentence
	}
	return withoutPatch.ReplaceAllString(sentence, "unpatched")
}

// nameParts cuts "master-c8" into "master" and "c8". A name of one part gives none.
func nameParts(word string) []string {
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("-_/", r) })
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func wordsOf(clause string) []string {
	var words []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(clause, "()", "")) {
		word = strings.Trim(word, `#=*-[]():.!?"'~/`+"`")
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// variantName makes a name of the variant's word and the technical ones after it.
//
//	Master gives these results              master
//	patched with jit=off                    patched + jit=off
//	master looks rather slow today          master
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
			return fitToWidth(name, maxName)
		}
	}
	return fitToWidth(name, maxName)
}
