package text

import (
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/lex"
	"github.com/pgverdict/pgverdict/internal/regexp"
)

var (
	// behindPrefix matches a line of pgbench's summary with something in front.
	behindPrefix = regexp.MustCompile(`^(.{0,200}?\S.{0,200}?)\b(transaction type: |scaling factor: \d|query mode: |number of clients: \d|number of threads: \d)`)
	summarySigns = regexp.AnyOf("transaction type: ", "scaling factor: ", "query mode: ", "number of ")
	prefixWord   = regexp.MustCompile(`[\pL\d][\pL\d_.@-]*`)
)

// learnPrefix finds the prefix of a tool that has no entry in the list. It is what stands, in
// one form, in front of several lines that only begin pgbench's summary. Its numbers may be
// any, and a word that changes names the host.
//
//	[db1] out: scaling factor: 40
//	[db1] out: query mode: simple
//	[db2] out: scaling factor: 40    "[", a host, and "] out: "
func (d *Doc) learnPrefix(candidates []int) []prefix {
	const least = 3
	if len(candidates) < least {
		return nil
	}
	var starts []string
	for _, i := range candidates {
		if !summarySigns.MatchString(d.Lines[i].Text) {
			continue
		}
		if m := behindPrefix.FindStringSubmatch(d.Lines[i].Text); m != nil {
			starts = append(starts, strings.TrimRight(m[1], " "))
		}
	}
	if len(starts) < least {
		return nil
	}
	formOf := func(start string) string { return prefixWord.ReplaceAllString(start, "\x00") }
	alike := group.Filter(starts, func(start string) bool { return formOf(start) == formOf(starts[0]) })
	if len(alike) < least || !prefixWord.MatchString(starts[0]) {
		return nil
	}
	words := group.Map(alike, func(start string) []string { return prefixWord.FindAllString(start, -1) })
	pattern, writer := regexp.QuoteMeta(formOf(starts[0])), ""
	for at, word := range words[0] {
		piece := prefixWord.String()
		switch {
		case lex.StartsWithDigit(word) && strings.Count(word, ".") != 3: // a time, and no address
		case !slices.ContainsFunc(words, func(other []string) bool { return other[at] != word }):
			piece = regexp.QuoteMeta(word)
		case writer == "":
			piece, writer = "("+piece+")", "host"
		}
		pattern = strings.Replace(pattern, "\x00", piece, 1)
	}
	compiled, err := regexp.Compile(`^` + pattern + ` ?`)
	if err != nil {
		return nil
	}
	return []prefix{{pattern: compiled, writer: writer}}
}
