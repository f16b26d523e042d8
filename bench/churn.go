package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sledsched/sledsched/bench/internal/load"
)

const (
	churnFullness    = 0.95
	maxChurnRefusals = 1000
)

// A churner keeps a fleet as full as it found it. Each client owns some running instances and a stopped one. In a
// cycle it stops one at random and starts the one that was stopped before, so a start seldom fits the hole just made.
type churner struct {
	site    *site
	owners  []owner
	refused atomic.Int64
}

type owner struct {
	running []int
	stopped int
	random  *rand.Rand
}

// churn runs once, since it is long. The rates that it is set against are measured straight after its last minute.
func (l *lab) churn(ctx context.Context) ([]row, error) {
	var refused int64
	minutes, err := withFleet(ctx, l, l.sleds, func(s *site) (minutes []float64, err error) {
		l.log("filling the fleet")
		c, err := s.fill(ctx, churnFullness)
		if err != nil {
			return nil, err
		}
		for minute := range l.churnMinutes {
			rate, err := c.run(ctx, l.churnMinute)
			if err != nil {
				return nil, err
			}
			l.log("minute %d of %d: %s cycles a second", minute+1, l.churnMinutes, figure(rate))
			minutes = append(minutes, rate)
		}
		refused = c.refused.Load()
		return minutes, nil
	})
	if err != nil {
		return nil, err
	}
	emptyChurn, plain := l.onFreshFleet("churn on an empty fleet", perSecond, l.sleds, (*site).emptyChurnRate), l.plain()
	samples, err := l.rounds(ctx, emptyChurn, plain)
	if err != nil {
		return nil, err
	}

	first, last := minutes[0], minutes[len(minutes)-1]
	empty, starts := median(samples[emptyChurn.name]), median(samples[plain.name])
	measure := fmt.Sprintf("Churn at 95%% full in minute %d", len(minutes))
	if l.churnMinute != time.Minute {
		measure += fmt.Sprintf(" (of %v each)", l.churnMinute)
	}
	var byMinute []string
	for _, rate := range minutes {
		byMinute = append(byMinute, figure(rate))
	}
	return []row{
		atLeast(0.6).judge(measure+", as a share of churn on an empty fleet", last/empty, "",
			fmt.Sprintf("%s cycles/s, each a stop and a start, against %s; %d starts refused", figure(last), figure(empty), refused)),
		atLeast(0.8).judge(measure+", as a share of the first minute", last/first, "", "by minute: "+strings.Join(byMinute, "; ")),
		target{}.judge(measure+", stops and starts as a share of the plain rate", 2*last/starts, "",
			fmt.Sprintf("%s requests/s against %s", figure(2*last), figure(starts))),
	}, l.savePlot("churn.svg", churnPlot(minutes, empty))
}

func (s *site) emptyChurnRate(ctx context.Context) (float64, error) {
	c, err := s.fill(ctx, 0)
	if err != nil {
		return 0, err
	}
	if _, err := c.run(ctx, s.lab.warmUp); err != nil {
		return 0, err
	}
	return c.run(ctx, s.lab.duration)
}

// fill starts instances through the API, so that they lie as the scheduler would leave them, until they take the given
// share of the threads. Each client gets at least one.
func (s *site) fill(ctx context.Context, fullness float64) (*churner, error) {
	clients := s.lab.clients
	random := rand.New(rand.NewPCG(1, 0))
	c := &churner{site: s, owners: make([]owner, clients)}
	var sizes []int
	for n, used := 0, 0; n < 2*clients || float64(used) < fullness*float64(s.lab.sleds*sledThreads); n++ {
		sizes = append(sizes, residentSizes[random.IntN(len(residentSizes))])
		if o := &c.owners[n%clients]; n < clients {
			o.stopped, o.random = n, rand.New(rand.NewPCG(2, uint64(n)))
		} else {
			o.running, used = append(o.running, n), used+sizes[n]
		}
	}
	_, err := s.Run(ctx, load.Plan{Clients: clients, Limit: len(sizes)}, func(conn *load.Conn, _, n int) error {
		return create(conn, appendInstance(nil, "vm", n, sizes[n], fmt.Sprintf(`,"start":%t`, n >= clients)))
	})
	return c, err
}

// run returns the cycles completed in a second.
func (c *churner) run(ctx context.Context, duration time.Duration) (float64, error) {
	result, err := c.site.Run(ctx, load.Plan{Clients: len(c.owners), Duration: duration}, c.cycle)
	return result.Rate(), err
}

func (c *churner) cycle(conn *load.Conn, client, _ int) error {
	o := &c.owners[client]
	victim := &o.running[o.random.IntN(len(o.running))]
	if _, err := conn.Do(http.MethodPost, actionPath(*victim, "stop"), nil, http.StatusOK); err != nil {
		return err
	}
	// After a refusal the two take turns, so that every cycle ends with a start and refusals only cost time.
	for range maxChurnRefusals {
		*victim, o.stopped = o.stopped, *victim
		reply, err := conn.Do(http.MethodPost, actionPath(*victim, "start"), nil, http.StatusOK, http.StatusInsufficientStorage)
		if err != nil || reply.Status == http.StatusOK {
			return err
		}
		c.refused.Add(1)
	}
	return fmt.Errorf("%d starts in a row were refused in a fleet that has 5%% free", maxChurnRefusals)
}

func actionPath(n int, action string) string { return fmt.Sprintf("/v1/instances/vm-%d/%s", n, action) }
