package packing

import (
	"cmp"
	"slices"
	"sync"
)

// whole is one device, in thousandths.
const whole = 1000

// maxScoredPerCall bounds the work of one Shortlist on a very large fleet.
const maxScoredPerCall = 2000

// Sled is what is free on a sled that takes instances.
type Sled struct {
	Key, Family int
	Threads     int
	RAM         int64
	Devices     []Device
}

// Device is an accelerator. Its Slot is unique on its sled.
type Device struct {
	Slot int
	Kind int32
	Free int32 // thousandths; 1000 is the whole device
}

// Request is what one instance asks for.
type Request struct {
	Threads int
	RAM     int64
	Kinds   []int32 // acceptable device kinds, sorted; no device suits an empty list
	Share   int32   // thousandths of each device; 0 if it wants no accelerator
	Count   int     // separate devices
}

// Hint names a sled that could hold a request.
type Hint struct {
	Key int
	// Slot is the device to use for a part of one device. For any other request
	// it is -1, and the ranking assumes that the fullest devices that fit are
	// taken, ties by kind and slot.
	Slot int
}

// Grant is the part of a device, in thousandths, that a placement took.
type Grant struct {
	Slot   int
	Amount int32
}

// Packer holds a view of the fleet and what it has learnt of the workload. It
// is safe for concurrent use, and keeps none of the slices that it is given.
type Packer struct {
	mu      sync.Mutex
	fleet   fleet
	history history
	scorer  scorer
}

// New returns a Packer that knows no sleds and has learnt nothing.
func New() *Packer {
	return &Packer{fleet: newFleet(), history: newHistory(), scorer: newScorer()}
}

// Reset replaces the view of the fleet. What was learnt stays, and so do the
// scores of sleds that have not changed. Of sleds with one key, the first counts.
func (p *Packer) Reset(sleds []Sled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fleet.reset(sleds)
}

// Observe learns from a request, placed or not, and is best called before its
// Debit. One that wants no accelerator teaches nothing, so a flood of those does
// not wash out what was learnt.
func (p *Packer) Observe(r Request) {
	r = normal(r)
	if r.Count == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	times := 1
	if r.Count > 1 && p.fleet.lacksRoom(&r) {
		times = r.Count
	}
	if p.history.add(r, times) {
		p.scorer.learn(p.history.mix())
	}
}

// Shortlist returns the n best sleds of these families that could hold r, best
// first. Among equal scores it prefers the least accelerator free, then the
// fewest threads, then the least RAM.
//
// Where thousands of different sleds have yet to be scored for r, it ranks those
// scored so far and leaves the rest to later calls. It returns fewer than n only
// if no other sled could hold r.
func (p *Packer) Shortlist(r Request, families []int, n int) []Hint {
	if n <= 0 {
		return nil
	}
	r = normal(r)
	p.mu.Lock()
	defer p.mu.Unlock()

	var hints []Hint
	for _, c := range p.bestStates(r, families, n) {
		for _, key := range c.state.keys[:min(len(c.state.keys), n-len(hints))] {
			hint := Hint{Key: key, Slot: -1}
			if r.partOfOneDevice() {
				hint.Slot = p.fleet.sleds[key].slotOf(c.state.devices[c.device])
			}
			hints = append(hints, hint)
		}
	}
	return hints
}

// Debit records a placement. Unknown keys and slots are ignored, and since the
// view may be stale, taking more than is free leaves nothing.
func (p *Packer) Debit(key int, threads int, ram int64, grants []Grant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fleet.debit(key, threads, ram, grants)
}

// candidate is a state with the best way to place a request on it.
type candidate struct {
	state *state
	move
}

func (c candidate) compare(d candidate) int {
	if c.cost != d.cost {
		return cmp.Compare(c.cost, d.cost)
	}
	return cmp.Or(
		cmp.Compare(c.state.free, d.state.free),
		cmp.Compare(c.state.threads, d.state.threads),
		cmp.Compare(c.state.ram, d.state.ram),
		cmp.Compare(c.state.keys[0], d.state.keys[0]),
	)
}

// bestStates returns the n best states for r, best first. Every state has a
// sled, so the n best sleds are among them.
func (p *Packer) bestStates(r Request, families []int, n int) []candidate {
	families = slices.Compact(slices.Sorted(slices.Values(families)))
	moves := p.scorer.movesFor(r, len(p.fleet.states))
	var best []candidate
	scored := 0
	for i, s := range p.fleet.states {
		if s == nil || !s.mayHold(&r) {
			continue
		}
		if _, ok := slices.BinarySearch(families, s.family); !ok {
			continue
		}
		if moves[i].serial != s.serial {
			if scored >= maxScoredPerCall && len(best) == n || !s.holds(&r) {
				continue
			}
			scored++
			moves[i] = p.scorer.bestMove(s, &r)
		}
		c := candidate{state: s, move: moves[i]}
		if len(best) == n && c.compare(best[n-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, c, candidate.compare)
		best = slices.Insert(best[:min(len(best), n-1)], at, c)
	}
	return best
}

// normal gives all requests for no accelerator one form, with a Count of 0.
func normal(r Request) Request {
	r.Threads, r.RAM = max(r.Threads, 0), max(r.RAM, 0)
	if r.Share <= 0 || r.Count <= 0 {
		r.Kinds, r.Share, r.Count = nil, 0, 0
	}
	return r
}

func (r *Request) partOfOneDevice() bool {
	return r.Count == 1 && r.Share < whole
}
