// Package proxy has the two proxies that damage the campaign's traffic: one
// for HTTP, and one for PostgreSQL's protocol. Both listen only on loopback.
package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// LongestDelay bounds how late a message or its duplicate arrives.
	LongestDelay    = 2 * time.Second
	deliveryTimeout = 30 * time.Second
	damagedShare    = 0.25
)

// Damage is what a proxy does to some of the messages that pass.
type Damage int

// Dropping and delaying hit requests and replies alike.
const (
	None Damage = iota
	Drop
	Delay
	Duplicate
)

// Exchange is one delivery of a request to the target.
type Exchange struct {
	Method, Path   string
	Request, Reply []byte
	// Status is 0 if the target did not answer.
	Status         int
	Sent, Answered time.Time
}

// HTTP forwards requests. It delivers one even after its caller has given up, as a network may.
type HTTP struct {
	// URL is where it listens.
	URL string
	// Damaged counts the messages that it has dropped, delayed or duplicated.
	Damaged atomic.Int64

	target    func() string
	observe   func(Exchange)
	server    *http.Server
	transport *http.Transport
	lifetime  context.Context
	end       context.CancelFunc

	mu     sync.Mutex
	damage Damage
	random *rand.Rand
}

// NewHTTP returns a proxy to the address that target gives for each delivery, which is "" while there is none.
// It calls observe with every delivery, before the caller can learn how that went.
func NewHTTP(seed uint64, target func() string, observe func(Exchange)) (*HTTP, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &HTTP{
		URL: "http://" + listener.Addr().String(), target: target, observe: observe, random: rand.New(rand.NewPCG(seed, 0)),
		transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 20 * time.Second, DisableCompression: true},
	}
	p.lifetime, p.end = context.WithCancel(context.Background())
	p.server = &http.Server{Handler: http.HandlerFunc(p.forward), ReadHeaderTimeout: deliveryTimeout}
	go func() { _ = p.server.Serve(listener) }() // it returns at Close
	return p, nil
}

// Set chooses the damage from now on.
func (p *HTTP) Set(damage Damage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.damage = damage
}

// Close stops the proxy, and drops the messages that it holds.
func (p *HTTP) Close() {
	p.end()
	p.server.Close()
	p.transport.CloseIdleConnections()
}

// fate is what happens to one request and its reply.
type fate struct {
	request, reply Damage
	delay          time.Duration
}

func (p *HTTP) draw() fate {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.damage == None || p.random.Float64() >= damagedShare {
		return fate{}
	}
	p.Damaged.Add(1)
	delay := time.Duration(p.random.Int64N(int64(LongestDelay)))
	if p.damage == Duplicate || p.random.IntN(2) == 0 {
		return fate{request: p.damage, delay: delay}
	}
	return fate{reply: p.damage, delay: delay}
}

func (p *HTTP) forward(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	fate := p.draw()
	if err != nil || fate.request == Drop {
		panic(http.ErrAbortHandler)
	}
	request := r.Clone(p.lifetime)
	switch fate.request {
	case Delay:
		time.Sleep(fate.delay)
	case Duplicate:
		time.AfterFunc(fate.delay, func() { p.deliver(request, body) })
	default:
	}

	exchange := p.deliver(request, body)
	if exchange.Status == 0 || fate.reply == Drop {
		panic(http.ErrAbortHandler)
	}
	if fate.reply == Delay {
		time.Sleep(fate.delay)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(exchange.Status)
	_, _ = w.Write(exchange.Reply) // the caller may have given up
}

func (p *HTTP) deliver(r *http.Request, body []byte) Exchange {
	exchange := Exchange{Method: r.Method, Path: r.URL.Path, Request: body, Sent: time.Now()}
	if status, reply, err := p.roundTrip(r, body); err == nil {
		exchange.Status, exchange.Reply = status, reply
	}
	exchange.Answered = time.Now()
	p.observe(exchange)
	return exchange
}

func (p *HTTP) roundTrip(r *http.Request, body []byte) (status int, reply []byte, err error) {
	address := p.target()
	if address == "" {
		return 0, nil, errors.New("the target is down")
	}
	ctx, cancel := context.WithTimeout(p.lifetime, deliveryTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, r.Method, "http://"+address+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = r.Header
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}
