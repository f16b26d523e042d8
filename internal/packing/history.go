package packing

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	// halfLife is the number of requests after which one counts half as much.
	halfLife = 2000
	// maxStep is the most requests that pass between two readings of the history.
	maxStep = 250
	// maxRemembered bounds the shapes that the history keeps past a reading.
	maxRemembered = 1000
	// maxShapes bounds the shapes that a sled is scored against.
	maxShapes = 64
	// totalWeight is what the weights of a mix add up to, but for rounding.
	// Weights are integers so that equal scores are exactly equal.
	totalWeight = 1 << 20
)

// shape is a kind of request with its weight in the workload.
type shape struct {
	Request
	id     string
	weight int64
}

// tally counts the recent requests of one shape.
type tally struct {
	Request
	id    string
	count float64
}

// history counts requests by shape, and forgets them gradually.
type history struct {
	tallies map[string]*tally
	read    int // requests before the last reading
	unread  int // requests since
}

func newHistory() history {
	return history{tallies: map[string]*tally{}}
}

// add counts r so many times and reports whether a new reading is due. Steps are short at
// first, while each request is news.
func (h *history) add(r Request, times int) bool {
	id := r.id()
	t := h.tallies[id]
	if t == nil {
		r.Kinds = slices.Clone(r.Kinds)
		t = &tally{Request: r, id: id}
		h.tallies[id] = t
	}
	t.count += float64(times)
	h.unread++
	return h.unread >= min(h.read/4, maxStep)
}

// mix takes a reading: it ages the history and returns its heaviest shapes.
func (h *history) mix() []shape {
	ranked := slices.SortedFunc(maps.Values(h.tallies), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.id, b.id))
	})
	decay := math.Exp2(-float64(h.unread) / halfLife)
	for i, t := range ranked {
		t.count *= decay
		if i >= maxRemembered {
			delete(h.tallies, t.id)
		}
	}
	h.read, h.unread = h.read+h.unread, 0

	ranked = ranked[:min(len(ranked), maxShapes)]
	var total float64
	for _, t := range ranked {
		total += t.count
	}
	var mix []shape
	for _, t := range ranked {
		if weight := int64(t.count / total * totalWeight); weight > 0 {
			mix = append(mix, shape{Request: t.Request, id: t.id, weight: weight})
		}
	}
	return mix
}

// id is the same for requests of the same shape.
func (r *Request) id() string {
	id := appendInts(make([]byte, 0, 64), int64(r.Share), int64(r.Count))
	for _, kind := range r.Kinds {
		id = appendInts(id, int64(kind))
	}
	return string(appendInts(id, int64(r.Threads), r.RAM))
}
