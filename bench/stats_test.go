package main

import (
	"context"
	"io"
	"log"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var quiet = log.New(io.Discard, "", 0)

func TestAverages(t *testing.T) {
	t.Parallel()
	assert.Equal(t, 2.0, median([]float64{9, 1, 2}))
	assert.Equal(t, 2.5, median([]float64{9, 3, 1, 2}))
	assert.Equal(t, 1.5, medianMilliseconds([]time.Duration{2 * time.Millisecond, time.Millisecond}))
	assert.Equal(t, 4.0, mean([]float64{9, 1, 2}))
}

func TestDensityIsWeightedByTimeFromDayZero(t *testing.T) {
	t.Parallel()
	o := occupancy{bySled: map[string]int{}}
	o.change(-100, "a", 16)
	o.change(-1, "a", 16) // 32 of 64 threads, for one day
	assert.Equal(t, 0.5, o.density.mean())
	o.change(1, "b", 64)  // 96 of 128, for two
	o.change(3, "a", -32) // 64 of 64, for one
	o.change(4, "b", -64)
	assert.Equal(t, (0.5+2*0.75+1)/4, o.density.mean())
	assert.Equal(t, 2, o.mostSleds)
}

func TestComparisonsTakeTheMedianOfInterleavedRounds(t *testing.T) {
	t.Parallel()
	var order string
	scripted := func(name string, values ...float64) trial {
		return trial{name: name, unit: perSecond, measure: func(context.Context) (value float64, err error) {
			order += name
			value, values = values[0], values[1:]
			return value, nil
		}}
	}
	base := scripted("a", 1000, 2000, 4000)
	l := lab{options: options{runs: 3}, progress: quiet}
	rows, err := l.compare(t.Context(),
		comparison{measure: "B", subject: scripted("b", 900, 400, 2000), base: base, target: atLeast(0.5)},
		comparison{measure: "C", subject: scripted("c", 3000, 6000, 12000), base: base, target: atMost(2)})
	require.NoError(t, err)

	assert.Equal(t, "abcabcabc", order)
	// The ratio of B's medians would be 0.45, and miss.
	assert.Equal(t, `| Measure | Result | Target | Met | Detail |
|---|--:|---|---|---|
| B | 0.500 | at least 0.5 | yes | 900/s against 2,000/s; rounds from 0.200 to 0.900 |
| C | 3.00 | at most 2 | **no** | 6,000/s against 2,000/s; rounds from 3.00 to 3.00 |
`, table(rows))
}

func TestPgbench(t *testing.T) {
	t.Parallel()
	tps, err := parseTPS("latency average = 1.7 ms\ntps = 9412.5 (without initial connection time)\n")
	require.NoError(t, err)
	assert.Equal(t, 9412.5, tps)
	_, err = parseTPS("aborted")
	assert.ErrorContains(t, err, "no rate")
	_, err = findPgbench(t.TempDir() + "/pgbench")
	assert.ErrorContains(t, err, "pgbench measures the floor, and is not installed")
}
