package paths

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// inputNames names the variant of each input. A name that the user gave stands,
// and inputs that share it are one variant. Of other equal names, the second
// becomes "run (2)".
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
	names := distinctNames(paths)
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

// distinctNames returns the fewest components, as near the end as can be, that tell the paths apart.
//
//	x/old/run, x/new/run       old, new
//	a/x/run, a/y/run, b/x/run  a/x, a/y, b/x
func distinctNames(paths [][]string) []string {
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
			names := pick(back, count)
			if len(group.Unique(names)) == len(names) {
				return names
			}
		}
	}
	return pick(0, 1)
}

// nameAfterPicks names the inputs that are one block of a file, as "patched #3"
// for post.txt#3, or one variant of a stored result, as "master" for old.json#master.
func nameAfterPicks(inputs []Input, files []*block.File) {
	if len(inputs) < 2 {
		return
	}
	isGiven := func(name string) bool {
		return slices.ContainsFunc(inputs, func(in Input) bool { return in.Name == name })
	}
	pickedBy := map[string][]int{}
	for _, file := range files {
		if file.Stored != nil && !slices.Contains(pickedBy[file.Stored.Picked], file.Input) {
			pickedBy[file.Stored.Picked] = append(pickedBy[file.Stored.Picked], file.Input)
		}
	}
	for _, file := range files {
		name := ""
		if file.Picked && !file.Blocks[0].Compares {
			name = fmt.Sprintf("%s #%d", cmp.Or(file.PickedVariant, Stem(file.Source)), file.Blocks[0].Number)
		} else if s := file.Stored; s != nil && len(pickedBy[s.Picked]) == 1 && !isGiven(s.Picked) {
			name = s.Picked
		}
		inputs[file.Input].Name = cmp.Or(inputs[file.Input].Name, name)
	}
}
