package regexp

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// These bound an automaton's memory. A text that needs more is left to the standard package.
const mostStates, mostWideSteps = 500, 5000

// automaton is a deterministic one. Its states are made as texts reach them.
type automaton struct {
	program *syntax.Prog
	// anchored says that a match can begin only where the text does.
	anchored bool
	// looksBack says that the character before a place can matter. Where it cannot, far fewer steps change the state.
	looksBack bool
	start     *state

	mutex     sync.Mutex
	states    map[string]*state
	wideSteps int
}

type outcome uint8

const (
	open outcome = iota
	matched
	failed
	undecided
)

// state has the instructions at which the search stands after some text.
type state struct {
	// outcome is open unless the rest of the text does not matter. atEnd is that if the text ends here.
	outcome, atEnd outcome
	threads        []uint32
	// last stands for the character before, as far as ^ and \b can tell; -1 at the start.
	last rune
	// next is where each ASCII character leads, and wide where any other does.
	next [utf8.RuneSelf]atomic.Pointer[state]
	wide sync.Map
}

var final = [...]*state{matched: {outcome: matched}, failed: {outcome: failed}, undecided: {outcome: undecided}}

func newAutomaton(source string) *automaton {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		panic(err)
	}
	a := &automaton{program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0, states: map[string]*state{}}
	a.looksBack = slices.ContainsFunc(program.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&(syntax.EmptyBeginLine|syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
	})
	a.start = a.stateOf([]uint32{uint32(program.Start)}, -1)
	return a
}

func search[Text string | []byte](a *automaton, text Text) outcome {
	s := a.start
	for i := 0; i < len(text); i++ {
		var next *state
		c := rune(text[i])
		if c < utf8.RuneSelf {
			next = s.next[c].Load()
		} else {
			var size int
			c, size = utf8.DecodeRuneInString(string(text[i:min(len(text), i+utf8.UTFMax)]))
			if known, found := s.wide.Load(c); found {
				next = known.(*state)
			}
			i += size - 1
		}
		if next == s && s.outcome == open { // the processor need not wait for this load to start the next
			continue
		}
		if next == nil {
			next = a.step(s, c)
		}
		if s = next; s.outcome != open {
			return s.outcome
		}
	}
	return s.atEnd
}

// step works out where a character leads, and keeps that.
func (a *automaton) step(from *state, c rune) *state {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if c >= utf8.RuneSelf && a.wideSteps == mostWideSteps {
		return final[undecided]
	}
	reading, isMatch := a.follow(from, c)
	var threads []uint32
	for _, inst := range reading {
		if inst.Op == syntax.InstRuneAny || inst.Op == syntax.InstRuneAnyNotNL && c != '\n' || inst.Op != syntax.InstRuneAnyNotNL && inst.MatchRune(c) {
			threads = append(threads, inst.Out)
		}
	}
	if !a.anchored {
		threads = append(threads, uint32(a.program.Start))
	}
	last, to := ' ', final[matched]
	if a.looksBack && syntax.IsWordChar(c) {
		last = 'a'
	} else if a.looksBack && c == '\n' {
		last = '\n'
	}
	if slices.Sort(threads); !isMatch {
		to = a.stateOf(slices.Compact(threads), last)
	}
	if c < utf8.RuneSelf {
		from.next[c].Store(to)
	} else {
		a.wideSteps++
		from.wide.Store(c, to)
	}
	return to
}

func (a *automaton) stateOf(threads []uint32, last rune) *state {
	spelled := binary.AppendVarint(nil, int64(last))
	for _, thread := range threads {
		spelled = binary.AppendUvarint(spelled, uint64(thread))
	}
	key := string(spelled)
	switch known := a.states[key]; {
	case known != nil:
		return known
	case len(threads) == 0:
		return final[failed]
	case len(a.states) == mostStates:
		return final[undecided]
	}
	s := &state{atEnd: failed, threads: threads, last: last}
	if _, isMatch := a.follow(s, -1); isMatch {
		s.atEnd = matched
	}
	a.states[key] = s
	return s
}

// follow takes all steps that read nothing, given the next character or -1. It returns the instructions that read one.
func (a *automaton) follow(s *state, next rune) (reading []*syntax.Inst, isMatch bool) {
	holds, seen := syntax.EmptyOpContext(s.last, next), make([]bool, len(a.program.Inst))
	for pending := slices.Clone(s.threads); len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch inst := &a.program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstFail:
		default:
			reading = append(reading, inst)
		}
	}
	return reading, false
}
