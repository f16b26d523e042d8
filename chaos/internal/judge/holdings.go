package judge

import (
	"maps"
	"slices"
)

// judgeHoldings recomputes capacity, groups and quotas at every moment at which a VMM was registered.
func (w World) judgeHoldings(vmms []*vmm) (found []Violation) {
	each := func(key func(*vmm) string, check func(name string, at Moment, present []*vmm) []Violation) {
		for name, own := range groupBy(vmms, key) {
			if name != "" {
				found = append(found, sweep(own,
					func(v *vmm) []span { return []span{v.reserved()} },
					func(at Moment, present []*vmm) []Violation { return check(name, at, present) })...)
			}
		}
	}
	each(func(v *vmm) string { return v.sled }, w.checkSled)
	each(func(v *vmm) string { return w.Instances[v.instance].Group }, w.checkGroup)
	each(func(v *vmm) string { return w.Instances[v.instance].Project }, w.checkQuota)
	return found
}

func (w World) checkSled(sled string, at Moment, present []*vmm) (found []Violation) {
	for resource := range present[len(present)-1].holds {
		var held int64
		for _, v := range present {
			held += v.holds[resource]
		}
		if limit := w.Sleds[sled].Capacity[resource]; held > limit {
			found = append(found, WithinCapacity.Broken("at %v, the VMMs on %s held %d of %s, and it has %d", at, sled, held, resource, limit))
		}
	}
	return found
}

// checkGroup counts a moving instance on both of its sleds, and never against itself.
func (w World) checkGroup(name string, at Moment, present []*vmm) []Violation {
	group := w.Groups[name]
	members := map[string][]string{} // by domain
	all := map[string]bool{}
	for _, v := range present {
		domain := v.sled
		if group.ByRack {
			domain = w.Sleds[v.sled].Rack
		}
		all[v.instance] = true
		if !slices.Contains(members[domain], v.instance) {
			members[domain] = append(members[domain], v.instance)
		}
	}
	most := len(slices.MaxFunc(slices.Collect(maps.Values(members)), func(a, b []string) int { return len(a) - len(b) }))
	if group.MaxPerDomain == 0 && most < len(all) || group.MaxPerDomain > 0 && most > group.MaxPerDomain {
		return []Violation{GroupsHold.Broken("at %v, the members of %s were placed as %v", at, name, members)}
	}
	return nil
}

// checkQuota counts a moving instance once.
func (w World) checkQuota(project string, at Moment, present []*vmm) []Violation {
	limit, limited := w.Quotas[project]
	if !limited {
		return nil
	}
	var held int64
	for _, own := range groupBy(present, func(v *vmm) string { return v.instance }) {
		held += own[0].holds[Threads]
	}
	if held > limit {
		return []Violation{WithinQuota.Broken("at %v, project %s held %d threads, and may have %d", at, project, held, limit)}
	}
	return nil
}
