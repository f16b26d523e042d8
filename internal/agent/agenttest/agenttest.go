// Package agenttest runs real agents on loopback for tests.
package agenttest

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/internal/agent"
)

// Server is an agent with any driver. It stops when its test ends.
type Server struct {
	t        testing.TB
	stateDir string
	endpoint agent.Endpoint
	listener *httptest.Server
	open     func() (*agent.Agent, http.Handler)

	mu      sync.RWMutex
	agent   *agent.Agent
	handler http.Handler
}

func newServer(t testing.TB) *Server {
	s := &Server{t: t, stateDir: t.TempDir()}
	s.listener = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.RLock()
		handler := s.handler
		s.mu.RUnlock()
		handler.ServeHTTP(w, r)
	}))
	s.endpoint = agent.Endpoint{URL: "http://" + s.listener.Listener.Addr().String(), Secret: rand.Text() + rand.Text()}
	return s
}

// start serves what open returns, and calls it again at each restart.
func (s *Server) start(open func() (*agent.Agent, http.Handler)) {
	s.open = open
	s.agent, s.handler = open()
	s.listener.Start()
	s.t.Cleanup(func() {
		err := s.current().Close()
		s.listener.CloseClientConnections()
		s.listener.Close()
		require.NoError(s.t, err)
	})
}

func (s *Server) openAgent(driver agent.Driver) *agent.Agent {
	a, err := agent.Open(s.stateDir, driver, slog.New(slog.DiscardHandler))
	require.NoError(s.t, err)
	return a
}

func (s *Server) current() *agent.Agent {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.agent
}

// Endpoint says how to call the agent. It stays the same across restarts.
func (s *Server) Endpoint() agent.Endpoint { return s.endpoint }

// VMMs lists the agent's VMMs. Each has its Status embedded, and its Spec.
func (s *Server) VMMs() []agent.VMM { return s.current().VMMs() }

// Restart replaces the agent and its driver with new ones that know only what
// is in the state directory. Hanging calls are dropped.
func (s *Server) Restart() {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	require.NoError(s.t, s.agent.Close())
	s.agent, s.handler = s.open()
}
