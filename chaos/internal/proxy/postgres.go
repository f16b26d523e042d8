package proxy

import (
	"bufio"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
)

// The parts of PostgreSQL's protocol that show a commit.
const (
	headerSize      = 5 // a type, and a length that counts itself
	commandComplete = 'C'
	readyForQuery   = 'Z'
	noTransaction   = 'I'
)

// Postgres forwards unencrypted connections to a PostgreSQL server, and can
// cut one after the server has committed and before the client hears so.
type Postgres struct {
	// Port is where it listens.
	Port int
	// Cuts counts the replies that it has withheld.
	Cuts atomic.Int64

	listener net.Listener
	target   func() string

	mu     sync.Mutex
	share  float64
	random *rand.Rand
}

// NewPostgres returns a proxy to the address that target gives for each connection, which is "" while there is none.
func NewPostgres(seed uint64, target func() string) (*Postgres, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Postgres{Port: listener.Addr().(*net.TCPAddr).Port, listener: listener, target: target, random: rand.New(rand.NewPCG(seed, 0))}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.forward(client)
		}
	}()
	return p, nil
}

// Cut sets the share of commits, explicit or of a lone statement, whose reply is lost.
func (p *Postgres) Cut(share float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.share = share
}

// Close stops listening. A connection lasts until one of its ends closes it.
func (p *Postgres) Close() { p.listener.Close() }

func (p *Postgres) drawCut() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.share > 0 && p.random.Float64() < p.share
}

func (p *Postgres) forward(client net.Conn) {
	defer client.Close()
	address := p.target()
	if address == "" {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		defer server.Close()
		// Hiding the connections' types avoids splice(2), which is slower for small messages.
		_, _ = io.Copy(struct{ io.Writer }{server}, struct{ io.Reader }{client})
	}()
	p.relayReplies(bufio.NewWriterSize(client, 32<<10), bufio.NewReaderSize(server, 32<<10))
}

// relayReplies returns when the connection is to end. The server sends a reply
// in one piece, so one of ordinary size is still in the buffer at its last message.
func (p *Postgres) relayReplies(client *bufio.Writer, server *bufio.Reader) {
	for completed := false; ; {
		header, err := server.Peek(headerSize)
		if err != nil {
			return
		}
		kind, size := header[0], 1+int(binary.BigEndian.Uint32(header[1:]))
		switch kind {
		case commandComplete:
			completed = true
		case readyForQuery:
			message, err := server.Peek(headerSize + 1)
			if err != nil {
				return
			}
			if completed && message[headerSize] == noTransaction && p.drawCut() {
				p.Cuts.Add(1)
				return
			}
			completed = false
		}
		if pass(client, server, size) != nil || server.Buffered() == 0 && client.Flush() != nil {
			return
		}
	}
}

func pass(to *bufio.Writer, from *bufio.Reader, size int) error {
	for size > 0 {
		part, err := from.Peek(min(size, from.Size()))
		if err != nil {
			return err
		}
		if _, err := to.Write(part); err != nil {
			return err
		}
		size -= len(part)
		_, _ = from.Discard(len(part)) // they are in the buffer
	}
	return nil
}
