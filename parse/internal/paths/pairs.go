package paths

import (
	"cmp"
	"path"
	"slices"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// findSideFolders pairs snapshots whose folders say which is which.
//
//	run1/before/io.csv
//	run1/after/io.csv   the two snapshots of run 1
//
// It leaves alone a folder that holds results, and one at the top if variants
// are looked for there: in those, "before" and "after" name variants.
func findSideFolders(files []*entry, variantsOnTop bool) {
	if !slices.ContainsFunc(files, (*entry).isCumulative) {
		return
	}
	for _, folder := range group.By(files, func(f *entry) string { return f.folder }) {
		if slices.ContainsFunc(folder, func(f *entry) bool { return f.kind == block.Results || f.own().side != block.Unpaired }) {
			continue
		}
		for _, file := range folder {
			parent := len(file.names) - 2
			if parent < 0 || parent == 0 && variantsOnTop || !file.isCumulative() {
				continue
			}
			if sided := parseName(file.names[parent].whole, true); sided.side != block.Unpaired {
				file.names[parent], file.folder = sided, path.Join(path.Dir(file.folder), sided.repeat)
			}
		}
	}
}

// pairByDate pairs snapshots whose names differ in their time as well as their
// side. Each after goes with the last before that precedes it.
//
//	before-20260302-1000.csv  no partner
//	before-20260302-1010.csv
//	after-20260302-1015.csv   paired with the one of 10:10
func pairByDate(files []*entry) {
	dated := group.Filter(files, func(f *entry) bool { return f.Side != block.Unpaired && f.own().date != "" })
	withoutDate := func(f *entry) [3]string { return [3]string{f.folder, f.own().title(), f.own().repeat} }
	for _, same := range group.By(dated, withoutDate) {
		// An after and the next before can fall in one second, as can a before and its after.
		slices.SortStableFunc(same, func(x, y *entry) int { return cmp.Compare(x.own().date, y.own().date) })
		befores := group.Filter(same, func(f *entry) bool { return f.Side == block.Before })
		for _, after := range group.Filter(same, func(f *entry) bool { return f.Side == block.After }) {
			for len(befores) > 1 && befores[1].own().date < after.own().date {
				befores = befores[1:]
			}
			if len(befores) > 0 && befores[0].own().date <= after.own().date {
				after.Group, after.Order, after.own().date = befores[0].Group, befores[0].Order, befores[0].own().date
				befores = befores[1:]
			}
		}
	}
}
