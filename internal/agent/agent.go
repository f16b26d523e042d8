package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

// operationTimeout bounds an operation, which outlives a caller that hangs up.
const operationTimeout = 2 * time.Minute

var errClosed = errors.New("the agent is shutting down")

// Agent keeps the VMMs of one sled. Whatever it acknowledges is on disk.
type Agent struct {
	driver Driver
	store  *store
	log    *slog.Logger
	exits  chan struct{}
	active sync.WaitGroup

	admission sync.RWMutex
	retiring  bool

	mu     sync.Mutex
	closed bool
	vmms   map[uuid.UUID]VMM
	busy   map[uuid.UUID]chan struct{} // closed when the VMM's operation ends
	claims map[string]uuid.UUID        // by PCI address
}

// Open locks stateDir, creating it if need be, and takes up the VMMs recorded there.
func Open(stateDir string, driver Driver, log *slog.Logger) (*Agent, error) {
	store, err := openStore(stateDir)
	if err != nil {
		return nil, err
	}
	a := &Agent{
		driver: driver,
		store:  store,
		log:    log,
		exits:  make(chan struct{}, 1),
		vmms:   map[uuid.UUID]VMM{},
		busy:   map[uuid.UUID]chan struct{}{},
		claims: map[string]uuid.UUID{},
	}
	if err := a.recover(); err != nil {
		return nil, errors.Join(fmt.Errorf("recover the VMMs: %w", err), a.Close())
	}
	return a, nil
}

func (a *Agent) recover() error {
	vmms, err := a.store.load()
	if err != nil {
		return err
	}
	for _, vmm := range vmms {
		a.vmms[vmm.ID] = vmm
		if !vmm.State.Ended() {
			for _, address := range vmm.PCIAddresses {
				a.claims[address] = vmm.ID
			}
		}
	}
	return a.driver.Adopt(vmms, func(id uuid.UUID) error {
		_, err := a.Status(context.Background(), id)
		return err
	})
}

// Close waits for the operations under way and unlocks the state directory.
// The guests keep running.
func (a *Agent) Close() error {
	a.mu.Lock()
	a.closed = true
	a.mu.Unlock()
	a.active.Wait()
	a.driver.Close()
	return a.store.db.Close()
}

// VMMs lists the VMMs as last seen, by id, without waiting for any of them.
func (a *Agent) VMMs() []VMM {
	a.mu.Lock()
	vmms := slices.Collect(maps.Values(a.vmms))
	a.mu.Unlock()
	slices.SortFunc(vmms, func(x, y VMM) int { return bytes.Compare(x.ID[:], y.ID[:]) })
	return vmms
}

// Exits signals its one reader that at least one guest has newly exited.
func (a *Agent) Exits() <-chan struct{} { return a.exits }

// exclusively runs an operation as the only one on its VMM. Once begun, it is
// not cancelled with ctx: half an operation would be harder to recover from.
func (a *Agent) exclusively(ctx context.Context, id uuid.UUID, operation func(context.Context) error) error {
	if err := a.acquire(ctx, id); err != nil {
		return err
	}
	defer a.release(id)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), operationTimeout)
	defer cancel()
	return operation(ctx)
}

func (a *Agent) acquire(ctx context.Context, id uuid.UUID) error {
	for {
		a.mu.Lock()
		if a.closed {
			a.mu.Unlock()
			return errClosed
		}
		done, busy := a.busy[id]
		if !busy {
			a.busy[id] = make(chan struct{})
			a.active.Add(1)
			a.mu.Unlock()
			return nil
		}
		a.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (a *Agent) release(id uuid.UUID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	close(a.busy[id])
	delete(a.busy, id)
	a.active.Done()
}

func (a *Agent) lookup(id uuid.UUID) (VMM, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	vmm, ok := a.vmms[id]
	return vmm, ok
}

// save makes vmm durable, and only then visible.
func (a *Agent) save(vmm VMM) error {
	if err := a.store.put(vmm); err != nil {
		return err
	}
	a.mu.Lock()
	previous := a.vmms[vmm.ID].State
	a.vmms[vmm.ID] = vmm
	a.mu.Unlock()

	if vmm.State == previous {
		return nil
	}
	if vmm.State.Ended() {
		a.unclaim(vmm)
	}
	level := slog.LevelInfo
	if vmm.State == StateExited {
		level = slog.LevelWarn
		select {
		case a.exits <- struct{}{}:
		default:
		}
	}
	a.log.Log(context.Background(), level, "VMM "+string(vmm.State),
		"vmm", vmm.ID, "instance", vmm.Spec.InstanceName, "detail", vmm.Detail)
	return nil
}

// claim takes all of a VMM's whole devices, or none.
func (a *Agent) claim(vmm VMM) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, address := range vmm.PCIAddresses {
		if holder, held := a.claims[address]; held {
			return Refuse(CodeFailed, "the device at %s is in use by VMM %s", address, holder)
		}
	}
	for _, address := range vmm.PCIAddresses {
		a.claims[address] = vmm.ID
	}
	return nil
}

func (a *Agent) unclaim(vmm VMM) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, address := range vmm.PCIAddresses {
		if a.claims[address] == vmm.ID {
			delete(a.claims, address)
		}
	}
}
