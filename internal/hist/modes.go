package hist

import (
	"math"
	"slices"

	"github.com/pgverdict/pgverdict/measure"
)

// Modes finds the humps of a histogram, fastest first. A peak counts if it
// stands twice as high as the valley beside it, beyond counting noise, and
// holds at least 0.1% of the events.
func Modes(buckets []measure.Bucket) []measure.Mode {
	buckets = Contiguous(buckets)
	if len(buckets) == 0 {
		return []measure.Mode{}
	}
	heights := perDoubling(buckets)
	peaks := localMaxima(heights)
	for {
		failing := lowestFailing(buckets, heights, peaks)
		if failing < 0 {
			break
		}
		peaks = slices.Delete(peaks, failing, failing+1)
	}
	modes := make([]measure.Mode, len(peaks))
	starts := modeStarts(heights, peaks)
	for i, peak := range peaks {
		own := buckets[starts[i]:starts[i+1]]
		ownLow, ownHigh := totalTime(own)
		restLow, restHigh := totalTime(slices.Concat(buckets[:starts[i]], buckets[starts[i+1]:]))
		modes[i] = measure.Mode{
			Bounds:    buckets[peak].Bounds,
			Range:     bounds(own[0].Low, upper(own[len(own)-1].Bounds)),
			Share:     float64(Total(own)) / float64(Total(buckets)),
			TimeShare: bounds(shareOf(ownLow, restHigh), shareOf(ownHigh, restLow)),
		}
	}
	return modes
}

func shareOf(own, rest float64) float64 {
	if math.IsInf(own, 1) || rest == 0 {
		return 1
	}
	return own / (own + rest)
}

// perDoubling scales counts so that wide buckets do not pass for peaks. A
// bucket that starts at zero or has no end keeps its count.
func perDoubling(buckets []measure.Bucket) []float64 {
	heights := make([]float64, len(buckets))
	for i, bucket := range buckets {
		heights[i] = float64(bucket.Count)
		if bucket.Low > 0 && bucket.High != nil {
			heights[i] /= math.Round(1e6*math.Log2(*bucket.High/bucket.Low))/1e6 + 1e-300
		}
	}
	return heights
}

func localMaxima(heights []float64) []int {
	var peaks []int
	for i, height := range heights {
		if i > 0 && heights[i-1] >= height {
			continue
		}
		next := i + 1
		for next < len(heights) && heights[next] == height {
			next++
		}
		if next == len(heights) || heights[next] < height {
			peaks = append(peaks, i)
		}
	}
	return peaks
}

// modeStarts returns each mode's first bucket, then the number of buckets. A
// valley belongs to the faster mode.
func modeStarts(heights []float64, peaks []int) []int {
	starts := []int{0}
	for i := 1; i < len(peaks); i++ {
		between := heights[peaks[i-1]+1 : peaks[i]]
		starts = append(starts, peaks[i-1]+2+slices.Index(between, slices.Min(between)))
	}
	return append(starts, len(heights))
}

// lowestFailing returns the index in peaks of the next one to drop, or -1.
func lowestFailing(buckets []measure.Bucket, heights []float64, peaks []int) int {
	starts := modeStarts(heights, peaks)
	failing := -1
	fail := func(i int) {
		if failing < 0 || heights[peaks[i]] < heights[peaks[failing]] {
			failing = i
		}
	}
	for i := 1; i < len(peaks); i++ {
		lower := i
		if heights[peaks[i-1]] < heights[peaks[i]] {
			lower = i - 1
		}
		peak, valley := heights[peaks[lower]], heights[starts[i]-1]
		if peak < 2*valley || peak-valley < 3*math.Sqrt(peak+valley) {
			fail(lower)
		}
	}
	if failing >= 0 || len(peaks) == 1 {
		return failing
	}
	total := float64(Total(buckets))
	for i := range peaks {
		if float64(Total(buckets[starts[i]:starts[i+1]])) < total/1000 {
			fail(i)
		}
	}
	return failing
}
