package hardware

import (
	"slices"
	"strings"

	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// Contradictions explains why no machine at all could meet r, with one error
// for each set of constraints that exclude each other. It is empty if it finds
// no such proof. An "or" counts only when every one of its branches is ruled out.
//
// It compares constraints on the same key, and bounds its search through
// combinations of branches. So a report is always true, but an empty one does
// not promise that a machine exists.
func (r Requirement) Contradictions() []*Error {
	s := refutation{budget: 200_000}
	var errs []*Error
	seen := map[string]bool{}
	for _, leaves := range s.refute(nil, r.node().Terms()) {
		texts := make([]string, len(leaves))
		for i, l := range leaves {
			texts[i] = l.String()
		}
		last := leaves[len(leaves)-1]
		e := &Error{
			Line: last.Line, Column: last.Column, Key: last.Path(),
			Message: "no machine can meet " + strings.Join(texts, " and "),
			Fix:     `change or remove one, or offer them as alternatives with "or"`,
		}
		if len(leaves) == 1 {
			e.Fix = "check the operator, or ask for a whole, non-negative amount"
		}
		if !seen[e.Message] {
			seen[e.Message] = true
			errs = append(errs, e)
		}
	}
	return errs
}

// refutation searches for a proof that a requirement cannot be met.
type refutation struct {
	budget int // roughly, how many more constraints it may look at
}

// refute returns the conflicts that keep terms from holding together with the
// constraints already held, or nil.
func (s *refutation) refute(held []*expr.Leaf, terms []*expr.Node) [][]*expr.Leaf {
	s.budget -= len(held) + len(terms)
	if s.budget < 0 {
		return nil
	}
	var conflicts [][]*expr.Leaf
	var choices []*expr.Node
	var changed []string
	held = slices.Clip(held)
	for _, term := range terms {
		switch term.Kind {
		case expr.Or:
			choices = append(choices, term)
		case expr.OneDevice: // another block may describe another device
			for _, l := range term.Leaves() {
				if alone := []*expr.Leaf{l}; !satisfiable(alone) {
					conflicts = append(conflicts, alone)
				}
			}
		default:
			held = append(held, term.Leaf)
			changed = append(changed, term.Leaf.Path())
		}
	}
	byPath := map[string][]*expr.Leaf{}
	for _, l := range held {
		byPath[l.Path()] = append(byPath[l.Path()], l)
	}
	for _, path := range distinct(changed) {
		if leaves := byPath[path]; !s.satisfiable(leaves) {
			conflicts = append(conflicts, s.trim(leaves))
		}
	}
	if len(conflicts) > 0 || len(choices) == 0 {
		return conflicts
	}
	// Trying each "or" alone is cheap, and finds most mistakes.
	for _, choice := range choices[1:] {
		if conflicts := s.refuteBranches(held, choice, nil); conflicts != nil {
			return conflicts
		}
	}
	return s.refuteBranches(held, choices[0], choices[1:])
}

func (s *refutation) refuteBranches(held []*expr.Leaf, choice *expr.Node, rest []*expr.Node) [][]*expr.Leaf {
	var all [][]*expr.Leaf
	for _, branch := range choice.Children {
		conflicts := s.refute(held, slices.Concat(branch.Terms(), rest))
		if conflicts == nil {
			return nil
		}
		all = append(all, conflicts...)
	}
	return all
}

// trim removes the constraints that a conflict does not need.
func (s *refutation) trim(conflict []*expr.Leaf) []*expr.Leaf {
	for i := len(conflict) - 1; i >= 0 && s.budget > 0; i-- {
		if rest := slices.Concat(conflict[:i], conflict[i+1:]); !s.satisfiable(rest) {
			conflict = rest
		}
	}
	return conflict
}

func (s *refutation) satisfiable(leaves []*expr.Leaf) bool {
	s.budget -= len(leaves) * (1 + len(leaves)/16) // some checks compare pairs
	return satisfiable(leaves)
}

// satisfiable reports whether one fact might meet all these constraints on one key.
func satisfiable(leaves []*expr.Leaf) bool {
	if len(leaves) == 0 || leaves[0].Type == expr.Entry || leaves[0].Key == "beaker.panic-watchdog" {
		return true
	}
	switch leaves[0].Type {
	case expr.Integer, expr.Size, expr.Frequency:
		_, ok := expr.SpanOf(leaves, 1).Nearest(0)
		return ok
	case expr.Version:
		return someVersion(leaves)
	case expr.Set, expr.SetList:
		// A machine with both boot methods is "not only" either of them.
		return leaves[0].Key == "boot.method" || !hasOpposites(leaves)
	default:
		if i := slices.IndexFunc(leaves, func(l *expr.Leaf) bool { return l.Op == expr.Eq }); i >= 0 {
			return allHold(leaves, leaves[i].Value)
		}
		return !hasOpposites(leaves)
	}
}

func allHold(leaves []*expr.Leaf, text string) bool {
	return !slices.ContainsFunc(leaves, func(l *expr.Leaf) bool { return !l.HoldsText(text) })
}

// hasOpposites reports whether some constraint is the negation of another.
func hasOpposites(leaves []*expr.Leaf) bool {
	type test struct {
		value   string
		pattern bool
	}
	negative := map[test]bool{}
	for _, l := range leaves {
		t := test{l.Value, l.Pattern != nil}
		if was, seen := negative[t]; seen && was != l.Op.Negative() {
			return true
		}
		negative[t] = l.Op.Negative()
	}
	return false
}

// someVersion relies on there being versions between any two: only a range
// that has shrunk to a point can be emptied by !=.
func someVersion(leaves []*expr.Leaf) bool {
	low, high := "0", ""
	for _, l := range leaves {
		if (l.Op == expr.Eq || l.Op == expr.Gt || l.Op == expr.Ge) && expr.CompareVersions(l.Value, low) > 0 {
			low = l.Value
		}
		if (l.Op == expr.Eq || l.Op == expr.Lt || l.Op == expr.Le) && (high == "" || expr.CompareVersions(l.Value, high) < 0) {
			high = l.Value
		}
	}
	return high == "" || expr.CompareVersions(low, high) < 0 || allHold(leaves, low)
}
