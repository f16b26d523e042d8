package planner

import (
	"github.com/sledsched/sledsched/internal/affinity"
	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/project"
)

// Placement is a sled for one item, with what the item takes there.
type Placement struct {
	Item Item
	Path fleet.Path

	sled   *Sled
	grants []Grant
	charge project.Usage
}

// PlaceOn turns the verdict on an eligible sled into a placement. It changes nothing.
func (it Item) PlaceOn(sled *Sled, verdict Verdict) Placement {
	p := Placement{Item: it, Path: sled.Path, sled: sled, grants: verdict.Grants, charge: it.leastCharge(sled)}
	if it.Spec.HostClass() == "" {
		p.charge.Accelerators = it.Accelerators.total(verdict.Wishes)
		return p
	}
	for slot, size := range sled.DeviceSizes {
		p.grants = append(p.grants, Grant{Slot: slot, Amount: size})
	}
	return p
}

// Apply makes the placement in the snapshot: on its sled, in its groups and against its quota.
func (p Placement) Apply() {
	p.shift(-1)
	for _, group := range p.Item.Groups {
		group.Add(affinity.Place{InstanceID: p.Item.ID, Instance: p.Item.Name, Path: p.Path, Incoming: true})
	}
}

// Undo takes back Apply.
func (p Placement) Undo() {
	p.shift(+1)
	for _, group := range p.Item.Groups {
		group.Remove(p.Item.ID, p.Path)
	}
}

func (p Placement) shift(direction int64) {
	p.sled.FreeThreads += int(direction * p.charge.Threads)
	p.sled.FreeRAM += direction * p.charge.RAM
	p.sled.HeldWhole = direction < 0 && p.Item.Spec.HostClass() != ""
	for _, grant := range p.grants {
		p.sled.DeviceFree[grant.Slot] += int32(direction) * grant.Amount
	}
	p.Item.Quota.shift(p.charge, direction)
}
