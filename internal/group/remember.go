package group

import "reflect"

// Remember returns work that is done once for each map, however many items share it. The maps
// must not change meanwhile, and only one goroutine may use the result.
func Remember[M ~map[string]V, V, T any](work func(M) T) func(M) T {
	type done struct {
		// from keeps its address from being given to another map.
		from   M
		result T
	}
	const most = 4096 // where there are more, few are shared
	known := map[uintptr]done{}
	return func(m M) T {
		address := reflect.ValueOf(m).Pointer()
		d, found := known[address]
		if !found {
			if d = (done{m, work(m)}); len(known) < most {
				known[address] = d
			}
		}
		return d.result
	}
}
