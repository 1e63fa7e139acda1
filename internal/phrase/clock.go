package phrase

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// Seconds writes milliseconds as "2.5 s".
func Seconds(ms float64) string { return unit.Fixed(max(0, ms)/1000, 1) + " s" }

// TimeOfDay writes "08:20:24", in UTC.
func TimeOfDay(at measure.Instant) string {
	return time.UnixMicro(int64(at)).UTC().Format(time.TimeOnly)
}

// And joins items as "a, b and c".
func And(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// RunName is a run's file with its folder, or with all folders from that of its variant on, and its line unless that is the first.
func RunName(id string, labels measure.Labels) string {
	parts := strings.Split(strings.TrimSuffix(id, ":1"), "/")
	from := max(0, len(parts)-2)
	if at := slices.Index(parts, labels[label.Variant]); at >= 0 && parts[at] != "" {
		from = min(from, at)
	}
	return path.Join(parts[from:]...)
}
