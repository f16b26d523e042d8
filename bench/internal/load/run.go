package load

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Plan is a closed loop: each client begins an operation as soon as its last one ends. The run is over at the
// first of Duration and Limit. Zero leaves one of them out, and with neither nothing runs.
type Plan struct {
	Clients  int
	Duration time.Duration
	Limit    int
}

// Operation is a unit of work. Clients are numbered from 0, and n counts the operations of all of them from 0.
type Operation func(conn *Conn, client, n int) error

// Result describes a run in which every operation succeeded.
type Result struct {
	Elapsed   time.Duration   // until the last operation ended
	Latencies []time.Duration // one for each operation
}

// Rate is the number of operations a second.
func (r Result) Rate() float64 { return float64(len(r.Latencies)) / r.Elapsed.Seconds() }

// Run follows the plan, and stops at the first error. Connecting is not timed.
func (t Target) Run(ctx context.Context, plan Plan, operate Operation) (Result, error) {
	if plan.Duration == 0 && plan.Limit == 0 {
		return Result{}, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	conns := make([]*Conn, plan.Clients)
	for i := range conns {
		var err error
		if conns[i], err = t.Dial(ctx); err != nil {
			return Result{}, err
		}
		defer conns[i].Close()
	}

	var begun atomic.Int64
	latencies := make([][]time.Duration, plan.Clients)
	start := time.Now()
	for client, conn := range conns {
		group.Go(func() error {
			for before := time.Duration(0); plan.Duration == 0 || before < plan.Duration; {
				n := int(begun.Add(1) - 1)
				if plan.Limit > 0 && n >= plan.Limit {
					break
				}
				if err := operate(conn, client, n); err != nil {
					return err
				}
				after := time.Since(start)
				latencies[client], before = append(latencies[client], after-before), after
			}
			return nil
		})
	}
	err := group.Wait()
	return Result{Elapsed: time.Since(start), Latencies: slices.Concat(latencies...)}, err
}
