package packing

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// device is an accelerator without its slot, which makes no difference to a score.
type device struct {
	kind, free int32
}

// room is the free capacity of a sled.
type room struct {
	threads int
	ram     int64
	devices []device // fullest first, then by kind
}

// mayHold is a quick test that looks at everything but the kinds of devices.
func (m *room) mayHold(r *Request) bool {
	if m.threads < r.Threads || m.ram < r.RAM || len(m.devices) < r.Count {
		return false
	}
	return r.Count == 0 || m.devices[len(m.devices)-r.Count].free >= r.Share
}

func (m *room) holds(r *Request) bool {
	if !m.mayHold(r) {
		return false
	}
	suitable := 0
	for _, d := range m.devices {
		if r.suits(d) {
			suitable++
		}
	}
	return suitable >= r.Count
}

// state stands for all the sleds of a family that have the same room, so that
// they are scored once.
type state struct {
	room
	family int
	free   int64 // the sum over devices
	keys   []int // of its sleds, sorted

	id     string
	index  int    // in fleet.states; a later state may reuse it
	serial uint64 // never reused, and never 0

	worth      int64
	worthEpoch uint64 // the scorer's epoch when worth was worked out
}

// sled is the packer's own copy of a Sled.
type sled struct {
	Sled
	state *state
	view  uint64 // the last view that listed it
}

func (s *sled) matches(t Sled) bool {
	return s.Family == t.Family && s.Threads == t.Threads && s.RAM == t.RAM && slices.Equal(s.Devices, t.Devices)
}

// slotOf returns the lowest slot of the devices that are like d.
func (s *sled) slotOf(d device) int {
	slot := -1
	for _, own := range s.Devices {
		if own.Kind == d.kind && own.Free == d.free && (slot < 0 || own.Slot < slot) {
			slot = own.Slot
		}
	}
	return slot
}

// fleet groups sleds by state.
type fleet struct {
	sleds  map[int]*sled
	byID   map[string]*state
	states []*state // nil at the vacant indexes
	vacant []int
	serial uint64
	view   uint64
}

func newFleet() fleet {
	return fleet{sleds: map[int]*sled{}, byID: map[string]*state{}}
}

func (f *fleet) reset(sleds []Sled) {
	f.view++
	for _, st := range f.states {
		if st != nil {
			st.keys = st.keys[:0]
		}
	}
	listed := 0
	for _, given := range sleds {
		s := f.sleds[given.Key]
		if s == nil {
			s = &sled{}
			f.sleds[given.Key] = s
		}
		if s.view == f.view {
			continue
		}
		if s.state == nil || !s.matches(given) {
			given.Devices = slices.Clone(given.Devices)
			s.Sled, s.state = given, f.stateOf(given)
		}
		s.view = f.view
		s.state.keys = append(s.state.keys, s.Key)
		listed++
	}
	if listed < len(f.sleds) {
		maps.DeleteFunc(f.sleds, func(_ int, s *sled) bool { return s.view != f.view })
	}
	for _, st := range f.states {
		if st != nil {
			slices.Sort(st.keys)
			f.dropIfEmpty(st)
		}
	}
}

func (f *fleet) debit(key int, threads int, ram int64, grants []Grant) {
	s := f.sleds[key]
	if s == nil {
		return
	}
	s.Threads, s.RAM = max(s.Threads-threads, 0), max(s.RAM-ram, 0)
	for _, g := range grants {
		if i := slices.IndexFunc(s.Devices, func(d Device) bool { return d.Slot == g.Slot }); i >= 0 {
			s.Devices[i].Free = max(s.Devices[i].Free-g.Amount, 0)
		}
	}

	at, _ := slices.BinarySearch(s.state.keys, key)
	s.state.keys = slices.Delete(s.state.keys, at, at+1)
	f.dropIfEmpty(s.state)

	s.state = f.stateOf(s.Sled)
	at, _ = slices.BinarySearch(s.state.keys, key)
	s.state.keys = slices.Insert(s.state.keys, at, key)
}

// lacksRoom reports whether there are sleds and none could hold r.
func (f *fleet) lacksRoom(r *Request) bool {
	return len(f.sleds) > 0 && !slices.ContainsFunc(f.states, func(st *state) bool { return st != nil && st.holds(r) })
}

// stateOf finds or makes the state of s. The caller adds the sled's key to it.
func (f *fleet) stateOf(s Sled) *state {
	m := roomOf(s)
	id := appendInts(make([]byte, 0, 64), int64(s.Family), int64(m.threads), m.ram)
	for _, d := range m.devices {
		id = appendInts(id, int64(d.kind), int64(d.free))
	}
	if st := f.byID[string(id)]; st != nil {
		return st
	}

	f.serial++
	st := &state{room: m, family: s.Family, id: string(id), index: len(f.states), serial: f.serial}
	for _, d := range m.devices {
		st.free += int64(d.free)
	}
	if last := len(f.vacant) - 1; last >= 0 {
		st.index, f.vacant = f.vacant[last], f.vacant[:last]
		f.states[st.index] = st
	} else {
		f.states = append(f.states, st)
	}
	f.byID[st.id] = st
	return st
}

func (f *fleet) dropIfEmpty(st *state) {
	if len(st.keys) == 0 {
		delete(f.byID, st.id)
		f.states[st.index] = nil
		f.vacant = append(f.vacant, st.index)
	}
}

func roomOf(s Sled) room {
	m := room{threads: s.Threads, ram: s.RAM, devices: make([]device, 0, len(s.Devices))}
	for _, d := range s.Devices {
		if d.Free > 0 {
			m.devices = append(m.devices, device{kind: d.Kind, free: d.Free})
		}
	}
	slices.SortFunc(m.devices, func(a, b device) int {
		return cmp.Or(cmp.Compare(a.free, b.free), cmp.Compare(a.kind, b.kind))
	})
	return m
}

// appendInts encodes values for use in a map key.
func appendInts(id []byte, values ...int64) []byte {
	for _, v := range values {
		id = binary.AppendVarint(id, v)
	}
	return id
}
