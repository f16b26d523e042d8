// Package uplink is an agent's line to the scheduler: it registers the sled,
// sends heartbeats, and acts on the replies.
package uplink

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/sledsched/sledsched/internal/agent"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 15 * time.Second

	// The scheduler sets the interval, within these bounds.
	defaultInterval = 5 * time.Second
	minInterval     = 10 * time.Millisecond
	maxInterval     = 5 * time.Minute

	// Comparing a list of VMMs costs the scheduler a read of them, so most beats carry none.
	listEvery = 6
	// maxListed is the longest list that the scheduler takes.
	maxListed = 10_000
)

// ErrExpunged means that the scheduler has written this sled off.
var ErrExpunged = errors.New("the sled is expunged")

// Config says where and as what an agent registers.
type Config struct {
	SchedulerURL string
	SchedulerCAs *x509.CertPool // nil for the system's roots
	Token        string         // empty for a scheduler that needs none
	Name         string
	Sled         Sled
	Self         agent.Endpoint
	Log          *slog.Logger
}

type heartbeat struct {
	VMMs []report `json:"vmms,omitzero"` // nil omits the list; empty says there are none
}

type report struct {
	ID    uuid.UUID   `json:"id"`
	State agent.State `json:"state"`
}

type heartbeatReply struct {
	IntervalSeconds float64     `json:"interval_seconds"`
	UnknownVMMs     []uuid.UUID `json:"unknown_vmms"`
}

type link struct {
	Config
	agent     *agent.Agent
	scheduler *scheduler

	interval time.Duration
	beats    int // answered since the last registration

	removals sync.WaitGroup
	removing sync.Map // set of uuid.UUID
}

// Run registers the sled and sends heartbeats until ctx ends, and then returns
// nil. It outlasts any outage. It fails if the registration is rejected, leaving
// the guests alone, or with [ErrExpunged], having stopped them all.
func Run(ctx context.Context, a *agent.Agent, config Config) error {
	if err := CheckURL(config.SchedulerURL); err != nil {
		return fmt.Errorf("the scheduler's URL: %w", err)
	}
	l := &link{Config: config, agent: a, scheduler: newScheduler(config), interval: defaultInterval}
	defer l.scheduler.client.CloseIdleConnections()
	defer l.removals.Wait()

	var err error
	for err == nil && ctx.Err() == nil {
		if err = l.register(ctx); err == nil {
			err = l.beatWhileKnown(ctx)
		}
	}
	if errors.Is(err, ErrExpunged) {
		l.Log.Error("the sled is expunged and its instances may run elsewhere; stopping every VMM", "vmms", len(a.VMMs()))
		if stopErr := a.Retire(context.WithoutCancel(ctx)); stopErr != nil {
			return fmt.Errorf("%w, and not every VMM could be stopped: %w", err, stopErr)
		}
		return fmt.Errorf("%w, so its VMMs were stopped; delete the sled %q to use its name again", err, l.Name)
	}
	return err
}

// register returns nil once it has succeeded or ctx has ended.
func (l *link) register(ctx context.Context) error {
	for delay := firstRetry; ctx.Err() == nil; delay = min(2*delay, lastRetry) {
		err := l.scheduler.call(ctx, http.MethodPut, "", l.Sled.registration(l.Self), &struct{}{})
		if err == nil {
			l.Log.Info("registered", "sled", l.Name, "agent_url", l.Self.URL)
			l.beats = 0
			return nil
		}
		if rejection := l.rejection(ctx, err); rejection != nil {
			return rejection
		}
		l.warn(ctx, "cannot register; will retry", err)
		sleep(ctx, delay, nil)
	}
	return nil
}

// rejection returns nil if a registration that failed with err is worth repeating.
func (l *link) rejection(ctx context.Context, err error) error {
	switch finalStatus(err) {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the scheduler does not accept the token for sled %q: %w", l.Name, err)
	case http.StatusConflict:
		// A host that was expunged while its agent was down may still have
		// guests. Only a heartbeat tells that conflict from the harmless ones.
		_, beatErr := l.send(ctx, heartbeat{})
		if finalStatus(beatErr) == http.StatusConflict {
			return ErrExpunged
		}
		if beatErr != nil && finalStatus(beatErr)/100 != 4 {
			return nil
		}
		fallthrough
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return fmt.Errorf("the scheduler rejected the registration of sled %q: %w", l.Name, err)
	default:
		return nil
	}
}

// beatWhileKnown returns nil when ctx ends or the sled must register again.
func (l *link) beatWhileKnown(ctx context.Context) error {
	for ctx.Err() == nil {
		err := l.beat(ctx)
		switch status := finalStatus(err); {
		case status == http.StatusConflict:
			return ErrExpunged
		case status == http.StatusNotFound:
			l.Log.Warn("the scheduler does not know this sled; registering again")
			if l.beats == 0 {
				sleep(ctx, l.interval, nil) // it has only just done so
			}
			return nil
		case err != nil:
			l.warn(ctx, "heartbeat failed; the VMMs keep running", err)
		}
		sleep(ctx, l.interval, l.agent.Exits())
	}
	return nil
}

func (l *link) beat(ctx context.Context) error {
	reply, err := l.send(ctx, l.nextBeat())
	if err != nil {
		return err
	}
	l.beats++
	if reply.IntervalSeconds > 0 {
		l.interval = max(time.Duration(min(reply.IntervalSeconds, maxInterval.Seconds())*float64(time.Second)), minInterval)
	}
	for _, id := range reply.UnknownVMMs {
		l.remove(ctx, id)
	}
	return nil
}

func (l *link) send(ctx context.Context, beat heartbeat) (heartbeatReply, error) {
	var reply heartbeatReply
	err := l.scheduler.call(ctx, http.MethodPost, "/heartbeat", beat, &reply)
	return reply, err
}

func (l *link) nextBeat() heartbeat {
	due := l.beats%listEvery == 0
	reports := []report{}
	for _, vmm := range l.agent.VMMs() {
		reports = append(reports, report{ID: vmm.ID, State: vmm.State})
		due = due || vmm.State == agent.StateExited
	}
	if !due {
		return heartbeat{}
	}
	if len(reports) > maxListed {
		// A part of the list would report the rest as lost.
		l.Log.Warn("too many VMMs to list in a heartbeat", "vmms", len(reports), "limit", maxListed)
		return heartbeat{}
	}
	return heartbeat{VMMs: reports}
}

// remove works in the background, so that a guest that is slow to die does not
// make the sled miss its heartbeats.
func (l *link) remove(ctx context.Context, id uuid.UUID) {
	if _, underWay := l.removing.LoadOrStore(id, true); underWay {
		return
	}
	l.Log.Warn("removing a VMM that the scheduler does not know", "vmm", id)
	l.removals.Go(func() {
		defer l.removing.Delete(id)
		if err := l.agent.Unregister(ctx, id); err != nil {
			l.Log.Error("cannot remove the VMM", "vmm", id, "error", err)
		}
	})
}

func (l *link) warn(ctx context.Context, message string, err error) {
	if ctx.Err() == nil {
		l.Log.Warn(message, "error", err)
	}
}

// sleep waits for d, give or take a tenth so that a fleet's calls drift apart,
// unless it is woken.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	select {
	case <-time.After(d - d/10 + rand.N(d/5)):
	case <-wake:
	case <-ctx.Done():
	}
}
