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

// story words the modes: where each peaks, what that likely is, and what the slower ones cost.
func story(d measure.Distribution) string {
	var parts []string
	for i, mode := range d.Modes {
		part := fmt.Sprintf("%s at %s or more", unit.Share(mode.Share), unit.Duration(mode.Low))
		if mode.High != nil {
			part = fmt.Sprintf("%s near %s", unit.Share(mode.Share), core(d, mode))
		}
		if span, broad := broadSpan(d, mode); broad {
			part = fmt.Sprintf("%s spread %s", unit.Share(mode.Share), span)
		} else if cause := likelyCause(d, mode); cause != "" {
			part += ", likely " + cause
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

// core words a closed mode's peak, together with the neighbours that are nearly as full.
func core(d measure.Distribution, mode measure.Mode) string {
	low, high := mode.Low, *mode.High
	if own, peak := bucketsOf(d, mode); peak >= 0 {
		rivals := func(i int) bool {
			return i >= 0 && i < len(own) && own[i].High != nil && 5*own[i].Count >= 4*own[peak].Count
		}
		for i := peak - 1; rivals(i); i-- {
			low = own[i].Low
		}
		for i := peak + 1; rivals(i); i++ {
			high = *own[i].High
		}
	}
	return unit.Range(low, high)
}

// broadSpan words the range of a mode that has under half of its events at or beside its peak.
func broadSpan(d measure.Distribution, mode measure.Mode) (string, bool) {
	own, peak := bucketsOf(d, mode)
	if peak < 0 || 2*hist.Total(own[max(0, peak-1):min(len(own), peak+2)]) >= hist.Total(own) {
		return "", false
	}
	if last := own[len(own)-1]; last.High != nil {
		return fmt.Sprintf("from %s to %s", unit.Duration(own[0].Low), unit.Duration(*last.High)), true
	}
	return fmt.Sprintf("from %s to beyond %s", unit.Duration(own[0].Low), unit.Duration(own[len(own)-1].Low)), true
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
