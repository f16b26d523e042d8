package planner

import (
	"slices"

	"github.com/google/uuid"

	"github.com/sledsched/sledsched/internal/affinity"
	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/problem"
)

// Mover is a running instance that could be moved. Its limits are those of LimitsOfMove.
type Mover struct {
	Item
	From fleet.Path
}

// Stuck is an instance that cannot be moved, and why.
type Stuck struct {
	ID      uuid.UUID
	Refusal *problem.Problem
}

// Evacuation is a plan to empty a sled. No move in it counts on room that
// another frees, so they can be made in any order or all at once.
type Evacuation struct {
	// Each convoy is one instance, or affinity peers whose targets must be reserved together.
	Convoys [][]Placement
	Stuck   []Stuck
}

// Evacuate plans to move every mover that is on the sled at from. The other
// movers are their strict affinity peers, which go along only if they must.
// The sled must be closed in the snapshot, so that nothing is moved onto it.
func Evacuate(from fleet.Path, movers []Mover, sleds []Sled) (plan Evacuation) {
	byID := make(map[uuid.UUID]Mover, len(movers))
	var leaving []Item
	for _, mover := range movers {
		byID[mover.ID] = mover
		if mover.From == from {
			leaving = append(leaving, mover.Item)
		}
	}

	refusals := map[uuid.UUID]*problem.Problem{}
	for _, it := range HardestFirst(leaving) {
		if _, unplanned := byID[it.ID]; !unplanned {
			continue
		}
		// Take along the peers that share its sled; failing that, those of its rack; failing that, of its zone.
		var tried int
		for levels := 1; levels <= len(fleet.Levels); levels++ {
			convoy := convoyOf(it, byID, fleet.Levels[:levels])
			if len(convoy) == tried {
				continue
			}
			tried = len(convoy)
			placements, impasse := moveTogether(convoy, sleds)
			if impasse == nil {
				plan.Convoys = append(plan.Convoys, placements)
				for _, p := range placements {
					delete(byID, p.Item.ID)
				}
				break
			}
			if refusals[it.ID] == nil {
				refusals[it.ID] = impasse.refusalFor(it, len(convoy))
			}
		}
	}
	for _, it := range leaving {
		if _, unplanned := byID[it.ID]; unplanned {
			plan.Stuck = append(plan.Stuck, Stuck{ID: it.ID, Refusal: refusals[it.ID]})
		}
	}
	return plan
}

// convoyOf gathers the movers that strict affinity groups of these levels tie to first.
func convoyOf(first Item, movers map[uuid.UUID]Mover, levels []fleet.Level) []Mover {
	convoy := []Mover{movers[first.ID]}
	joined := map[uuid.UUID]bool{first.ID: true}
	for i := 0; i < len(convoy); i++ {
		for _, group := range convoy[i].Groups {
			if group.Kind != affinity.Together || group.Policy != affinity.Fail || !slices.Contains(levels, group.Level) {
				continue
			}
			for _, peer := range group.Places {
				if mover, movable := movers[peer.InstanceID]; movable && !joined[mover.ID] {
					convoy, joined[mover.ID] = append(convoy, mover), true
				}
			}
		}
	}
	return convoy
}

// moveTogether searches with the convoy's affinity groups following the members to their targets.
func moveTogether(convoy []Mover, sleds []Sled) ([]Placement, *Impasse) {
	var items []Item
	var restore []func()
	for _, mover := range convoy {
		items = append(items, mover.Item)
		for _, group := range mover.Groups {
			if group.Kind != affinity.Together {
				continue
			}
			if source, found := group.Remove(mover.ID, mover.From); found {
				restore = append(restore, func() { group.Add(source) })
			}
		}
	}
	placements, impasse := Search(items, sleds)
	if impasse != nil {
		for _, putBack := range restore {
			putBack()
		}
	}
	return placements, impasse
}

// refusalFor words the impasse of a convoy for one of its members.
func (i *Impasse) refusalFor(it Item, convoy int) *problem.Problem {
	if convoy == 1 {
		return i.Refusal
	}
	refusal := problem.New(i.Refusal.Code, "instance %q can move only with the %s of its affinity group, and %s",
		it.Name, plural(convoy-1, "other member"), i.Refusal.Detail)
	refusal.Explanation = i.Refusal.Explanation
	return refusal
}
