package agent_test

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/agent/sim"
)

func receiving(t *testing.T) (vmm, string) {
	v, spec := newVMM(t), small
	spec.Incoming = true
	require.NoError(t, v.register(spec))
	requireRefused(t, agent.CodeConflict, v.run())
	uri, err := v.client.Receive(t.Context(), v.Endpoint(), v.id)
	require.NoError(t, err)
	return v, uri
}

// settle waits for the end of a transfer.
func (v vmm) settle(want agent.State) agent.Status {
	v.t.Helper()
	require.Eventually(v.t, func() bool {
		status, err := v.status()
		return err == nil && status.State != agent.StateSending
	}, patience, tick)
	return v.requireState(want)
}

func TestMigrationSurvivesRestartsAtEveryStep(t *testing.T) {
	t.Parallel()
	source := running(t)
	target, uri := receiving(t)
	target.Restart()
	again, err := target.client.Receive(t.Context(), target.Endpoint(), target.id)
	require.NoError(t, err)
	assert.Equal(t, uri, again)

	source.Inject(sim.OpTransfer, sim.Hang, 0)
	require.NoError(t, source.send(uri))
	source.Restart()
	source.requireState(agent.StateSending)
	require.NoError(t, source.run(), "it is still running")
	target.requireState(agent.StateReceiving)
	requireRefused(t, agent.CodeConflict, target.run())

	source.Clear()
	source.settle(agent.StateSent)
	source.Restart()
	target.Restart()
	target.requireState(agent.StateReceived)
	requireRefused(t, agent.CodeConflict, source.run())
	require.NoError(t, source.send(uri))
	source.requireState(agent.StateSent)
	require.NoError(t, target.run())
	target.requireState(agent.StateRunning)
}

func TestAFailedTransferIsNotRetriedByALateSend(t *testing.T) {
	t.Parallel()
	source := running(t)
	gone, first := receiving(t)
	require.NoError(t, gone.stop())
	require.NoError(t, source.send(first))
	detail := source.settle(agent.StateRunning).Detail
	assert.Contains(t, detail, "the transfer failed")
	require.NoError(t, source.send(first))
	assert.Equal(t, detail, source.requireState(agent.StateRunning).Detail)

	target, second := receiving(t)
	source.Inject(sim.OpTransfer, sim.LoseReply, 1)
	require.NoError(t, source.send(second))
	source.settle(agent.StateRunning)
	target.requireState(agent.StateReceived)
	requireRefused(t, agent.CodeConflict, source.send(first))
	assert.Equal(t, 2, source.Calls(sim.OpTransfer))
}

func TestResumeBarsItsURIAndSparesANewerTransfer(t *testing.T) {
	t.Parallel()
	source := running(t)
	_, old := receiving(t)
	require.NoError(t, source.resume(old), "it overtook its send")
	source.Restart()
	requireRefused(t, agent.CodeConflict, source.send(old))

	_, newer := receiving(t)
	require.NoError(t, source.send(newer))
	source.settle(agent.StateSent)
	require.NoError(t, source.resume(old))
	requireRefused(t, agent.CodeConflict, source.send("third"))
	source.requireState(agent.StateSent)

	require.NoError(t, source.resume(newer))
	requireRefused(t, agent.CodeConflict, source.send(newer))
	source.requireState(agent.StateRunning)
}

func TestResumeWinsInAnyOrder(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	source := running(t)
	for range 10 {
		_, uri := receiving(t)
		calls := []func(string) error{source.send, source.send, source.resume}
		var racers sync.WaitGroup
		for _, i := range random.Perm(len(calls)) {
			racers.Go(func() { _ = calls[i](uri) })
		}
		racers.Wait()
		source.requireState(agent.StateRunning)
	}
}

func TestMigrationRefusals(t *testing.T) {
	t.Parallel()
	source := running(t)
	_, err := source.client.Receive(t.Context(), source.Endpoint(), source.id)
	requireRefused(t, agent.CodeConflict, err)
	for _, uri := range []string{"", "a b", strings.Repeat("a", 2000)} {
		requireRefused(t, agent.CodeInvalid, source.send(uri))
		requireRefused(t, agent.CodeInvalid, source.resume(uri))
	}

	target, uri := receiving(t)
	require.NoError(t, source.send(strings.Replace(uri, "#", "X#", 1)))
	source.settle(agent.StateRunning)
	target.requireState(agent.StateReceiving)
}
