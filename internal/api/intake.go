package api

import (
	"sync"

	"github.com/google/uuid"

	"github.com/sledsched/sledsched/internal/problem"
)

const (
	intakePerToken = 64 << 20
	// leastIntake stands for what a connection costs, however small its body.
	leastIntake = 16 << 10
)

// intake bounds the bytes of bodies that are on their way in, for each token.
// They hold no place among the requests being worked on, so a caller who sends slowly holds up only itself.
type intake struct {
	mu       sync.Mutex
	arriving map[uuid.UUID]int64
}

// admit returns Overloaded if the token has too much on its way already.
func (in *intake) admit(token uuid.UUID, size int64) (done func(), err error) {
	size = max(size, leastIntake)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.arriving[token]+size > intakePerToken {
		return nil, problem.New(problem.Overloaded, "too many bodies are still being sent with this token")
	}
	in.arriving[token] += size
	return func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.arriving[token] -= size; in.arriving[token] == 0 {
			delete(in.arriving, token)
		}
	}, nil
}

// receive reads the call, and has a place for it again afterwards.
func (a *api) receive(c *call, rt route, admission places) error {
	size, limit := c.request.ContentLength, rt.bodyLimit()
	if size == 0 || size > limit {
		return c.read(rt)
	} else if size < 0 {
		size = limit
	}
	done, err := a.intake.admit(c.caller.ID, size)
	if err != nil {
		return err
	}
	c.leave()
	err = c.read(rt)
	if done(); err != nil {
		return err
	}
	leave, err := admission.take()
	if err == nil {
		c.leave = leave
	}
	return err
}
