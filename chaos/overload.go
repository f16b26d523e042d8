package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sledsched/sledsched/chaos/internal/lab"
)

const (
	overloadFactor = 10
	// maxInFlight is below the default, so that the flood needs few file descriptors.
	maxInFlight     = 256
	mostOutstanding = 8 * maxInFlight
	slowClients     = 2 * maxInFlight
	calmClients     = 8
	calmTime        = 2 * time.Second
	probes          = 20
	pageSize        = 200
)

// overload drives one replica, with unmanaged sleds and no faults.
type overload struct {
	options
	out       io.Writer
	lab       *lab.Lab
	replica   *lab.Process
	transport *http.Transport
	sent      atomic.Int64
}

// answers counts how requests ended.
type answers struct {
	served, shed, unavailable, wrong atomic.Int64
	example                          atomic.Pointer[string]
}

func (a *answers) add(answer reply, err error) {
	switch {
	case err == nil && answer.status < http.StatusMultipleChoices:
		a.served.Add(1)
	case answer.status == http.StatusTooManyRequests && answer.header.Get("Retry-After") != "":
		a.shed.Add(1)
	case answer.status == http.StatusServiceUnavailable && answer.header.Get("Retry-After") != "":
		a.unavailable.Add(1)
	default:
		a.wrong.Add(1)
		a.example.Store(new(fmt.Sprint(answer, err)))
	}
}

func (a *answers) String() string {
	return fmt.Sprintf("%d served, %d shed with 429 and Retry-After, %d with 503, %d otherwise", a.served.Load(), a.shed.Load(), a.unavailable.Load(), a.wrong.Load())
}

func (a *answers) err() error {
	if example := a.example.Load(); example != nil {
		return fmt.Errorf("%d requests were neither served nor told to retry, such as: %s", a.wrong.Load(), *example)
	}
	return nil
}

func runOverload(ctx context.Context, opts options, out io.Writer) error {
	l, err := lab.Start(ctx, lab.Config{
		Bin: opts.bin, Dir: opts.dir, Seed: opts.seed, Replicas: 1, ReplicaFlags: []string{"--max-in-flight", fmt.Sprint(maxInFlight)},
		Died: func(err error) { fmt.Fprintln(out, err) }, // and every request fails from then on
	})
	if err != nil {
		return err
	}
	defer l.Close()
	o := &overload{options: opts, out: out, lab: l, replica: l.Replicas[0], transport: &http.Transport{MaxIdleConnsPerHost: mostOutstanding}}
	if err := o.fill(ctx); err != nil {
		return err
	}
	rate, err := o.measure(ctx, "At ease")
	if err != nil {
		return err
	}
	failures := []error{o.flood(ctx, overloadFactor*rate)}
	for _, habit := range o.slowHabits() {
		failures = append(failures, o.dawdle(ctx, habit))
	}
	_, err = o.measure(ctx, "Afterwards")
	if err := errors.Join(append(failures, err, l.Audit(ctx))...); err != nil {
		return err
	}
	fmt.Fprintln(out, "It shed the excess, served others beside slow clients, and recovered by itself. The audit is clean.")
	return nil
}

func (o *overload) send(ctx context.Context, r request) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, o.settle)
	defer cancel()
	return send(ctx, o.transport, o.replica.Address(), o.lab.Token, r)
}

func (o *overload) newInstance() string {
	return fmt.Sprintf(`{"name": "i%d", "ncpus": 1, "memory": "1 GiB", "start": true}`, o.sent.Add(1))
}

// work is one start for every three long lists. Those cost the replica far
// more than they cost us, so one machine can offer ten times what it can serve.
func (o *overload) work(ctx context.Context) (reply, error) {
	if o.sent.Add(1)%4 == 0 {
		return o.send(ctx, request{method: http.MethodPost, path: "/v1/instances", body: o.newInstance()})
	}
	return o.send(ctx, request{method: http.MethodGet, path: fmt.Sprintf("/v1/instances?limit=%d", pageSize)})
}

func (o *overload) fill(ctx context.Context) error {
	var requests []request
	for i := range 16 {
		requests = append(requests, request{method: http.MethodPut, path: fmt.Sprintf("/v1/sleds/s%d", i), body: `{"hardware_threads": 65536, "reservoir_ram": "64 TiB"}`})
	}
	for range pageSize {
		requests = append(requests, request{method: http.MethodPost, path: "/v1/instances", body: o.newInstance()})
	}
	for _, r := range requests {
		if answer, err := o.send(ctx, r); err != nil || answer.status != http.StatusCreated {
			return errors.Join(fmt.Errorf("%v: %v", r, answer), err)
		}
	}
	return nil
}

// measure waits for the replica to serve, and returns how many requests a second it does for clients that wait their turn.
func (o *overload) measure(ctx context.Context, title string) (float64, error) {
	for deadline := time.Now().Add(o.settle); ctx.Err() == nil && time.Now().Before(deadline); sleep(ctx, restPoll) {
		if answer, _ := o.work(ctx); answer.status/100 == 2 {
			break
		}
	}
	var got answers
	var clients sync.WaitGroup
	began := time.Now()
	for range calmClients {
		clients.Go(func() {
			for time.Since(began) < calmTime && ctx.Err() == nil {
				got.add(o.work(ctx))
			}
		})
	}
	clients.Wait()
	rate := float64(got.served.Load()) / time.Since(began).Seconds()
	fmt.Fprintf(o.out, "%s: %.0f requests a second; %v. Peak memory %s.\n", title, rate, &got, o.replica.PeakMemory())
	if rate == 0 {
		return 0, errors.Join(fmt.Errorf("%s, the replica served nothing", strings.ToLower(title)), got.err())
	}
	return rate, got.err()
}

// flood sends at a fixed rate, whatever the replica answers.
func (o *overload) flood(ctx context.Context, rate float64) error {
	var got answers
	var clients sync.WaitGroup
	outstanding := make(chan struct{}, mostOutstanding)
	began, offered := time.Now(), 0
	for ; time.Since(began) < o.duration && ctx.Err() == nil; offered++ {
		time.Sleep(time.Until(began.Add(time.Duration(float64(offered) / rate * float64(time.Second)))))
		outstanding <- struct{}{}
		clients.Go(func() {
			got.add(o.work(ctx))
			<-outstanding
		})
	}
	achieved := float64(offered) / time.Since(began).Seconds()
	clients.Wait()
	fmt.Fprintf(o.out, "Flooded at %.0f a second, %.1f times that: %v. Peak memory %s.\n", achieved, overloadFactor*achieved/rate, &got, o.replica.PeakMemory())
	if got.shed.Load() == 0 || got.served.Load() == 0 {
		return errors.Join(errors.New("under the flood, the replica had to serve some requests and shed others"), got.err())
	}
	return got.err()
}

// slowHabit is all that a slow client sends. It reads nothing.
type slowHabit struct{ name, bytes string }

func (o *overload) slowHabits() []slowHabit {
	const post, unsent = "POST /v1/instances HTTP/1.1\r\nHost: localhost\r\n", "Content-Type: application/json\r\nContent-Length: 1000\r\n\r\n{"
	token := "Authorization: Bearer " + o.lab.Token + "\r\n"
	return []slowHabit{
		{name: "never finish their headers", bytes: post},
		{name: "have no token and never finish their body", bytes: post + unsent},
		{name: "have a token and never finish their body", bytes: post + token + unsent},
		{name: "never read their reply", bytes: fmt.Sprintf("GET /v1/instances?limit=%d HTTP/1.1\r\nHost: localhost\r\n%s\r\n", pageSize, token)},
	}
}

// dawdle holds more slow connections than the replica has places, and sees whether it still serves others.
func (o *overload) dawdle(ctx context.Context, habit slowHabit) error {
	for range slowClients {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", o.replica.Address())
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := io.WriteString(conn, habit.bytes); err != nil {
			return err
		}
	}
	sleep(ctx, calmTime/2) // for the replica to take them in
	var got answers
	for range probes {
		got.add(o.work(ctx))
		sleep(ctx, calmTime/probes)
	}
	fmt.Fprintf(o.out, "Beside %d clients that %s: %v. Peak memory %s.\n", slowClients, habit.name, &got, o.replica.PeakMemory())
	if got.served.Load() == 0 {
		return fmt.Errorf("%d clients that %s kept everyone else out", slowClients, habit.name)
	}
	return got.err()
}
