package paths

import (
	"fmt"
	"path"
	"slices"
)

// inputNames names each input by the last component of its path that tells
// it from the others. Inputs that the user gave one name are one variant.
func inputNames(inputs []Input) []string {
	paths := make([][]string, len(inputs))
	for i, input := range inputs {
		paths[i] = components(input.Path)
		if len(paths[i]) == 0 {
			paths[i] = []string{input.Path}
		}
		last := len(paths[i]) - 1
		paths[i][last] = Stem(paths[i][last])
		if input.Path == "-" {
			paths[i][last] = "stdin"
		}
	}
	names := telling(paths)
	taken := map[string]bool{}
	for _, input := range inputs {
		taken[input.Name] = true
	}
	for i, input := range inputs {
		if input.Name != "" {
			names[i] = input.Name
			continue
		}
		for bare, n := names[i], 2; taken[names[i]]; n++ {
			names[i] = fmt.Sprintf("%s (%d)", bare, n)
		}
		taken[names[i]] = true
	}
	return names
}

func telling(paths [][]string) []string {
	longest := len(slices.MaxFunc(paths, func(a, b []string) int { return len(a) - len(b) }))
	pick := func(back, count int) []string {
		names := make([]string, len(paths))
		for i, parts := range paths {
			end := max(1, len(parts)-back)
			names[i] = path.Join(parts[max(0, end-count):end]...)
		}
		return names
	}
	for count := 1; count <= longest; count++ {
		for back := 0; back+count <= longest; back++ {
			if names := pick(back, count); len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
				return names
			}
		}
	}
	return pick(0, 1)
}
