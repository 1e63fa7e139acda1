package paths

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/regexp"
	"github.com/pgverdict/pgverdict/measure"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// inBrackets matches the number of "run (2)".
var inBrackets = regexp.MustCompile(` \((\d+)\)$`)

// takeSide takes out the word that says which snapshot of a pair this is: the
// last "before" or "after", or else the last word of their kind.
//
//	io.pre             before, leaving "io"
//	ioEnd              after, leaving "io"
//	after_cold_start   after, leaving "cold_start"
func (n *name) takeSide() {
	var chosen span
	plain := false
	for _, at := range letters.FindAllStringIndex(n.words, -1) {
		if camel := camelSide.FindStringSubmatchIndex(n.words[at[0]:at[1]]); camel != nil {
			at[0] += camel[4]
		}
		word := strings.ToLower(n.words[at[0]:at[1]])
		isPlain := word == "before" || word == "after"
		if m := sideWord.FindStringSubmatch(word); m != nil && (isPlain || !plain) {
			chosen, plain, n.side = span{at[0], at[1], incidental}, isPlain, block.After
			if m[1] != "" {
				n.side = block.Before
			}
		}
	}
	n.take(chosen)
}

// takeRunNumbers takes out the numbers that a word marks as those of repeats.
//
//	q1-run2       repeat 2, leaving "q1"
//	r3_select     repeat 3, leaving "select"
//	pgbench_16_2  repeat 2, leaving "pgbench_16"
func (n *name) takeRunNumbers() {
	if m := inBrackets.FindStringSubmatchIndex(n.words); m != nil {
		n.take(span{m[2] - 1, m[2], filler}, span{m[3], m[3] + 1, filler})
	}
	if m := twoNumbers.FindStringSubmatchIndex(n.words); m != nil {
		n.runWord = n.words[m[2]:m[3]]
		n.addRepeat(n.words[m[4]:m[5]])
		n.take(span{m[4], m[5], asRun})
		return
	}
	for m := runPart.FindStringSubmatchIndex(n.words); m != nil; m = runPart.FindStringSubmatchIndex(n.words) {
		n.runWord = strings.TrimRight(n.words[m[2]:m[3]], "=#"+separators)
		n.addRepeat(n.words[m[4]:m[5]])
		// "q1-run2" is the case q1, but "run2" must stay apart from "warmup".
		if m[1]-m[0] == len(n.words) {
			m[2] += len(n.runWord)
		}
		n.take(span{m[2], m[3], filler}, span{m[4], m[5], asRun})
	}
}

// takeLabels takes out the key=value pairs.
//
//	select,clients=8   clients=8, leaving "select"
//	master-jit=off     jit=off, leaving "master"
func (n *name) takeLabels() {
	if !strings.Contains(n.words, "=") {
		return
	}
	var stretches []span
	for _, at := range labelPiece.FindAllStringIndex(n.words, -1) {
		if prefix := variantPrefix.FindString(n.words[at[0]:at[1]]); strings.Contains(n.words[at[0]+len(prefix):at[1]], "=") {
			at[0] += len(prefix)
		}
		stretches = append(stretches, n.readPairs(at[0], at[1])...)
	}
	n.take(stretches...)
}

// readPairs makes labels of "a=1_b=2", which stands in the words from start to end, and returns their stretches.
func (n *name) readPairs(start, end int) []span {
	segments := strings.Split(n.words[start:end], "=")
	if len(segments) < 2 || segments[0] == "" {
		return nil
	}
	var stretches []span
	pairs, key, keyStart, at := measure.Labels{}, segments[0], start, start+len(segments[0])+1
	for i, segment := range segments[1:] {
		cut := len(segment)
		if i < len(segments)-2 {
			if cut = strings.Index(segment, "-"); cut <= 0 {
				cut = strings.Index(segment, "_")
			}
			if cut <= 0 {
				return nil
			}
		}
		pairs[key], n.lastKey = segment[:cut], key
		stretches = append(stretches, span{keyStart, at, filler}, span{at, at + cut, role(key)})
		key, keyStart, at = strings.Trim(segment[cut:], separators), at+cut, at+len(segment)+1
	}
	n.labels = label.Merge(n.labels, pairs)
	return stretches
}
