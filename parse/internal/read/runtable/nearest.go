package runtable

import "strings"

// nearest returns the name that a mistyped one most likely means, or "".
func nearest(typed string, names []string) string {
	best, least := "", len(typed)/2+1
	for _, name := range names {
		edits := editDistance(typed, name)
		if name != "" && (strings.Contains(name, typed) || strings.Contains(typed, name)) {
			edits = min(edits, 2)
		}
		if edits < least {
			best, least = name, edits
		}
	}
	return best
}

// editDistance is Levenshtein's, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
