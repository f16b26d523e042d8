// Package load sends HTTP requests as cheaply as it can. The generator shares its cores with the server and the
// database, and what net/http's client spends on each request would be taken from them.
package load

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"
)

const (
	replyTimeout = time.Minute
	maxReply     = 64 << 20
	maxEcho      = 400
)

// Target is a server that speaks plain HTTP/1.1, and the bearer token to show it.
type Target struct {
	Addr, Token string
}

// Conn is one keep-alive connection. It is not safe for concurrent use.
type Conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	headers string // all of a request between its path and its length
	request []byte
	body    bytes.Buffer
	unwatch func() bool
}

// Reply is an answer. Its body is valid until the connection's next request.
type Reply struct {
	Status int
	Body   []byte
}

// Dial opens a connection, which closes when ctx ends.
func (t Target) Dial(ctx context.Context) (*Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", t.Addr)
	if err != nil {
		return nil, err
	}
	return &Conn{
		socket: socket, reader: bufio.NewReader(socket),
		headers: " HTTP/1.1\r\nHost: " + t.Addr + "\r\nAuthorization: Bearer " + t.Token +
			"\r\nContent-Type: application/json\r\nContent-Length: ",
		unwatch: context.AfterFunc(ctx, func() { socket.Close() }),
	}, nil
}

// Do sends one request on a connection of its own.
func (t Target) Do(ctx context.Context, method, path string, body []byte, want ...int) (Reply, error) {
	conn, err := t.Dial(ctx)
	if err != nil {
		return Reply{}, err
	}
	defer conn.Close()
	return conn.Do(method, path, body, want...)
}

// Close closes the connection.
func (c *Conn) Close() {
	c.unwatch()
	c.socket.Close()
}

// Do sends a request and reads its reply. Any status but those wanted is an error.
func (c *Conn) Do(method, path string, body []byte, want ...int) (Reply, error) {
	c.request = fmt.Appendf(c.request[:0], "%s %s%s%d\r\n\r\n%s", method, path, c.headers, len(body), body)
	reply, err := c.exchange()
	if err != nil {
		return reply, fmt.Errorf("%s %s: %w", method, path, err)
	}
	if !slices.Contains(want, reply.Status) {
		return reply, fmt.Errorf("%s %s: got status %d, want %v: %.*s", method, path, reply.Status, want, maxEcho, bytes.TrimSpace(reply.Body))
	}
	return reply, nil
}

func (c *Conn) exchange() (Reply, error) {
	if err := c.socket.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return Reply{}, err
	}
	if _, err := c.socket.Write(c.request); err != nil {
		return Reply{}, err
	}
	status, err := c.readStatus()
	if err != nil {
		return Reply{}, err
	}
	length, chunked, err := c.readHeaders()
	if err != nil {
		return Reply{}, err
	}
	c.body.Reset()
	if chunked {
		err = c.readChunks()
	} else {
		_, err = io.CopyN(&c.body, c.reader, length)
	}
	return Reply{Status: status, Body: c.body.Bytes()}, err
}

func (c *Conn) readStatus() (int, error) {
	line, err := c.reader.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	rest, ok := bytes.CutPrefix(line, []byte("HTTP/1.1 "))
	if !ok || len(rest) < 3 {
		return 0, fmt.Errorf("the reply begins with %q", line)
	}
	return strconv.Atoi(string(rest[:3]))
}

// readHeaders knows only the spellings that Go's server uses.
func (c *Conn) readHeaders() (length int64, chunked bool, err error) {
	for {
		line, err := c.reader.ReadSlice('\n')
		if line = bytes.TrimRight(line, "\r\n"); err != nil || len(line) == 0 {
			return length, chunked, err
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			if length, err = strconv.ParseInt(string(digits), 10, 64); err != nil || length > maxReply {
				return 0, false, fmt.Errorf("the reply's length is %q, and the limit is %d", digits, maxReply)
			}
		}
		chunked = chunked || string(line) == "Transfer-Encoding: chunked"
	}
}

func (c *Conn) readChunks() error {
	if _, err := c.body.ReadFrom(io.LimitReader(httputil.NewChunkedReader(c.reader), maxReply+1)); err != nil {
		return err
	}
	if c.body.Len() > maxReply {
		return fmt.Errorf("the reply is longer than %d bytes", maxReply)
	}
	_, _, err := c.readHeaders() // the trailer
	return err
}
