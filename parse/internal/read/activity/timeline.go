package activity

import (
	"slices"
	"time"

	"github.com/pgverdict/pgverdict/internal/group"
	"github.com/pgverdict/pgverdict/parse/internal/block"
)

// timeline returns all samples in the order of their times.
func (s *sampler) timeline() []block.WaitSample {
	s.closeSample()
	samples := s.withEmpty()
	slices.SortStableFunc(samples, func(x, y block.WaitSample) int { return x.At.Compare(y.At.Time) })
	if !hasFractions(samples) {
		spread(samples)
		return samples
	}
	return s.joinSameTimes(samples)
}

func hasFractions(samples []block.WaitSample) bool {
	return slices.ContainsFunc(samples, func(sample block.WaitSample) bool { return sample.At.Nanosecond() != 0 })
}

// withEmpty puts the samples without rows among the others. Beside a time column, the time above
// a table may be of another zone and is only to the second, so the samples around it bound it.
func (s *sampler) withEmpty() []block.WaitSample {
	const zoneStep = 15 * time.Minute
	if len(s.empty) == 0 {
		return s.samples
	}
	borrowsZone := s.has(clock) && len(s.samples) > 0
	if borrowsZone && s.ahead == nil {
		s.unseen += len(s.empty)
		return s.samples
	}
	var all []block.WaitSample
	taken, inFractions := 0, hasFractions(s.samples)
	for _, e := range s.empty {
		all, taken = append(all, s.samples[taken:e.after]...), e.after
		if borrowsZone {
			at := e.At.Add(s.ahead.Round(zoneStep))
			if len(all) > 0 && inFractions {
				at = slices.MaxFunc([]time.Time{at, all[len(all)-1].At.Add(s.shortestStep(e.after))}, time.Time.Compare)
			}
			e.At = s.samples[0].At
			e.At.Time = at
		}
		all = append(all, e.WaitSample)
	}
	return append(all, s.samples[taken:]...)
}

// shortestStep is the least time that a sample near an index took to follow another, and so no more than the sampler's interval.
func (s *sampler) shortestStep(index int) time.Duration {
	const near = 8
	var steps []time.Duration
	for i := max(1, index-near); i < min(len(s.samples), index+near); i++ {
		steps = append(steps, s.samples[i].At.Sub(s.samples[i-1].At.Time).Abs()/time.Duration(1+s.emptyBefore(i)))
	}
	if len(steps) == 0 {
		return time.Millisecond
	}
	return max(slices.Min(steps), time.Millisecond)
}

// emptyBefore counts the empty samples right before the one of that index.
func (s *sampler) emptyBefore(index int) int {
	byPlace := func(e emptySample, index int) int { return e.after - index }
	first, _ := slices.BinarySearchFunc(s.empty, index, byPlace)
	end, _ := slices.BinarySearchFunc(s.empty, index+1, byPlace)
	return end - first
}

// spread parts the samples that share a whole second, by the sampler's usual pace. Those
// of a second in which it began are at that second's end.
//
//	:07 :07 :08 :08 :08 :08 :09    :07.5 :07.75 :08 :08.25 :08.5 :08.75 :09
func spread(samples []block.WaitSample) {
	var seconds [][]block.WaitSample
	for start, end := 0, 0; start < len(samples); start = end {
		for end < len(samples) && samples[end].At.Equal(samples[start].At.Time) {
			end++
		}
		seconds = append(seconds, samples[start:end])
	}
	sizes := slices.Sorted(slices.Values(group.Map(seconds, func(second []block.WaitSample) int { return len(second) })))
	for i, second := range slices.Backward(seconds) {
		places, skipped := max(len(second), sizes[len(sizes)/2]), 0
		if i == 0 || second[0].At.Sub(seconds[i-1][0].At.Time) > time.Second {
			skipped = places - len(second)
		}
		for j := range second {
			second[j].At.Time = second[j].At.Add(time.Second * time.Duration(skipped+j) / time.Duration(places))
		}
	}
}

// joinSameTimes makes one sample of the rows of a history that was not sorted by
// time. Where dumps of a history overlap, it keeps one copy.
func (s *sampler) joinSameTimes(samples []block.WaitSample) []block.WaitSample {
	kept := samples[:0]
	for _, sample := range samples {
		if len(kept) == 0 || !sample.At.Equal(kept[len(kept)-1].At.Time) {
			kept = append(kept, sample)
			continue
		}
		whole := &kept[len(kept)-1]
		earlier := whole.Sessions
		for _, session := range sample.Sessions {
			isCopy := func(other block.Session) bool {
				return s.has(pid) && other.PID == session.PID || s.has(count) && other == session
			}
			if slices.ContainsFunc(earlier, isCopy) {
				s.repeated = append(s.repeated, sample.Line)
			} else {
				whole.Sessions = append(whole.Sessions, session)
			}
		}
	}
	return kept
}

// accumulates knows counts that add up all samples so far, as those of pg_wait_sampling_profile
// do. Unlike sessions, they grow at nearly every step, and no wait's ever falls.
func accumulates(samples []block.WaitSample) bool {
	const fewestSteps, mostSessions = 10, 1000
	var before map[*block.Activity]int
	grew, total := 0, 0
	for _, sample := range samples {
		counts, sum := map[*block.Activity]int{}, 0
		for _, session := range sample.Sessions {
			if session.PID != 0 && session.Count > 1 {
				return true
			}
			counts[session.Activity] += int(session.Count)
			sum += int(session.Count)
		}
		for activity, count := range before {
			if counts[activity] < count {
				return false
			}
		}
		if before != nil && sum > total {
			grew++
		}
		before, total = counts, sum
	}
	return 2*grew >= len(samples) && (grew >= fewestSteps || total > mostSessions)
}
