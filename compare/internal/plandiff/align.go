package plandiff

import (
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
)

// Row is two nodes that do the same job, or one that the other plan has nothing like.
type Row struct {
	Base, Candidate *Node
	// Findings are the ways in which their work differs.
	Findings []Finding
}

// Kinds is empty for two nodes that are the same, and did the same work.
func (r Row) Kinds() []Kind { return kindsOf(!r.isSame(), r.Findings) }

func kindsOf(reshaped bool, findings []Finding) []Kind {
	kinds := group.Map(findings, func(f Finding) Kind { return f.Kind })
	if reshaped {
		return append([]Kind{Shape}, kinds...)
	}
	return kinds
}

func (r Row) isSame() bool {
	return r.Base != nil && r.Candidate != nil && r.Base.Title() == r.Candidate.Title()
}

// traits are what alignment goes by, as small numbers that are equal for equal words.
type traits struct{ title, relation, family int }

func traitsOf(nodes []*Node, numbers map[string]int) []traits {
	number := func(word string) int {
		if _, known := numbers[word]; !known {
			numbers[word] = len(numbers)
		}
		return numbers[word]
	}
	return group.Map(nodes, func(n *Node) traits { return traits{number(n.Title()), number(n.Relation), number(familyOf(n.Type))} })
}

// familyOf is equal for the methods of one job, and empty for a type that has no alternative.
func familyOf(nodeType string) string {
	if strings.HasPrefix(nodeType, "Nested Loop") {
		return "Join"
	}
	for _, family := range []string{"Join", "Aggregate", "Sort", "Append", "Gather", "SetOp"} {
		if strings.Contains(nodeType, family) {
			return family
		}
	}
	return ""
}

// likeness is 0 for nodes that are not to share a row. The number 0 stands for the empty word.
func (t traits) likeness(other traits) (score int32) {
	if t.title == other.title {
		score += 2
	}
	if t.relation == other.relation && t.relation != 0 {
		score += 3
	}
	if t.family == other.family && t.family != 0 {
		score++
	}
	return score
}

// align sets two plans side by side, each in its own order, so that the rows are as alike as they can be
// (Needleman and Wunsch, J. Mol. Biol. 48, 1970). Long plans go window by window, which keeps the time linear.
func align(base, candidate []*Node) (rows []Row) {
	const window = 2000
	numbers := map[string]int{"": 0}
	left, right := traitsOf(base, numbers), traitsOf(candidate, numbers)
	for i, j := 0, 0; i < len(base) || j < len(candidate); {
		endI, endJ := min(len(base), i+window), min(len(candidate), j+window)
		steps := bestSteps(left[i:endI], right[j:endJ])
		if endI < len(base) || endJ < len(candidate) { // the rest may match what lies beyond the window
			steps = steps[:len(steps)/2]
		}
		for _, step := range steps {
			var row Row
			if step != onlyCandidate {
				row.Base, i = base[i], i+1
			}
			if step != onlyBase {
				row.Candidate, j = candidate[j], j+1
			}
			rows = append(rows, row)
		}
	}
	return rows
}

type step uint8

const (
	both step = iota
	onlyBase
	onlyCandidate
)

func bestSteps(left, right []traits) (steps []step) {
	width := len(right) + 1
	choices, below, here := make([]step, (len(left)+1)*width), make([]int32, width), make([]int32, width)
	for j := range right {
		choices[len(left)*width+j] = onlyCandidate
	}
	for i := len(left) - 1; i >= 0; i-- {
		choices[i*width+len(right)] = onlyBase
		for j := len(right) - 1; j >= 0; j-- {
			best, choice := below[j], onlyBase
			if here[j+1] > best {
				best, choice = here[j+1], onlyCandidate
			}
			if score := left[i].likeness(right[j]); score > 0 && score+below[j+1] >= best {
				best, choice = score+below[j+1], both
			}
			here[j], choices[i*width+j] = best, choice
		}
		below, here = here, below
	}
	for i, j := 0, 0; i < len(left) || j < len(right); {
		choice := choices[i*width+j]
		if steps = append(steps, choice); choice != onlyCandidate {
			i++
		}
		if choice != onlyBase {
			j++
		}
	}
	return steps
}

// without returns the nodes whose titles the others lack, or have less often, in the order in which they run.
func without(nodes, others []*Node) (rest []*Node) {
	counts := map[string]int{}
	for _, n := range others {
		counts[n.Title()]++
	}
	var visit func(*Node)
	visit = func(n *Node) {
		for _, child := range n.children {
			visit(child)
		}
		if counts[n.Title()]--; counts[n.Title()] < 0 {
			rest = append(rest, n)
		}
	}
	visit(nodes[0])
	return rest
}
