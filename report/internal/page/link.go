package page

import "strings"

// linkView parts a fragment into the element that it leads to, which needs no script, and what a grid is to show there.
type linkView struct {
	ID, Selection string
}

func link(fragment string) linkView {
	id, selection, _ := strings.Cut(fragment, "?")
	return linkView{id, selection}
}
