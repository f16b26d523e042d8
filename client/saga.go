package client

import (
	"context"
	"fmt"
	"time"
)

// RespondAsync is the Prefer that makes a call return an [*AcceptedError] once its saga has begun.
const RespondAsync = "respond-async"

// AcceptedError says that work has begun and has no result yet. Only a call that asks for [RespondAsync] returns it.
type AcceptedError struct{ Saga *Saga }

func (e *AcceptedError) Error() string {
	return fmt.Sprintf("the %s goes on as saga %s", e.Saga.Kind, e.Saga.ID)
}

// WaitSaga reads a saga until it ends. If it was unwound, the saga comes with the error that caused that. It outlasts
// a restart of the server and waits on a stuck saga, so give ctx a deadline. Ending the wait does not cancel the saga.
func (c *Client) WaitSaga(ctx context.Context, id string, options ...CallOption) (*Saga, error) {
	var settings request
	for _, option := range options {
		option(&settings)
	}
	pace := RetryPolicy{MinDelay: 50 * time.Millisecond, MaxDelay: time.Second}
	for reading := 1; ; reading++ {
		saga, err := c.GetSaga(ctx, id, nil)
		if err != nil && !IsRetryable(err) {
			return nil, err
		}
		if err == nil {
			if settings.watch != nil {
				settings.watch(saga)
			}
			switch {
			case saga.State == SagaStateDone:
				return saga, nil
			case saga.State == SagaStateUnwound && saga.Error == nil:
				return saga, fmt.Errorf("saga %s was unwound", id)
			case saga.State == SagaStateUnwound:
				return saga, saga.Error.Err()
			}
		}
		if err := sleep(ctx, pace.delay(reading, err)); err != nil {
			return nil, fmt.Errorf("waiting for saga %s: %w", id, err)
		}
	}
}
