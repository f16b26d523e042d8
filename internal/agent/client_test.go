package agent_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent"
)

const secret = "0123456789abcdef0123456789abcdef"

func mockAgent(t *testing.T, handler http.HandlerFunc) agent.Endpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return agent.Endpoint{URL: server.URL, Secret: secret}
}

func requireUncertain(t *testing.T, err error) {
	t.Helper()
	require.Error(t, err)
	_, refused := errors.AsType[*agent.RefusedError](err)
	require.False(t, refused, "%v is a refusal", err)
}

func TestOnlyTheAgentsOwnWordsSettleACall(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]struct {
		status int
		body   string
	}{
		"a proxy's 404":        {http.StatusNotFound, "not found"},
		"a stranger's 200":     {http.StatusOK, "{}"},
		"an internal error":    {http.StatusInternalServerError, `{"code":"uncertain","detail":"disk"}`},
		"a mismatched code":    {http.StatusBadGateway, `{"code":"unknown_vmm"}`},
		"an endless reply":     {http.StatusConflict, `{"code":"conflict"}` + strings.Repeat(" ", agent.MaxBody)},
		"an echoed credential": {http.StatusTeapot, `{"code":"x","detail":"got ` + secret + `"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			to := mockAgent(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(reply.status)
				fmt.Fprint(w, reply.body)
			})
			client := newClient(t)
			_, statusErr := client.Status(t.Context(), to, uuid.New())
			_, receiveErr := client.Receive(t.Context(), to, uuid.New())
			for _, err := range []error{statusErr, receiveErr, client.Stop(t.Context(), to, uuid.New())} {
				requireUncertain(t, err)
				assert.NotContains(t, err.Error(), secret)
			}
		})
	}
}

func TestClientFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	elsewhere := mockAgent(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	to := mockAgent(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	require.ErrorContains(t, newClient(t).Run(t.Context(), to, uuid.New()), "307")
}

func TestClientTimesOut(t *testing.T) {
	t.Parallel()
	to := mockAgent(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	err := agent.NewClient(20*time.Millisecond).Run(t.Context(), to, uuid.New())
	require.ErrorIs(t, err, context.DeadlineExceeded)
	requireUncertain(t, err)
}

func TestClientTrustsOnlyThePinnedCertificate(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { agent.Reply(w, nil, nil) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	encode := func(der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	}
	genuine, other := encode(server.Certificate().Raw), encode([]byte("another"))

	client := newClient(t)
	run := func(certificate string) error {
		return client.Run(t.Context(), agent.Endpoint{URL: server.URL, Secret: secret, Certificate: certificate}, uuid.New())
	}
	require.NoError(t, run(genuine))
	// The connection that is now idle must not serve these.
	require.ErrorContains(t, run(other), "not the one it registered")
	require.ErrorContains(t, run(""), "certificate")

	require.NoError(t, agent.CheckCertificate(genuine))
	for _, bad := range []string{"", "text", other, genuine + genuine, strings.ReplaceAll(genuine, "CERTIFICATE", "PRIVATE KEY"), genuine + strings.Repeat(" ", 1<<15)} {
		assert.Error(t, agent.CheckCertificate(bad))
	}
}
