package load_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/bench/internal/load"
)

// echo answers /STATUS with that status and the request's body. A long body comes back in chunks.
func echo(t *testing.T) load.Target {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		body, _ := io.ReadAll(r.Body)
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	return load.Target{Addr: server.Listener.Addr().String(), Token: "secret"}
}

func TestRepliesOfEveryFramingShareAConnection(t *testing.T) {
	t.Parallel()
	conn, err := echo(t).Dial(t.Context())
	require.NoError(t, err)
	defer conn.Close()

	for _, want := range []load.Reply{
		{Status: 201, Body: []byte("short")},
		{Status: 200, Body: []byte(strings.Repeat("long", 50_000))},
		{Status: 204, Body: []byte{}},
		{Status: 507, Body: []byte("no room")},
	} {
		got, err := conn.Do(http.MethodPost, fmt.Sprint("/", want.Status), want.Body, want.Status)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestRunDoesEachOperationOnce(t *testing.T) {
	t.Parallel()
	var done [50]atomic.Int32
	result, err := echo(t).Run(t.Context(), load.Plan{Clients: 4, Duration: time.Hour, Limit: len(done)}, func(conn *load.Conn, _, n int) error {
		done[n].Add(1)
		_, err := conn.Do(http.MethodGet, "/200", nil, http.StatusOK)
		return err
	})
	require.NoError(t, err)
	assert.Len(t, result.Latencies, len(done))
	for n := range done {
		assert.EqualValues(t, 1, done[n].Load())
	}
}

func TestOneWrongStatusEndsTheRun(t *testing.T) {
	t.Parallel()
	_, err := echo(t).Run(t.Context(), load.Plan{Clients: 4, Duration: time.Minute}, func(conn *load.Conn, _, n int) error {
		path := "/201"
		if n == 10 {
			path = "/500"
		}
		_, err := conn.Do(http.MethodPost, path, []byte("the cause"), http.StatusCreated)
		return err
	})
	assert.EqualError(t, err, "POST /500: got status 500, want [201]: the cause")
}
