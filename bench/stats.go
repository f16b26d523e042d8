package main

import (
	"slices"
	"time"
)

// median needs at least one value, as mean does.
func median[T float64 | time.Duration](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func ratios(above, below []float64) []float64 {
	quotients := make([]float64, len(above))
	for i := range quotients {
		quotients[i] = above[i] / below[i]
	}
	return quotients
}

func medianMilliseconds(latencies []time.Duration) float64 { return 1000 * median(latencies).Seconds() }

// timeAverage is the mean of a value that changes in steps, from time 0 on.
type timeAverage struct {
	now, value, area float64
}

// set records that the value changes at the given time. Times must not go back.
func (a *timeAverage) set(at, value float64) {
	at = max(at, 0)
	a.area += a.value * (at - a.now)
	a.now, a.value = at, value
}

// mean is the latest value if no time has passed.
func (a *timeAverage) mean() float64 {
	if a.now == 0 {
		return a.value
	}
	return a.area / a.now
}
