package regexp

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func checkAlike(t *testing.T, source string, texts ...string) {
	t.Helper()
	theirs, err := regexp.Compile(source)
	if err != nil {
		return
	}
	ours, _ := Compile(source)
	for _, text := range texts {
		if ours.MatchString(text) != theirs.MatchString(text) || ours.Match([]byte(text)) != theirs.MatchString(text) ||
			!slices.Equal(ours.FindStringSubmatch(text), theirs.FindStringSubmatch(text)) || ours.ReplaceAllString(text, "$1") != theirs.ReplaceAllString(text, "$1") ||
			!reflect.DeepEqual(ours.FindAllStringSubmatch(text, 2), theirs.FindAllStringSubmatch(text, 2)) || ours.FindString(text) != theirs.FindString(text) ||
			!slices.Equal(ours.Split(text, -1), theirs.Split(text, -1)) || ours.ReplaceAllStringFunc(text, strconv.Quote) != theirs.ReplaceAllStringFunc(text, strconv.Quote) ||
			!reflect.DeepEqual(ours.FindAllStringIndex(text, -1), theirs.FindAllStringIndex(text, -1)) {
			t.Fatalf("%q differs on %q", source, text)
		}
	}
}

func TestResultsAreThoseOfTheStandardPackage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces ...string) (text string) {
		for range random.IntN(most + 1) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 20_000 {
		source := draw(7, "a", "k", "1", " ", ".", `\b`, `\B`, "^", "$", `\A`, `\z`, "(?i)", "(?m)", "(?s)", "|", "*", "+", "?", "{2}", "(a|)", "(?:^| )", `\pL`, `[^a]`, `\s`, "é", `\d`, `[0-4]`)
		var texts []string
		for range 20 {
			texts = append(texts, draw(5, "a", "A", "k", "K", "1", " ", "\n", "_", "-", "é", "É", "\u212a", "\xff"))
			texts = append(texts, strings.Replace(texts[len(texts)-1], "1", "7", 1))
		}
		checkAlike(t, source, texts...)
	}
}

func TestAnAutomatonThatWouldBeHugeIsBounded(t *testing.T) {
	const source = `a[ab]{14}c`
	random, r := rand.New(rand.NewPCG(1, 2)), lazily(source)
	var text strings.Builder
	for range 100_000 {
		text.WriteByte("ab"[random.IntN(2)])
	}
	if r.MatchString(text.String()) || !r.MatchString(text.String()+"abbbbbbbbbbbbbbc") || len(r.automaton().states) > mostStates {
		t.Errorf("wrong, or with %d states", len(r.automaton().states))
	}
}

func TestAllCoresMayBuildOneAutomaton(t *testing.T) {
	const source = `(?i)\b[aé][ab]{5}c$`
	ours, theirs := lazily(source), regexp.MustCompile(source)
	var cores sync.WaitGroup
	for core := range uint64(4) {
		cores.Go(func() {
			random := rand.New(rand.NewPCG(core, 2))
			for range 2000 {
				text := ""
				for range 5 + random.IntN(4) {
					text += []string{"a", "b", "A", "B", "é", " "}[random.IntN(6)]
				}
				if ours.MatchString(text+"c") != theirs.MatchString(text+"c") {
					t.Errorf("differs on %q", text)
				}
			}
		})
	}
	cores.Wait()
}

func FuzzResultsAreThoseOfTheStandardPackage(f *testing.F) {
	f.Add(`(?i)^time: (\d+)\b|ms$`, "Time: 12 ms")
	f.Fuzz(func(t *testing.T, source, text string) { checkAlike(t, source, text) })
}

func TestMarksAreFoundWhereverTheyStand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(letters string, least, most int) string {
		text := make([]byte, least+random.IntN(most-least+1))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 3000 {
		substrings := make([]string, 1+random.IntN(64))
		for i := range substrings {
			substrings[i] = draw("abc[", 1+len(substrings)/16, 9)
		}
		text := draw("abcAB[{", 0, 20)
		holds := func(text string) bool {
			return slices.ContainsFunc(substrings, func(s string) bool { return strings.Contains(text, s) })
		}
		if AnyOf(substrings...).MatchString(text) != holds(text) || AnyOfInAnyCase(substrings...).MatchString(text) != holds(strings.ToLower(text)) {
			t.Fatalf("%q in %q", substrings, text)
		}
	}
}
