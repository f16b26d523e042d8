package planner

import (
	"cmp"
	"slices"

	"github.com/sledsched/sledsched/internal/affinity"
)

// HardestFirst orders items so that those with the fewest options choose first,
// with the members of an affinity group side by side.
func HardestFirst(items []Item) []Item {
	items = slices.Clone(items)
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(
			b.restrictions()-a.restrictions(), cmp.Compare(b.Accelerators.Required(), a.Accelerators.Required()),
			cmp.Compare(b.NICs.Required(), a.NICs.Required()), b.Spec.NCPUs-a.Spec.NCPUs, cmp.Compare(b.Spec.Memory, a.Spec.Memory),
			cmp.Compare(a.Name, b.Name))
	})
	// Pull each item's affinity peers up behind it.
	ordered := make([]Item, 0, len(items))
	for len(items) > 0 {
		next := len(ordered)
		ordered, items = append(ordered, items[0]), items[1:]
		for ; next < len(ordered); next++ {
			for _, group := range ordered[next].Groups {
				if group.Kind == affinity.Together {
					ordered = append(ordered, members(items, group)...)
					items = slices.DeleteFunc(items, func(it Item) bool { return slices.Contains(it.Groups, group) })
				}
			}
		}
	}
	return ordered
}

func members(items []Item, group *affinity.Tally) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(it Item) bool { return !slices.Contains(it.Groups, group) })
}

func (it Item) restrictions() (count int) {
	if len(it.Spec.OnlySleds) > 0 || it.Target != "" || it.Spec.HostClass() != "" {
		count += 4
	}
	if len(it.Spec.SledLabels) > 0 || !it.Spec.Hardware.IsZero() {
		count += 2
	}
	if slices.ContainsFunc(it.Groups, func(g *affinity.Tally) bool { return g.Policy == affinity.Fail }) {
		count++
	}
	return count
}
