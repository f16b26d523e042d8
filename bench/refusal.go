package main

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sledsched/sledsched/bench/internal/load"
)

// refusal asks for a whole sled when each holds something. The fleet has the hardware and, in all, the room, so the
// explanation has the most to work out.
func (l *lab) refusal(ctx context.Context) ([]row, error) {
	const residentsPerSled = 3
	return withFleet(ctx, l, l.refusalSleds, func(s *site) ([]row, error) {
		if err := s.seedResidents(ctx, l.refusalSleds, residentsPerSled*l.refusalSleds); err != nil {
			return nil, err
		}
		return l.compare(ctx, comparison{
			measure: fmt.Sprintf("A refusal with its explanation at %s sleds, in starts' time", commas(l.refusalSleds)),
			subject: trial{name: "a refusal", unit: milliseconds, measure: s.refusalLatency},
			base:    trial{name: "a start", unit: milliseconds, measure: s.startLatency},
			target:  atMost(10),
		}, comparison{
			measure: fmt.Sprintf("Starts while %d more clients are refused, as a share of their rate alone", l.clients),
			subject: trial{name: "starts in a storm", unit: perSecond, measure: s.startRateInStorm},
			base:    trial{name: "starts alone", unit: perSecond, measure: s.startRate},
			target:  atLeast(0.5),
		})
	})
}

// askTooMuch varies the memory, so that one explanation cannot serve for all.
func askTooMuch(conn *load.Conn, n int, want ...int) (load.Reply, error) {
	body := fmt.Appendf(nil, `{"name":"refused-%d","ncpus":%d,"memory":"%d MiB"%s}`, n, sledThreads, 1024+n%100_000, startNow)
	return conn.Do(http.MethodPost, "/v1/instances", body, want...)
}

func (s *site) refusalLatency(ctx context.Context) (float64, error) {
	var asked int
	refuse := func(conn *load.Conn, _, _ int) error {
		asked++
		_, err := askTooMuch(conn, asked, http.StatusInsufficientStorage)
		return err
	}
	if _, err := s.Run(ctx, load.Plan{Clients: 1, Duration: s.lab.warmUp}, refuse); err != nil {
		return 0, err
	}
	result, err := s.Run(ctx, load.Plan{Clients: 1, Duration: s.lab.duration}, refuse)
	if err != nil {
		return 0, err
	}
	return medianMilliseconds(result.Latencies), nil
}

// startRateInStorm runs beside clients who ask again at once, whatever Retry-After says. The server may shed them.
func (s *site) startRateInStorm(ctx context.Context) (rate float64, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		rate, err = s.startRate(ctx)
		return err
	})
	group.Go(func() error {
		var shed atomic.Int64
		plan := load.Plan{Clients: s.lab.clients, Duration: s.lab.warmUp + s.lab.duration}
		storm, err := s.Run(ctx, plan, func(conn *load.Conn, _, n int) error {
			reply, err := askTooMuch(conn, n, http.StatusInsufficientStorage, http.StatusTooManyRequests)
			if reply.Status == http.StatusTooManyRequests {
				shed.Add(1)
			}
			return err
		})
		s.lab.log("the storm made %s requests a second; %d in all were shed", figure(storm.Rate()), shed.Load())
		return err
	})
	err = group.Wait()
	return rate, err
}
