package sim_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent"
	"github.com/sledsched/sledsched/internal/agent/agenttest"
	"github.com/sledsched/sledsched/internal/agent/sim"
)

const patience = 30 * time.Second

var (
	client = agent.NewClient(patience)
	spec   = agent.Spec{NCPUs: 1, Memory: 1 << 30}
)

func registered(t *testing.T) (*agenttest.Agent, uuid.UUID) {
	sled, id := agenttest.New(t), uuid.New()
	require.NoError(t, client.Register(t.Context(), sled.Endpoint(), id, spec))
	return sled, id
}

func TestFailRefusesACountedNumberOfTimes(t *testing.T) {
	t.Parallel()
	sled, id := registered(t)
	sled.Inject(agent.OpRun, sim.Fail, 2)
	var refused *agent.RefusedError
	for range 2 {
		require.ErrorAs(t, client.Run(t.Context(), sled.Endpoint(), id), &refused)
		assert.Equal(t, agent.StateRegistered, sled.VMMs()[0].State)
	}
	require.NoError(t, client.Run(t.Context(), sled.Endpoint(), id))
	assert.Equal(t, 2, sled.Hits(agent.OpRun))
	assert.Equal(t, 3, sled.Calls(agent.OpRun))

	sled.Inject(agent.OpRun, sim.Fail, 1)
	err := client.Run(t.Context(), sled.Endpoint(), id)
	require.Error(t, err)
	assert.NotErrorAs(t, err, &refused, "the guest is running")
}

func TestLoseReplyDoesTheWork(t *testing.T) {
	t.Parallel()
	sled, id := registered(t)
	sled.Inject(agent.OpRun, sim.LoseReply, 1)
	require.ErrorIs(t, client.Run(t.Context(), sled.Endpoint(), id), io.ErrUnexpectedEOF)
	assert.Equal(t, agent.StateRunning, sled.VMMs()[0].State)

	require.NoError(t, client.Run(t.Context(), sled.Endpoint(), id))
	sled.Inject(agent.OpStatus, sim.LoseReply, 1)
	_, err := client.Status(t.Context(), sled.Endpoint(), id)
	require.Error(t, err, "even a GET on a reused connection")
}

func TestHang(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		end       func(*agenttest.Agent, context.CancelFunc)
		goesAhead bool
	}{
		"the caller gives up": {end: func(_ *agenttest.Agent, cancel context.CancelFunc) { cancel() }},
		"the agent restarts":  {end: func(sled *agenttest.Agent, _ context.CancelFunc) { sled.Restart() }},
		"the fault is cleared": {
			end: func(sled *agenttest.Agent, _ context.CancelFunc) { sled.Clear() }, goesAhead: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sled := agenttest.New(t)
			sled.Inject(agent.OpRegister, sim.Hang, 0)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error)
			go func() { result <- client.Register(ctx, sled.Endpoint(), uuid.New(), spec) }()
			require.Eventually(t, func() bool { return sled.Hits(agent.OpRegister) == 1 }, patience, time.Millisecond)

			test.end(sled, cancel)
			assert.Equal(t, test.goesAhead, <-result == nil)
			assert.Equal(t, test.goesAhead, len(sled.VMMs()) == 1)
		})
	}
}

func TestControlRoutes(t *testing.T) {
	t.Parallel()
	sled, id := registered(t)
	call := func(secret, method, path, body string, want int) string {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), method, sled.Endpoint().URL+"/v1/sim/"+path, strings.NewReader(body))
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+secret)
		resp, err := agent.NewHTTPClient("").Do(req)
		require.NoError(t, err)
		defer resp.Body.Close()
		reply, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		require.Equal(t, want, resp.StatusCode, string(reply))
		return string(reply)
	}
	secret, fault, crash := sled.Endpoint().Secret, `{"op":"run","mode":"fail"}`, "vmms/"+id.String()+"/crash"

	call("wrong", http.MethodPost, "faults", fault, http.StatusUnauthorized)
	call("wrong", http.MethodPost, crash, "", http.StatusUnauthorized)
	assert.Contains(t, call(secret, http.MethodPost, "faults", `{"op":"run"}`, http.StatusBadRequest), "mode")
	call(secret, http.MethodPost, "faults", fault, http.StatusNoContent)
	require.Error(t, client.Run(t.Context(), sled.Endpoint(), id))
	call(secret, http.MethodPost, crash, "", http.StatusConflict)
	call(secret, http.MethodDelete, "faults", "", http.StatusNoContent)
	require.NoError(t, client.Run(t.Context(), sled.Endpoint(), id))
	assert.JSONEq(t, `{"register":{"calls":1,"hits":0},"run":{"calls":2,"hits":1}}`, call(secret, http.MethodGet, "counts", "", http.StatusOK))
	call(secret, http.MethodPost, crash, "", http.StatusNoContent)
	assert.Equal(t, agent.StateExited, sled.VMMs()[0].State)
}

func TestParseFault(t *testing.T) {
	t.Parallel()
	fault, err := sim.ParseFault("stop:lose-reply:3")
	require.NoError(t, err)
	assert.Equal(t, sim.Fault{Op: agent.OpStop, Mode: sim.LoseReply, Times: 3}, fault)
	for text, field := range map[string]string{"boot:fail": "op", "run": "mode", "run:fail:x": "times", "run:fail:-1": "times"} {
		_, err := sim.ParseFault(text)
		assert.ErrorContains(t, err, field+" must", text)
	}
}
