package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sledsched/sledsched/internal/agent"
)

// OpTransfer is the background copy that a send starts. It takes faults like
// the operations of the protocol, on the source.
const OpTransfer agent.Op = "transfer"

// Mode is a way to misbehave.
type Mode string

// The ways to misbehave.
const (
	// Fail refuses without doing the work.
	Fail Mode = "fail"
	// Hang holds the call until its caller gives up, and then drops it. If the
	// faults are cleared first, the call goes ahead.
	Hang Mode = "hang"
	// LoseReply does the work and breaks the connection.
	LoseReply Mode = "lose-reply"
)

var errInjected = errors.New("injected fault")

// Fault makes one operation misbehave.
type Fault struct {
	Op   agent.Op `json:"op"`
	Mode Mode     `json:"mode"`
	// Times is how many calls it affects; 0 means all until it is cleared.
	Times int `json:"times"`
}

// ParseFault reads OP:MODE or OP:MODE:TIMES.
func ParseFault(text string) (Fault, error) {
	op, rest, _ := strings.Cut(text, ":")
	mode, times, counted := strings.Cut(rest, ":")
	fault := Fault{Op: agent.Op(op), Mode: Mode(mode)}
	if counted {
		var err error
		if fault.Times, err = strconv.Atoi(times); err != nil {
			return Fault{}, fmt.Errorf("times must be a whole number, not %q", times)
		}
	}
	return fault, fault.validate()
}

func (f Fault) validate() error {
	ops, modes := append(agent.Ops(), OpTransfer), []Mode{Fail, Hang, LoseReply}
	switch {
	case !slices.Contains(ops, f.Op):
		return fmt.Errorf("op must be one of %v, not %q", ops, f.Op)
	case !slices.Contains(modes, f.Mode):
		return fmt.Errorf("mode must be one of %v, not %q", modes, f.Mode)
	case f.Times < 0:
		return errors.New("times must not be negative")
	}
	return nil
}

// Count says what an operation has seen. Clearing the faults does not reset it.
type Count struct {
	Calls int `json:"calls"`
	// Hits is how many of the calls met a fault.
	Hits int `json:"hits"`
}

// Faults is the set of faults in force. It is safe for concurrent use.
type Faults struct {
	mu      sync.Mutex
	armed   map[agent.Op]Fault
	counts  map[agent.Op]Count
	cleared chan struct{}
}

// NewFaults returns an empty set.
func NewFaults() *Faults {
	return &Faults{armed: map[agent.Op]Fault{}, counts: map[agent.Op]Count{}, cleared: make(chan struct{})}
}

// Inject arms a fault, in place of any other on its operation.
func (f *Faults) Inject(fault Fault) error {
	if err := fault.validate(); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.armed[fault.Op] = fault
	return nil
}

// Clear disarms every fault and lets hanging calls go ahead.
func (f *Faults) Clear() {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.armed)
	close(f.cleared)
	f.cleared = make(chan struct{})
}

// Counts returns the counts of the operations that have been called.
func (f *Faults) Counts() map[agent.Op]Count {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.counts)
}

// take counts a call, and returns its fault, if any, and a channel that the
// next Clear closes.
func (f *Faults) take(op agent.Op) (Mode, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fault, armed := f.armed[op]
	count := f.counts[op]
	count.Calls++
	if armed {
		count.Hits++
	}
	f.counts[op] = count

	if fault.Times == 1 {
		delete(f.armed, op)
	} else if fault.Times > 1 {
		fault.Times--
		f.armed[op] = fault
	}
	return fault.Mode, f.cleared
}
