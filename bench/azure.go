package main

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sledsched/sledsched/bench/internal/load"
	"github.com/sledsched/sledsched/bench/internal/trace"
)

// The trace lists no hosts. These sleds take its largest VM, and there are a quarter more than its peak needs.
const (
	azureDir       = "azure-packing-2020"
	azureThreads   = 64
	azureMemoryMiB = 512 << 10
	azureHeadroom  = 1.25
)

// azure replays the trace under both strategies at once, each on its own database, since it measures no speed.
func (l *lab) azure(ctx context.Context) ([]row, error) {
	vms, err := trace.ReadVMs(filepath.Join(l.traces, azureDir, "batched-1pcnt_0.csv"))
	if err != nil {
		return nil, err
	}
	events := limited(l.options, trace.Timeline(vms))
	threads, memory := trace.Peak(vms, events)
	count := 1 + int(azureHeadroom*max(float64(threads)/azureThreads, float64(memory)/azureMemoryMiB))
	fleet, err := l.serveCopy(ctx, blank, func(s *site) error {
		return s.register(ctx, slices.Repeat([]sledBody{{Threads: azureThreads, Memory: mib(azureMemoryMiB)}}, count))
	})
	if err != nil {
		return nil, err
	}

	strategies := []string{"pack", "spread"}
	rows := make([]row, len(strategies))
	group, ctx := errgroup.WithContext(ctx)
	for i, strategy := range strategies {
		group.Go(func() error {
			o, err := withSite(ctx, l, fleet, func(s *site) (*occupancy, error) { return s.replay(ctx, strategy, vms, events) })
			if err != nil {
				return fmt.Errorf("%s: %w", strategy, err)
			}
			rows[i] = target{}.judge(fmt.Sprintf("Azure: packing density under `%s`", strategy), 100*o.density.mean(), "%",
				fmt.Sprintf("mean over time; at most %d of %d sleds of %d threads in use; %d refused", o.mostSleds, count, azureThreads, o.refused))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return rows, nil
}

// occupancy follows the packing density: the threads in use, over the threads of the sleds that are not empty.
type occupancy struct {
	bySled             map[string]int
	threads            int
	mostSleds, refused int
	density            timeAverage
}

// change adds threads to those in use on a sled, or takes them away.
func (o *occupancy) change(day float64, sled string, threads int) {
	o.threads += threads
	if o.bySled[sled] += threads; o.bySled[sled] == 0 {
		delete(o.bySled, sled)
	}
	o.mostSleds = max(o.mostSleds, len(o.bySled))
	o.density.set(day, float64(o.threads)/float64(max(1, len(o.bySled))*azureThreads))
}

// replay sends the events in order, one at a time. The VMs from before day 0 only set the scene.
func (s *site) replay(ctx context.Context, strategy string, vms []trace.VM, events []trace.Event) (*occupancy, error) {
	const reportEvery = 10_000
	o := &occupancy{bySled: map[string]int{}}
	sleds := make([]string, len(vms))
	_, err := s.Run(ctx, load.Plan{Clients: 1, Limit: len(events)}, func(conn *load.Conn, _, n int) (err error) {
		if n > 0 && n%reportEvery == 0 {
			s.lab.log("%s: %s of %s events, density %.1f%%", strategy, commas(n), commas(len(events)), 100*o.density.value)
		}
		event := events[n]
		vm, sled := vms[event.VM], &sleds[event.VM]
		if !event.Departs {
			*sled, err = launch(conn, event.VM, instanceBody{Threads: vm.Threads, Memory: mib(vm.MemoryMiB), Strategy: strategy})
		}
		switch {
		case *sled != "" && event.Departs:
			_, err = conn.Do(http.MethodPost, actionPath(event.VM, "stop"), nil, http.StatusOK)
			o.change(event.Day, *sled, -vm.Threads)
		case *sled != "":
			o.change(event.Day, *sled, vm.Threads)
		case !event.Departs:
			o.refused++
		}
		return err
	})
	return o, err
}
