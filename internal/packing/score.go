package packing

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// minDrift is how much weight must move before a new mix is worth
	// scoring every sled again.
	minDrift = totalWeight / 20
	// maxCachedRequests and maxCachedMoves bound the cache on small fleets and
	// on large ones.
	maxCachedRequests = 256
	maxCachedMoves    = 1 << 20
)

// move is the best way to place a request on a state.
type move struct {
	serial uint64 // of the state
	cost   int64  // the worth lost
	device int    // index in the state's devices, for a part of one device
}

// moveCache holds the moves of one request, by state index.
type moveCache struct {
	id    string
	moves []move
	epoch uint64
	used  uint64
}

// scorer prices placements against a mix of shapes.
type scorer struct {
	mix     []shape
	demands []demand
	epoch   uint64 // counts mixes, from 1
	caches  map[string]*moveCache
	lookups uint64
	scratch []device
}

func newScorer() scorer {
	return scorer{epoch: 1, caches: map[string]*moveCache{}}
}

// learn adopts mix, unless it is close to the one in use.
func (sc *scorer) learn(mix []shape) {
	old := make(map[string]int64, len(sc.mix))
	for _, s := range sc.mix {
		old[s.id] = s.weight
	}
	var drift int64
	for _, s := range mix {
		drift += max(s.weight-old[s.id], 0)
	}
	if drift >= minDrift {
		sc.mix, sc.demands = mix, demandsOf(mix)
		sc.epoch++
	}
}

// movesFor returns r's cached moves, one for each state index. An entry holds
// only if its serial is that of the state.
func (sc *scorer) movesFor(r Request, states int) []move {
	id := r.id()
	c := sc.caches[id]
	if c == nil {
		c = &moveCache{id: id}
		sc.caches[id] = c
	}
	sc.lookups++
	c.used = sc.lookups
	for len(sc.caches) > 1 && (len(sc.caches) > maxCachedRequests || len(sc.caches)*states > maxCachedMoves) {
		oldest := slices.MinFunc(slices.Collect(maps.Values(sc.caches)), func(a, b *moveCache) int {
			return cmp.Compare(a.used, b.used)
		})
		delete(sc.caches, oldest.id)
	}
	if c.epoch != sc.epoch {
		clear(c.moves)
		c.epoch = sc.epoch
	}
	c.moves = append(c.moves, make([]move, states-len(c.moves))...)
	return c.moves
}

// bestMove finds the placement of r that loses the least worth on s, which must
// hold it. Of equally good devices it takes the fullest.
func (sc *scorer) bestMove(s *state, r *Request) move {
	if s.worthEpoch != sc.epoch {
		s.worth, s.worthEpoch = worth(&s.room, sc.demands), sc.epoch
	}
	best := move{serial: s.serial, cost: math.MaxInt64}
	if !r.partOfOneDevice() {
		best.cost = sc.cost(s, r, 0)
		return best
	}
	for i, d := range s.devices {
		if !r.suits(d) || i > 0 && d == s.devices[i-1] {
			continue
		}
		if cost := sc.cost(s, r, i); cost < best.cost {
			best.cost, best.device = cost, i
		}
	}
	return best
}

// cost is the worth that s loses if r takes the first devices that suit it,
// from index first on.
func (sc *scorer) cost(s *state, r *Request, first int) int64 {
	sc.scratch = append(sc.scratch[:0], s.devices...)
	after := room{threads: s.threads - r.Threads, ram: s.ram - r.RAM, devices: sc.scratch}
	wanted := r.Count
	for i := first; i < len(after.devices) && wanted > 0; i++ {
		if r.suits(after.devices[i]) {
			after.devices[i].free -= r.Share
			wanted--
		}
	}
	return s.worth - worth(&after, sc.demands)
}

func (r *Request) suits(d device) bool {
	return d.free >= r.Share && slices.Contains(r.Kinds, d.kind)
}
