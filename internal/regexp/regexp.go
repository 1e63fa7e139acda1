// Package regexp is the standard package of that name, made quick for readers that try many expressions on
// every line and find that nearly all fail. An expression is compiled when it is first used, and an automaton
// tells whether a text matches at all before the standard package is asked where.
package regexp

import (
	"regexp"
	"sync"
)

// Regexp has those methods of the standard one that pgverdict uses, with the same results. Goroutines may share it.
type Regexp struct {
	source string
	// Each is made when it is first needed.
	compiled lazy[regexp.Regexp]
	searcher lazy[automaton]
	matched  lazy[shapes]
}

type lazy[T any] struct {
	once  sync.Once
	value *T
}

func (l *lazy[T]) get(create func() *T) *T {
	l.once.Do(func() { l.value = create() })
	return l.value
}

func (r *Regexp) standard() *regexp.Regexp {
	return r.compiled.get(func() *regexp.Regexp { return regexp.MustCompile(r.source) })
}

func (r *Regexp) automaton() *automaton {
	return r.searcher.get(func() *automaton { return newAutomaton(r.source) })
}

func (r *Regexp) shapes() *shapes {
	return r.matched.get(func() *shapes { return newShapes(r.automaton().program) })
}

// declared has all that MustCompile was given, for CompileAll.
var declared sync.Map

// MustCompile panics at the first use of an expression that is malformed.
func MustCompile(source string) *Regexp {
	if known, found := declared.Load(source); found {
		return known.(*Regexp)
	}
	r := lazily(source)
	declared.Store(source, r)
	return r
}

func lazily(source string) *Regexp { return &Regexp{source: source} }

// CompileAll lets a test find a malformed expression that nothing has used yet.
func CompileAll() (err error) {
	for source := range declared.Range {
		if _, err = regexp.Compile(source.(string)); err != nil {
			break
		}
	}
	return err
}

// Compile is for an expression that a user gave.
func Compile(source string) (*Regexp, error) {
	if _, err := regexp.Compile(source); err != nil {
		return nil, err
	}
	return lazily(source), nil
}

// QuoteMeta escapes a text.
func QuoteMeta(text string) string { return regexp.QuoteMeta(text) }

func (r *Regexp) String() string { return r.source }

func (r *Regexp) fails(text string) bool { return search(r.automaton(), text) == failed }

// MatchString reports whether the text holds a match.
func (r *Regexp) MatchString(text string) bool {
	found := search(r.automaton(), text)
	return found == matched || found == undecided && r.standard().MatchString(text)
}

// Match reports whether the text holds a match.
func (r *Regexp) Match(text []byte) bool {
	found := search(r.automaton(), text)
	return found == matched || found == undecided && r.standard().Match(text)
}
