package compose

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/note"
)

// isMostlyUnpaired reports a large result of which nothing was compared, or little and under a doubt.
// Its cases are then not the user's, and drawing each would only bury the advice.
func (c *composer) isMostlyUnpaired() bool {
	const many = 200
	return len(c.Unmatched) > many && (len(c.Comparisons) == 0 || len(c.Unmatched) > len(c.Comparisons) && slices.ContainsFunc(c.Notes, note.IsDoubt))
}
