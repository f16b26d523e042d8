package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"
)

// The server says something every 10 seconds, so a stream that is silent for this long is dead.
const streamSilence = 45 * time.Second

// StreamEvents yields events as they happen, each once and in order, chosen by the After, Project, Type and Name of
// params. When a stream breaks it resumes from the last event yielded.
//
// It ends with an error: the context's, a failure to connect the first time, or one that is not retryable, such as
// [ErrorCodeCursorExpired]. To resume in a later run, pass the last ID that you handled as After.
func (c *Client) StreamEvents(ctx context.Context, params *ListEventsParams) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		s := eventStream{client: c, params: orZero(params), yield: yield}
		if err := s.run(ctx); err != nil {
			yield(Event{}, err)
		}
	}
}

type eventStream struct {
	client    *Client
	params    ListEventsParams // After advances with each event
	yield     func(Event, error) bool
	connected bool
	failures  int // since the server was last heard
}

// run returns nil when the caller wants no more.
func (s *eventStream) run(ctx context.Context) error {
	// Sending "now" again after a break would skip what happened in between.
	if s.params.After == "now" {
		latest, err := s.client.ListEvents(ctx, &ListEventsParams{NewestFirst: true, Limit: 1})
		if err != nil {
			return err
		}
		s.params.After = ""
		if len(latest.Items) > 0 {
			s.params.After = latest.Items[0].ID
		}
	}
	for {
		err := s.read(ctx)
		if !s.connected || !IsRetryable(err) {
			return err
		}
		s.failures++
		if err := sleep(ctx, RetryPolicy{}.delay(s.failures, err)); err != nil {
			return err
		}
	}
}

func (s *eventStream) read(ctx context.Context) error {
	r := newRequest(http.MethodGet, "/v1/events", nil)
	r.setHeader("Accept", "text/event-stream")
	r.setQuery("after", s.params.After)
	r.setQuery("project", cmp.Or(s.params.Project, s.client.project))
	r.setQuery("type", s.params.Type)
	r.setQuery("name", s.params.Name)

	connection, hangUp := context.WithCancel(ctx)
	defer hangUp()
	watchdog := time.AfterFunc(streamSilence, hangUp)
	defer watchdog.Stop()
	reply, err := s.client.open(connection, r)
	if errors.Is(err, context.Canceled) {
		return s.client.lost(ctx, errors.New("the server is silent"))
	} else if err != nil {
		return err
	}
	defer reply.Body.Close()
	if !strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		return errors.New("the reply is not a stream of events")
	}
	s.connected = true

	var data []byte
	lines := bufio.NewScanner(reply.Body)
	lines.Buffer(nil, maxProblem)
	for len(data) <= maxProblem && lines.Scan() {
		s.failures = 0
		watchdog.Stop() // the caller may take its time
		if part, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(data, part...)
		} else if len(lines.Bytes()) == 0 && len(data) > 0 {
			event, err := decode[Event](data)
			if err != nil {
				return err
			}
			data, s.params.After = nil, event.ID
			if !s.yield(*event, nil) {
				return nil
			}
		}
		watchdog.Reset(streamSilence)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) || len(data) > maxProblem {
		return errors.New("an event is larger than " + Size(maxProblem).String())
	}
	return s.client.lost(ctx, cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}
