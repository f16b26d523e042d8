package agent_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/agent/agenttest"
	"github.com/sledsched/sledsched/internal/agent/sim"
)

// scripted is the sim driver with a hook before each launch. It gives a guest
// that names an image the device of that name.
type scripted struct {
	*sim.Driver
	beforeLaunch func(agent.VMM) error
}

func (s scripted) Admit(spec agent.Spec) ([]string, error) {
	if spec.Image == "" {
		return nil, nil
	}
	return []string{spec.Image}, nil
}

func (s scripted) Launch(ctx context.Context, vmm agent.VMM) (string, error) {
	if s.beforeLaunch != nil {
		if err := s.beforeLaunch(vmm); err != nil {
			return "", err
		}
	}
	return s.Driver.Launch(ctx, vmm)
}

func tryOpen(t *testing.T, dir string, beforeLaunch func(agent.VMM) error) (*agent.Agent, error) {
	driver, err := sim.New(agent.Endpoint{}, sim.NewFaults())
	require.NoError(t, err)
	return agent.Open(dir, scripted{Driver: driver, beforeLaunch: beforeLaunch}, slog.New(slog.DiscardHandler))
}

func open(t *testing.T, dir string, beforeLaunch func(agent.VMM) error) *agent.Agent {
	a, err := tryOpen(t, dir, beforeLaunch)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, a.Close()) })
	return a
}

func TestTheStateDirectoryIsLocked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	open(t, dir, nil)
	_, err := tryOpen(t, dir, nil)
	require.ErrorContains(t, err, "another agent")
}

func TestAcknowledgedWritesSurviveATornCommit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a := open(t, dir, nil)
	var writers sync.WaitGroup
	for range 100 {
		writers.Go(func() { assert.NoError(t, a.Register(t.Context(), uuid.New(), small)) })
	}
	writers.Wait()
	acknowledged := a.VMMs()
	require.Len(t, acknowledged, 100)

	before, err := os.ReadFile(filepath.Join(dir, "vmms.db"))
	require.NoError(t, err)
	require.NoError(t, a.Register(t.Context(), uuid.New(), small))
	torn, err := os.ReadFile(filepath.Join(dir, "vmms.db"))
	require.NoError(t, err)

	// A commit ends by rewriting one of the first two pages. Let only its first
	// changed byte reach the disk.
	cut := 0
	for torn[cut] == before[cut] {
		cut++
	}
	copy(torn[cut+1:2*os.Getpagesize()], before[cut+1:])
	crashed := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(crashed, "vmms.db"), append(torn, "half a page"...), 0o600))
	assert.Equal(t, acknowledged, open(t, crashed, nil).VMMs())
}

func TestASlowLaunchHoldsUpOnlyItsOwnVMM(t *testing.T) {
	t.Parallel()
	slow, quick := uuid.New(), uuid.New()
	entered, release := make(chan struct{}), make(chan struct{})
	a := open(t, t.TempDir(), func(vmm agent.VMM) error {
		if vmm.ID == slow {
			close(entered)
			<-release
		}
		return nil
	})
	require.NoError(t, a.Register(t.Context(), slow, small))
	var calls sync.WaitGroup
	calls.Go(func() { assert.NoError(t, a.Run(t.Context(), slow)) })
	<-entered

	require.NoError(t, a.Register(t.Context(), quick, small))
	require.NoError(t, a.Run(t.Context(), quick))
	assert.Len(t, a.VMMs(), 2)
	impatient, cancel := context.WithTimeout(t.Context(), tick)
	defer cancel()
	require.ErrorIs(t, a.Stop(impatient, slow), context.DeadlineExceeded, "a stop must not overtake the launch")

	close(release)
	calls.Wait()
	require.NoError(t, a.Stop(t.Context(), slow))
}

func TestAFailedLaunchIsRefusedAndSignalled(t *testing.T) {
	t.Parallel()
	a, id := open(t, t.TempDir(), func(agent.VMM) error { return errors.New("no memory") }), uuid.New()
	require.NoError(t, a.Register(t.Context(), id, small))
	for range 2 {
		err := a.Run(t.Context(), id)
		requireRefused(t, agent.CodeFailed, err)
		require.ErrorContains(t, err, "no memory")
	}
	assert.Len(t, a.Exits(), 1)
	assert.Equal(t, agent.StateExited, a.VMMs()[0].State)
}

func TestAWholeDeviceHasOneHolder(t *testing.T) {
	t.Parallel()
	dir, spec := t.TempDir(), small
	spec.Image = "0000:17:00.0"
	first, second := uuid.New(), uuid.New()
	a := open(t, dir, nil)
	require.NoError(t, a.Register(t.Context(), first, spec))
	require.ErrorContains(t, a.Register(t.Context(), second, spec), "in use")
	require.NoError(t, a.Close())

	a = open(t, dir, nil)
	requireRefused(t, agent.CodeFailed, a.Register(t.Context(), second, spec))
	require.NoError(t, a.Stop(t.Context(), first))
	require.NoError(t, a.Register(t.Context(), second, spec))
	require.NoError(t, a.Unregister(t.Context(), first))
	require.ErrorContains(t, a.Register(t.Context(), uuid.New(), spec), second.String())
	require.NoError(t, a.Unregister(t.Context(), second))
	require.NoError(t, a.Register(t.Context(), uuid.New(), spec))
}

// BenchmarkStart registers and runs VMMs over HTTP, from 32 callers for each core.
func BenchmarkStart(b *testing.B) {
	to, client := agenttest.New(b).Endpoint(), agent.NewClient(patience)
	defer client.Close()
	b.SetParallelism(32)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			id := uuid.New()
			assert.NoError(b, client.Register(b.Context(), to, id, small))
			assert.NoError(b, client.Run(b.Context(), to, id))
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "starts/s")
}
