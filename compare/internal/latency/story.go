package latency

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/internal/hist"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/internal/metric"
	"github.com/pgverdict/pgverdict/internal/unit"
	"github.com/pgverdict/pgverdict/measure"
)

// story words the modes: the range of each, where it peaks, what that likely is, and what the slower ones cost.
func story(d measure.Distribution) string {
	var parts []string
	for i, mode := range d.Modes {
		own, peak := bucketsOf(d, mode)
		part := unit.Share(mode.Share) + " " + spanOf(own, mode)
		isBroad := peak >= 0 && 2*hist.Total(own[max(0, peak-1):min(len(own), peak+2)]) < hist.Total(own)
		cause := likelyCause(d, mode)
		if cause != "" {
			cause = ", likely " + cause
		}
		switch {
		case isBroad:
		case len(own) > 1 && mode.High != nil: // the cause is that of the peak
			part += " (peak " + unit.Range(mode.Low, *mode.High) + cause + ")"
		default:
			part += cause
		}
		if i > 0 {
			part += fmt.Sprintf(", %s of %s", timeShare(mode.TimeShare), strings.TrimSpace(cmp.Or(d.Labels[label.IOType], "the")+" time"))
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// bucketsOf returns a mode's buckets, and the index of its peak or -1.
func bucketsOf(d measure.Distribution, mode measure.Mode) (own []measure.Bucket, peak int) {
	own = hist.Contiguous(group.Filter(d.Buckets, func(b measure.Bucket) bool {
		return b.Low >= mode.Range.Low && (mode.Range.High == nil || b.Low < *mode.Range.High)
	}))
	return own, slices.IndexFunc(own, func(b measure.Bucket) bool { return b.Low == mode.Low })
}

// spanOf words the range that holds all of a mode's events.
func spanOf(own []measure.Bucket, mode measure.Mode) string {
	span := mode.Range
	if len(own) > 0 {
		span = measure.Bounds{Low: own[0].Low, High: own[len(own)-1].High}
	}
	switch {
	case span.High == nil:
		return "at " + unit.Duration(span.Low) + " or more"
	case span.Low == 0:
		return "under " + unit.Duration(*span.High)
	case len(own) <= 1:
		return "at " + unit.Range(span.Low, *span.High)
	}
	return fmt.Sprintf("from %s to %s", unit.Duration(span.Low), unit.Duration(*span.High))
}

func timeShare(share measure.Bounds) string {
	if *share.High > 0.995 {
		return "at least " + unit.Share(share.Low)
	}
	return unit.ShareRange(share.Low, *share.High)
}

// likelyCause interprets a mode of the server's own I/O. A tracer sees only the device.
func likelyCause(d measure.Distribution, mode measure.Mode) string {
	const cacheCeiling, deviceFloor, stallFloor = 0.065, 0.1, 30 // ms
	switch {
	case d.Metric != metric.IOLatency.Name:
		return ""
	case mode.Low >= stallFloor:
		return "stalls or a queue"
	case d.Labels[label.Tracer] != "":
		return ""
	case mode.Low >= deviceFloor:
		return "the device"
	case mode.High == nil || *mode.High > cacheCeiling && (mode.Low > 0 || *mode.High > 2*cacheCeiling):
		return ""
	case d.Labels[label.IOType] == "fsync":
		return "nothing to flush"
	}
	return "page cache"
}
