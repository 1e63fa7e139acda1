package group

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// Memo keeps what some work made of the latest short texts, such as the names that thousands of files share.
// Goroutines may share it, and none may change a result.
func Memo[T any](work func(string) T) func(string) T {
	type done struct {
		text   string
		result T
	}
	const longest = 160
	var slots [1024]atomic.Pointer[done]
	seed := maphash.MakeSeed()
	return func(text string) T {
		if len(text) > longest {
			return work(text)
		}
		slot := &slots[maphash.String(seed, text)%uint64(len(slots))]
		d := slot.Load()
		if d == nil || d.text != text {
			d = &done{text: strings.Clone(text)} // or it would hold on to a file's whole text
			d.result = work(d.text)
			slot.Store(d)
		}
		return d.result
	}
}
