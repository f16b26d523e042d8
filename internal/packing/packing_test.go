package packing

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	anyKind     = []int32{0, 1, 2}
	firstFamily = []int{0}
)

func sledWith(key, threads int, ram int64, free ...int32) Sled {
	s := Sled{Key: key, Threads: threads, RAM: ram}
	for slot, f := range free {
		s.Devices = append(s.Devices, Device{Slot: slot, Free: f})
	}
	return s
}

func ofKind(kind int32, s Sled) Sled {
	for i := range s.Devices {
		s.Devices[i].Kind = kind
	}
	return s
}

func wants(threads int, ram int64, share int32, count int) Request {
	return Request{Threads: threads, RAM: ram, Kinds: anyKind, Share: share, Count: count}
}

func TestWorth(t *testing.T) {
	t.Parallel()
	m := roomOf(sledWith(1, 10, 100, 1000, 700, 200))
	for name, tc := range map[string]struct {
		shape Request
		want  int64 // usable + filled
	}{
		"devices run out":    {wants(1, 1, 300, 1), 1700 + 5*300},
		"threads run out":    {wants(4, 1, 300, 1), 1700 + 2.5*300},
		"RAM runs out":       {wants(1, 50, 300, 1), 1700 + 2*300},
		"devices alone":      {wants(0, 0, 500, 1), 1700 + 3*500},
		"too few threads":    {wants(11, 1, 300, 1), 0},
		"too few whole ones": {wants(1, 1, 1000, 2), 0},
	} {
		assert.Equal(t, wholeDeviceWorth+tc.want, worth(&m, demandsOf([]shape{{Request: tc.shape, weight: 1}})), name)
	}
}

func TestShortlistRanks(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		sleds   []Sled
		learnt  []Request
		request Request
		want    []Hint
	}{
		"best fit when nothing is learnt": {
			sleds: []Sled{
				sledWith(1, 8, 8, 1000, 1000), sledWith(2, 8, 8, 1000, 400),
				sledWith(3, 4, 8, 400, 1000), sledWith(4, 8, 8, 200),
			},
			request: wants(1, 1, 300, 1),
			want:    []Hint{{Key: 3, Slot: 0}, {Key: 2, Slot: 1}, {Key: 1, Slot: 0}},
		},
		"keeps a hole that the workload fills exactly": {
			sleds:   []Sled{sledWith(1, 8, 8, 500, 700)},
			learnt:  []Request{wants(1, 1, 500, 1)},
			request: wants(1, 1, 200, 1),
			want:    []Hint{{Key: 1, Slot: 1}},
		},
		"keeps the threads that a free device needs": {
			sleds:   []Sled{sledWith(1, 8, 8, 1000), sledWith(2, 32, 8, 1000, 1000)},
			learnt:  []Request{wants(8, 1, 1000, 1)},
			request: Request{Threads: 4},
			want:    []Hint{{Key: 2, Slot: -1}, {Key: 1, Slot: -1}},
		},
		"keeps the RAM that a free device needs": {
			sleds:   []Sled{sledWith(1, 8, 8, 1000), sledWith(2, 8, 32, 1000, 1000)},
			learnt:  []Request{wants(1, 8, 1000, 1)},
			request: Request{RAM: 4},
			want:    []Hint{{Key: 2, Slot: -1}, {Key: 1, Slot: -1}},
		},
		"keeps the kind that others insist on": {
			sleds:   []Sled{sledWith(1, 8, 8, 1000), ofKind(1, sledWith(2, 8, 8, 1000, 1000))},
			learnt:  []Request{{Kinds: []int32{0}, Share: 1000, Count: 1}},
			request: wants(1, 1, 1000, 1),
			want:    []Hint{{Key: 2, Slot: -1}, {Key: 1, Slot: -1}},
		},
		"keeps a device whole although no request wanted one": {
			sleds:   []Sled{sledWith(1, 8, 8, 1000, 400)},
			learnt:  []Request{wants(1, 1, 400, 1)},
			request: wants(1, 1, 200, 1),
			want:    []Hint{{Key: 1, Slot: 1}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := New()
			for _, r := range tc.learnt {
				p.Observe(r)
			}
			p.Reset(tc.sleds)
			assert.Equal(t, tc.want, p.Shortlist(tc.request, firstFamily, 5))
		})
	}
}

func TestViewFollowsDebitsAndResets(t *testing.T) {
	t.Parallel()
	sleds := []Sled{sledWith(1, 8, 8, 1000), sledWith(2, 8, 8, 1000)}
	r := wants(1, 1, 1000, 1)
	p := New()
	p.Reset(sleds)
	assert.Empty(t, p.Shortlist(r, firstFamily, 0))

	p.Debit(9, 1, 1, nil)
	p.Debit(1, 99, 1, []Grant{{Slot: 0, Amount: 2000}, {Slot: 7, Amount: 1}})
	assert.Equal(t, []Hint{{Key: 2, Slot: -1}}, p.Shortlist(r, firstFamily, 5))

	p.Reset([]Sled{sleds[0], sleds[0]})
	assert.Equal(t, []Hint{{Key: 1, Slot: -1}}, p.Shortlist(r, firstFamily, 5))
}

func TestRelearnsAChangedWorkload(t *testing.T) {
	t.Parallel()
	p := New()
	p.Reset([]Sled{sledWith(1, 8, 8, 500, 700)})
	slotAfter := func(share int32, requests int) int {
		for range requests {
			p.Observe(wants(1, 1, share, 1))
		}
		return p.Shortlist(wants(1, 1, 200, 1), firstFamily, 1)[0].Slot
	}
	assert.Equal(t, 1, slotAfter(500, 10*halfLife))
	assert.Equal(t, 0, slotAfter(700, 2*halfLife))
}

func TestRequestsWithoutRoomCountForEachDevice(t *testing.T) {
	t.Parallel()
	p := New()
	p.Reset([]Sled{sledWith(1, 8, 8, 1000, 1000)})
	p.Observe(wants(1, 1, 1000, 2))
	p.Observe(wants(1, 1, 1000, 4))
	mix := p.history.mix()
	assert.InDelta(t, 4, float64(mix[0].weight)/float64(mix[1].weight), 0.01)
}

func TestMemoryIsBounded(t *testing.T) {
	t.Parallel()
	p := New()
	p.Reset([]Sled{sledWith(1, 8, 1<<40, 1000)})
	for ram := range int64(3 * maxRemembered) {
		r := wants(1, ram, 500, 1)
		p.Observe(r)
		p.Shortlist(r, firstFamily, 1)
		p.Debit(1, 0, 1, nil)
	}
	assert.LessOrEqual(t, len(p.history.tallies), maxRemembered+maxStep)
	assert.LessOrEqual(t, len(p.scorer.caches), maxCachedRequests)
	assert.Len(t, p.fleet.states, 1)
}

func TestLargeFleetIsScoredOverSeveralCalls(t *testing.T) {
	t.Parallel()
	sleds := make([]Sled, 2*maxScoredPerCall)
	for key := range sleds {
		sleds[key] = sledWith(key, len(sleds)-key, 8, 1000)
	}
	p := New()
	p.Reset(sleds)
	r := wants(1, 1, 1000, 1)
	assert.Equal(t, maxScoredPerCall-1, p.Shortlist(r, firstFamily, 1)[0].Key)
	assert.Equal(t, len(sleds)-1, p.Shortlist(r, firstFamily, 1)[0].Key)
	assert.Len(t, p.Shortlist(wants(1, 2, 1000, 1), firstFamily, len(sleds)), len(sleds))
}

func oneOf[T any](rng *rand.Rand, values ...T) T {
	return values[rng.IntN(len(values))]
}

func randomFleet(rng *rand.Rand, size int) []Sled {
	sleds := make([]Sled, size)
	for key := range sleds {
		s := sledWith(key, oneOf(rng, 32, 64), oneOf[int64](rng, 128, 512), slices.Repeat([]int32{whole}, oneOf(rng, 2, 4, 8))...)
		sleds[key] = ofKind(oneOf(rng, anyKind...), s)
	}
	return sleds
}

func randomRequest(rng *rand.Rand) Request {
	r := wants(oneOf(rng, 2, 4, 16), oneOf[int64](rng, 8, 64), oneOf[int32](rng, 0, 200, 300, 700, 1000), oneOf(rng, 1, 1, 1, 2))
	r.Kinds = oneOf(rng, anyKind, anyKind, anyKind[:1])
	return r
}

// grantsFor picks devices as a hint prescribes, and reports whether s holds r.
func grantsFor(s Sled, r Request, slot int) ([]Grant, bool) {
	devices := slices.SortedStableFunc(slices.Values(s.Devices), func(a, b Device) int {
		return cmp.Or(cmp.Compare(a.Free, b.Free), cmp.Compare(a.Kind, b.Kind))
	})
	var grants []Grant
	for _, d := range devices {
		if len(grants) < r.Count && d.Free >= r.Share && slices.Contains(r.Kinds, d.Kind) && (slot < 0 || slot == d.Slot) {
			grants = append(grants, Grant{Slot: d.Slot, Amount: r.Share})
		}
	}
	return grants, s.Threads >= r.Threads && s.RAM >= r.RAM && (r.Share == 0 || len(grants) == r.Count)
}

// place follows the first hint, in sleds and in p, and returns the thousandths granted.
func place(p *Packer, sleds []Sled, r Request, hints []Hint) int {
	if len(hints) == 0 {
		return 0
	}
	s := &sleds[hints[0].Key]
	grants, _ := grantsFor(*s, r, hints[0].Slot)
	s.Threads -= r.Threads
	s.RAM -= r.RAM
	for _, g := range grants {
		s.Devices[g.Slot].Free -= g.Amount
	}
	p.Debit(s.Key, r.Threads, r.RAM, grants)
	return len(grants) * int(r.Share)
}

func TestHintsAreExactlyTheSledsThatFit(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 0))
		sleds := randomFleet(rng, 30)
		for i := range sleds {
			sleds[i].Family = rng.IntN(3)
			sleds[i].Devices[0].Kind = oneOf(rng, anyKind...)
		}
		p := New()
		p.Reset(sleds)
		for range 200 {
			r, families := randomRequest(rng), oneOf(rng, []int{0}, []int{2, 1}, []int{0, 1, 2, 0})
			p.Observe(r)
			hints := p.Shortlist(r, families, len(sleds))

			var want, got []int
			for _, s := range sleds {
				if _, ok := grantsFor(s, r, -1); ok && slices.Contains(families, s.Family) {
					want = append(want, s.Key)
				}
			}
			for _, h := range hints {
				_, ok := grantsFor(sleds[h.Key], r, h.Slot)
				require.True(t, ok, "seed %d: %+v for %+v", seed, h, r)
				got = append(got, h.Key)
			}
			require.ElementsMatch(t, want, got, "seed %d", seed)
			require.Equal(t, hints[:min(3, len(hints))], p.Shortlist(r, families, 3), "seed %d", seed)

			uncached := New()
			uncached.Reset(sleds)
			uncached.scorer.demands = p.scorer.demands
			require.Equal(t, uncached.Shortlist(r, families, len(sleds)), hints, "seed %d", seed)

			place(p, sleds, r, hints)
			if rng.IntN(10) == 0 {
				p.Reset(sleds)
			}
		}
	}
}

// fill offers a fleet more than it can hold and returns the thousandths granted.
// Without learning, the packer is best fit.
func fill(learn bool, next func(*rand.Rand) Request) int {
	rng := rand.New(rand.NewPCG(1, 0))
	sleds := randomFleet(rng, 100)
	p := New()
	p.Reset(sleds)
	granted := 0
	for range 1000 {
		r := next(rng)
		if learn {
			p.Observe(r)
		}
		granted += place(p, sleds, r, p.Shortlist(r, firstFamily, 1))
	}
	return granted
}

func TestBeatsBestFitOnAFragmentingWorkload(t *testing.T) {
	t.Parallel()
	assert.Greater(t, fill(true, randomRequest), fill(false, randomRequest)*105/100)
}

func TestMatchesBestFitOnIdenticalRequests(t *testing.T) {
	t.Parallel()
	for _, r := range []Request{wants(5, 8, 300, 1), wants(1, 100, 1000, 1), wants(1, 1, 600, 1)} {
		same := func(*rand.Rand) Request { return r }
		assert.Equal(t, fill(false, same), fill(true, same), "%+v", r)
	}
}

func TestConcurrentUse(t *testing.T) {
	t.Parallel()
	sleds := randomFleet(rand.New(rand.NewPCG(1, 0)), 50)
	p := New()
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(seed, 0))
			for range 50 {
				p.Reset(sleds)
				r := randomRequest(rng)
				p.Observe(r)
				if hints := p.Shortlist(r, firstFamily, 3); assert.Len(t, hints, 3) {
					p.Debit(hints[0].Key, r.Threads, r.RAM, nil)
				}
			}
		})
	}
	wg.Wait()
}

// BenchmarkPlacement measures learning, ranking and debiting one request on a
// fleet whose sleds are partly used, in many different ways.
func BenchmarkPlacement(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 0))
			start := usedFleet(rng, size)
			p := New()
			for range halfLife {
				p.Observe(randomRequest(rng))
			}
			var sleds []Sled
			for i := 0; b.Loop(); i++ {
				if i%size == 0 {
					b.StopTimer()
					sleds = slices.Clone(start)
					for key := range sleds {
						sleds[key].Devices = slices.Clone(sleds[key].Devices)
					}
					p.Reset(sleds)
					b.StartTimer()
				}
				r := randomRequest(rng)
				p.Observe(r)
				place(p, sleds, r, p.Shortlist(r, firstFamily, 8))
			}
		})
	}
}

func BenchmarkResetUnchanged(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			sleds := usedFleet(rand.New(rand.NewPCG(1, 0)), size)
			p := New()
			p.Reset(sleds)
			for b.Loop() {
				p.Reset(sleds)
			}
		})
	}
}

func usedFleet(rng *rand.Rand, size int) []Sled {
	sleds := randomFleet(rng, size)
	idle := New()
	for key := range sleds {
		for range 4 {
			r := randomRequest(rng)
			if _, ok := grantsFor(sleds[key], r, -1); ok {
				place(idle, sleds, r, []Hint{{Key: key, Slot: -1}})
			}
		}
	}
	return sleds
}
