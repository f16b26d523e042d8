package planner

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/sledsched/sledsched/internal/affinity"
)

// PlaceKin finds sleds for kin, the items that strict affinity groups tie to each other: each set whole or not at all, for
// as many sets as it comes to before ctx ends. The sleds and the tallies show the placements as made.
func PlaceKin(ctx context.Context, items []Item, sleds []Sled) (placements []Placement) {
	for _, kin := range byKin(items) {
		if ctx.Err() != nil {
			break
		}
		if s := newSearch(kin, sleds); len(kin) > 1 && s.succeeds() {
			placements = append(placements, s.made...)
		}
	}
	return placements
}

// byKin sorts items into the sets that strict affinity ties together, hardest first.
func byKin(items []Item) (all [][]Item) {
	// HardestFirst would gather the peers too, but takes a pass over the items for each. So it sees them untied.
	unsorted, untied := make(map[uuid.UUID]Item, len(items)), slices.Clone(items)
	for i, it := range items {
		unsorted[it.ID] = it
		untied[i].Groups = slices.DeleteFunc(slices.Clone(it.Groups), (*affinity.Tally).Ties)
	}
	ordered := HardestFirst(untied)
	members := map[*affinity.Tally][]Item{}
	for i := range ordered {
		ordered[i] = unsorted[ordered[i].ID]
		for _, group := range ordered[i].Groups {
			if group.Ties() {
				members[group] = append(members[group], ordered[i])
			}
		}
	}
	for _, first := range ordered {
		var kin []Item
		for queue := []Item{first}; len(queue) > 0; queue = queue[1:] {
			it := queue[0]
			if _, waiting := unsorted[it.ID]; !waiting {
				continue
			}
			delete(unsorted, it.ID)
			kin = append(kin, it)
			for _, group := range it.Groups {
				queue = append(queue, members[group]...)
				delete(members, group)
			}
		}
		if kin != nil {
			all = append(all, kin)
		}
	}
	return all
}
