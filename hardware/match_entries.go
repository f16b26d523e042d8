package hardware

import (
	"slices"

	"github.com/sledsched/sledsched/hardware/internal/expr"
)

var listGroups = []string{"disk", "network"}

// meetsListed evaluates a tree that mentions disk or network. A position means
// one device throughout the tree, so branches that mention one cannot be judged
// apart. Parse has capped the number of their combinations.
func (f *Facts) meetsListed(root *expr.Node) bool {
	fails := func(term *expr.Node) bool { return !term.Listed && !f.meets(term) }
	for terms := range root.Variants(expr.ListedOnly) {
		if !slices.ContainsFunc(terms, fails) && f.hasDevices("disk", terms) && f.hasDevices("network", terms) {
			return true
		}
	}
	return false
}

func (f *Facts) hasDevices(group string, terms []*expr.Node) bool {
	entries := expr.Entries(terms, group)
	devices, _ := f.count(group)
	if len(entries) == 0 || len(entries) > devices {
		return len(entries) == 0
	}
	_, unplaced := f.assign(entries, devices)
	return len(unplaced) == 0
}

// assign gives as many entries as possible a fitting device of their own. It is
// bipartite matching by augmenting paths: first come, first served would let an
// easy entry take the only device that suits a later one.
func (f *Facts) assign(entries [][]*expr.Leaf, devices int) (taken []bool, unplaced []int) {
	taken = make([]bool, devices)
	owner, tried := make([]int, devices), make([]bool, devices)

	// Among any len(entries) fitting devices one is always free, so more are of no use.
	fitting := make([][]int, len(entries))
	for e, leaves := range entries {
		for d := 0; d < devices && len(fitting[e]) < len(entries); d++ {
			if !slices.ContainsFunc(leaves, func(l *expr.Leaf) bool { return !f.holds(l, d) }) {
				fitting[e] = append(fitting[e], d)
			}
		}
	}
	var place func(e int) bool
	place = func(e int) bool {
		for _, d := range fitting[e] {
			if tried[d] {
				continue
			}
			tried[d] = true
			if !taken[d] || place(owner[d]) {
				taken[d], owner[d] = true, e
				return true
			}
		}
		return false
	}
	for e, leaves := range entries {
		clear(tried)
		// An empty entry can have any device that is left over.
		empty := !slices.ContainsFunc(leaves, func(l *expr.Leaf) bool { return l.Type != expr.Entry })
		if !empty && !place(e) {
			unplaced = append(unplaced, e)
		}
	}
	return taken, unplaced
}

// entryFailures explains hasDevices. An entry that found no device is compared
// with the nearest one left over, and entries beyond the last device all fail.
func (f *Facts) entryFailures(group string, entries [][]*expr.Leaf) []Failure {
	devices, _ := f.count(group)
	present := min(devices, len(entries))
	taken, unplaced := f.assign(entries[:present], devices)
	var failed []Failure
	for _, e := range unplaced {
		d := f.nearestDevice(entries[e], taken)
		taken[d] = true
		failed = append(failed, f.unmet(entries[e], d)...)
	}
	return append(failed, f.missing(group, slices.Concat(entries[present:]...))...)
}
