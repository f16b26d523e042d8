package proxy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func message(kind byte, body string) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{kind}, uint32(4+len(body))), body...)
}

func TestOnlyTheReplyToACommitIsCut(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reply [][]byte
		cut   bool
	}{
		"a commit":           {reply: [][]byte{message('C', "COMMIT\x00"), message('Z', "I")}, cut: true},
		"a lone statement":   {reply: [][]byte{message('2', ""), message('C', "UPDATE 1\x00"), message('Z', "I")}, cut: true},
		"in a transaction":   {reply: [][]byte{message('D', strings.Repeat("x", 10_000)), message('C', "SELECT 1\x00"), message('Z', "T")}},
		"a statement parsed": {reply: [][]byte{message('1', ""), message('Z', "I")}},
	} {
		p := &Postgres{share: 1, random: rand.New(rand.NewPCG(1, 1))}
		sent := slices.Concat(c.reply...)
		var received bytes.Buffer
		p.relayReplies(bufio.NewWriter(&received), bufio.NewReader(bytes.NewReader(sent)))
		if c.cut {
			assert.Zero(t, received.Len(), name)
		} else {
			assert.Equal(t, sent, received.Bytes(), name)
		}
	}
}

// damaged sends requests through a proxy, and returns how many were answered and a count of the deliveries.
func damaged(t *testing.T, damage Damage, requests int) (p *HTTP, answered int, delivered *atomic.Int64) {
	t.Helper()
	target := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(target.Close)
	delivered = new(atomic.Int64)
	p, err := NewHTTP(1, target.Listener.Addr().String, func(Exchange) { delivered.Add(1) })
	require.NoError(t, err)
	t.Cleanup(p.Close)
	p.Set(damage)
	for range requests {
		if response, err := target.Client().Post(p.URL, "text/plain", strings.NewReader("hello")); err == nil {
			answered++
			response.Body.Close()
		}
	}
	return p, answered, delivered
}

func TestBothRequestsAndRepliesAreDropped(t *testing.T) {
	t.Parallel()
	_, answered, delivered := damaged(t, Drop, 50)
	assert.Less(t, int(delivered.Load()), 50)
	assert.Less(t, answered, int(delivered.Load()))
}

func TestDuplicatesArriveToo(t *testing.T) {
	t.Parallel()
	p, answered, delivered := damaged(t, Duplicate, 20)
	assert.Equal(t, 20, answered)
	require.Positive(t, p.Damaged.Load())
	assert.Eventually(t, func() bool { return delivered.Load() == 20+p.Damaged.Load() }, time.Minute, 10*time.Millisecond)
}
