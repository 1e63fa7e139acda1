package sets

import (
	"slices"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/measure"
)

// DropHistory takes the earlier nights out of a result that was judged against them, and leaves its own runs as they were read.
func DropHistory(set *measure.Set) {
	at := slices.IndexFunc(set.Variants, func(v measure.Variant) bool { return v.History })
	if at < 0 {
		return
	}
	Keep(set, func(item Item) bool {
		isOwn := (*item.Labels)[label.Variant] != set.Variants[at].Name
		*item.Labels = label.Without(*item.Labels, label.Variant)
		return isOwn
	})
	set.Variants = nil
}
