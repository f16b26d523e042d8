package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"time"
)

// RetryPolicy says how to try again. The zero value tries until the context ends.
type RetryPolicy struct {
	// MaxAttempts limits the tries, counting the first. 0 sets no limit.
	MaxAttempts int
	// The pause doubles from MinDelay (by default 200 ms) to MaxDelay (10 s). It is never less than the server's
	// Retry-After, and up to half as much again is added at random, so that callers refused together do not return together.
	MinDelay, MaxDelay time.Duration
	// Wait is how long each try of Launch or Start waits on the server for room, up to 10 minutes. Such a try is
	// placed as soon as there is room, ahead of later ones.
	Wait time.Duration
	// Key is the idempotency key, by default a random one. Store your own to carry on after your program restarts.
	Key string
	// OnRetry, if set, hears of each failure that will be tried again.
	OnRetry func(err error, pause time.Duration)
}

// Retry calls try until it succeeds or fails in a way that is not retryable. Every try gets the same key, which it
// must send as the IdempotencyKey of an unchanged request. If ctx ends first, the error wraps both the context's
// error and the last failure.
func Retry[T any](ctx context.Context, policy RetryPolicy, try func(key string) (T, error)) (T, error) {
	key := cmp.Or(policy.Key, rand.Text())
	var last error
	for attempt := 1; ; attempt++ {
		result, err := try(key)
		if IsRetryable(err) && attempt != policy.MaxAttempts {
			pause := policy.delay(attempt, err)
			last = err
			if policy.OnRetry != nil {
				policy.OnRetry(err, pause)
			}
			if err = sleep(ctx, pause); err == nil {
				continue
			}
		}
		if last != nil && ctx.Err() != nil && errors.Is(err, ctx.Err()) {
			err = fmt.Errorf("%w; the last failure was: %w", err, last)
		}
		return result, err
	}
}

// Launch creates an instance and starts it, trying again as [Retry] does. A refusal creates nothing.
func (c *Client) Launch(ctx context.Context, instance InstanceCreate, policy RetryPolicy) (*Instance, error) {
	instance.Start = true
	return Retry(ctx, policy, func(key string) (*Instance, error) {
		return c.CreateInstance(ctx, instance, &CreateInstanceParams{IdempotencyKey: key, Wait: policy.Wait})
	})
}

// Start starts an instance that exists, trying again as [Retry] does.
func (c *Client) Start(ctx context.Context, instance string, policy RetryPolicy) (*Instance, error) {
	return Retry(ctx, policy, func(key string) (*Instance, error) {
		return c.StartInstance(ctx, instance, &StartInstanceParams{IdempotencyKey: key, Wait: policy.Wait})
	})
}

func (p RetryPolicy) delay(attempt int, err error) time.Duration {
	pause, longest := cmp.Or(max(p.MinDelay, 0), 200*time.Millisecond), cmp.Or(max(p.MaxDelay, 0), 10*time.Second)
	for ; attempt > 1 && pause < longest; attempt-- {
		pause *= 2
	}
	pause = min(pause, longest)
	if problem, ok := errors.AsType[*ProblemError](err); ok {
		pause = max(pause, problem.RetryAfter)
	}
	return pause + mathrand.N(pause/2+1)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
