package hist

import (
	"iter"
	"math"

	"github.com/pgverdict/pgverdict/measure"
)

// Cell counts the latencies from Low to High, inclusive, in microseconds. Both are equal where they are known exactly.
type Cell struct{ Low, High, Count int64 }

const millisecond = 1000

// Counted is the latencies of a log, which has each of them, as ascending cells.
type Counted struct {
	Cells iter.Seq[Cell]
	// Count is at least 1. Max is in microseconds.
	Count, Max int64
}

// Describe fills in a distribution's percentiles and buckets.
func (c Counted) Describe(d *measure.Distribution, percents []float64) {
	for _, percent := range percents {
		d.Percentiles[Name(percent)] = c.percentile(percent)
	}
	d.Buckets = c.buckets()
}

// percentile interpolates between the two nearest ranks, as percentile_cont does.
func (c Counted) percentile(percent float64) measure.Estimate {
	position := percent / 100 * float64(c.Count-1)
	rank, share := int64(position), position-math.Floor(position)
	var lows, highs []float64
	var seen int64
	for cell := range c.Cells {
		for seen += cell.Count; len(lows) < 2 && min(rank+int64(len(lows)), c.Count-1) < seen; {
			low := cell.Low
			if rank+int64(len(lows)) >= c.Count-1 {
				low = c.Max
			}
			lows, highs = append(lows, float64(low)), append(highs, float64(min(cell.High, c.Max)))
		}
		if len(lows) == 2 {
			break
		}
	}
	// The conversion forbids a fused multiply-add, which only some processors have.
	between := func(pair []float64) float64 { return (pair[0] + float64(share*(pair[1]-pair[0]))) / millisecond }
	low, high := between(lows), between(highs)
	return measure.Estimate{Value: new((low + high) / 2), Bounds: measure.Bounds{Low: low, High: &high}}
}

// buckets has ten round steps to a power of ten, the same for every log.
func (c Counted) buckets() []measure.Bucket {
	steps := [...]int64{10, 12, 15, 20, 25, 30, 40, 50, 60, 80}
	var buckets []measure.Bucket
	low, high, step, scale := int64(0), steps[0], 0, int64(1)
	for cell := range c.Cells {
		if cell.High >= high || buckets == nil {
			for cell.High >= high {
				if step++; step == len(steps) {
					step, scale = 0, scale*10
				}
				low, high = high, steps[step]*scale
			}
			buckets = append(buckets, measure.Bucket{Bounds: bounds(float64(low)/millisecond, float64(high)/millisecond)})
		}
		buckets[len(buckets)-1].Count += cell.Count
	}
	return buckets
}
