package pace

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func perSecond(counts ...float64) Course {
	var c Course
	for i, count := range counts {
		c.Steps = append(c.Steps, Step{Span: Span{float64(i) * 1000, float64(i+1) * 1000}, Count: count})
	}
	return c
}

func TestAStallIsAnInnerStretchBelowATenthOfTheUsualRate(t *testing.T) {
	for name, c := range map[string]struct {
		course Course
		want   []Span
	}{
		"below":           {perSecond(100, 100, 9, 0, 100, 0, 100), []Span{{2000, 4000}, {5000, 6000}}},
		"just above":      {perSecond(100, 100, 10, 100, 100), nil},
		"at the ends":     {perSecond(0, 100, 100, 100, 0), nil},
		"most of the run": {perSecond(100, 0, 0, 0, 0, 0, 0, 0, 0, 100), []Span{{1000, 9000}}},
	} {
		var got []Span
		for _, stall := range c.course.Stalls() {
			got = append(got, stall.Span)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestChanceSeldomRaisesAStallOrAWarmUp(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(1, 2)), 0
	for trial := range 400 {
		rate, counts := []float64{0.3, 1, 5, 50}[trial%4], make([]float64, 300)
		for at := random.ExpFloat64() / rate; at < 300; at += random.ExpFloat64() / rate {
			counts[int(at)]++
		}
		if _, warm := perSecond(counts...).WarmUp(); warm || len(perSecond(counts...).Stalls()) > 0 {
			alarms++
		}
	}
	if alarms > 8 {
		t.Errorf("%d of 400 steady runs raised an alarm", alarms)
	}
}

func TestWarmUpEndsWhereTheRunReachesItsSpeed(t *testing.T) {
	if w, found := perSecond(20, 50, 80, 99, 100, 101, 100, 99, 100, 100).WarmUp(); !found || w.End != 3000 || w.Speed != 0.5 {
		t.Errorf("%+v, %v", w, found)
	}
	if w, found := perSecond(20, 100, 100, 99, 100, 101, 100, 99, 100, 100).WarmUp(); found {
		t.Errorf("one slow interval was taken for %+v", w)
	}
}

func TestThinningKeepsTheTotalAndTheExtremes(t *testing.T) {
	counts := slices.Repeat([]float64{100}, 1000)
	counts[333], counts[334] = 0, 900
	course := perSecond(counts...)
	thin := course.Thin(10)
	if len(thin) > 50 || Sum(thin) != Sum(course.Steps) || slices.MinFunc(thin, byRate).Rate() != 0 || slices.MaxFunc(thin, byRate).Rate() != 900 {
		t.Errorf("thinned to %+v", thin)
	}
}
