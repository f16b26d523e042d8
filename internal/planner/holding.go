package planner

import (
	"slices"

	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/project"
)

// Holding is a reservation that the item has on a sled, as a placement that has been applied. Its Undo gives it back.
func (it Item) Holding(sled *Sled, vmm *instance.VMM) Placement {
	it.Quota = nil // a placed item's quota leaves out what it holds already
	p := Placement{Item: it, Path: sled.Path, sled: sled, charge: project.Usage{Threads: int64(vmm.Threads), RAM: vmm.RAM}}
	for _, share := range vmm.Devices {
		ordinal := 0
		for slot, kind := range sled.DeviceKinds {
			if it.catalog.Kinds[max(kind, -kind)] != share.Kind {
				continue
			}
			if ordinal == share.Ordinal {
				p.grants = append(p.grants, Grant{Slot: slot, Amount: int32(share.Amount)})
			}
			ordinal++
		}
	}
	return p
}

// find returns the sled with a key, or nil.
func find(sleds []Sled, key int) *Sled {
	if i := slices.IndexFunc(sleds, func(s Sled) bool { return s.Key == key }); i >= 0 {
		return &sleds[i]
	}
	return nil
}

// clone returns a copy on which placements can be tried.
func (s Sled) clone() Sled {
	s.DeviceFree = slices.Clone(s.DeviceFree)
	return s
}

// mayFit is a quick test that spares Judge most of the sleds in a full fleet.
func (n *Need) mayFit(sled *Sled) bool {
	return sled.FreeThreads >= n.Spec.NCPUs && sled.FreeRAM >= n.Spec.Memory
}

func undoAll(placements []Placement) {
	for _, p := range slices.Backward(placements) {
		p.Undo()
	}
}
