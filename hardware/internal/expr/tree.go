// Package expr is the parsed form of a hardware requirement. The matcher and
// the translators share it, and it stays internal so that it can change.
package expr

import (
	"iter"
	"slices"
	"strings"
)

// Tree is the type underneath hardware.Requirement. A conversion between the
// two lets the translators see the nodes without making them public.
type Tree struct{ root *Node }

// NewTree wraps a root, which is nil when nothing is constrained.
func NewTree(root *Node) Tree { return Tree{root} }

// Root returns what NewTree was given.
func (t Tree) Root() *Node { return t.root }

// Kind says how a node combines its children.
type Kind uint8

// The kinds of node.
const (
	Single    Kind = iota // one leaf
	And                   // no child is itself an And
	Or                    // no child is itself an Or
	OneDevice             // Single children that one gpu or device must meet together
)

// Node is part of a requirement. A nil node always holds.
type Node struct {
	Kind     Kind
	Leaf     *Leaf
	Children []*Node
	Listed   bool // some leaf at or below this node is in a disk or network entry
}

// NewLeaf returns the node for one constraint.
func NewLeaf(l *Leaf) *Node { return &Node{Leaf: l, Listed: l.Listed()} }

// Combine joins nodes, and simplifies what it can without changing the meaning.
func Combine(kind Kind, nodes ...*Node) *Node {
	n := &Node{Kind: kind}
	for _, child := range nodes {
		switch {
		case child == nil && kind == Or:
			return nil
		case child == nil:
			continue
		case child.Kind == kind:
			n.Children = append(n.Children, child.Children...)
		default:
			n.Children = append(n.Children, child)
		}
		n.Listed = n.Listed || child.Listed
	}
	switch {
	case len(n.Children) == 0:
		return nil
	case len(n.Children) == 1 && kind != OneDevice:
		return n.Children[0]
	}
	return n
}

// Terms returns the nodes that must all hold for n to hold.
func (n *Node) Terms() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == And:
		return n.Children
	}
	return []*Node{n}
}

// Leaves returns every constraint at or below n.
func (n *Node) Leaves() []*Leaf {
	switch {
	case n == nil:
		return nil
	case n.Kind == Single:
		return []*Leaf{n.Leaf}
	}
	var leaves []*Leaf
	for _, child := range n.Children {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// Without returns n with the chosen leaves counted as met.
func (n *Node) Without(drop func(*Leaf) bool) *Node {
	switch {
	case n == nil, n.Kind == Single && drop(n.Leaf):
		return nil
	case n.Kind == Single:
		return n
	}
	kept := make([]*Node, len(n.Children))
	for i, child := range n.Children {
		kept[i] = child.Without(drop)
	}
	return Combine(n.Kind, kept...)
}

// Every makes Variants and CountVariants expand every Or.
func Every(*Node) bool { return true }

// ListedOnly makes them expand only an Or that mentions a disk or network entry.
func ListedOnly(n *Node) bool { return n.Listed }

// CountVariants returns how many variants n has, or limit+1 if there are more
// than limit. It takes time linear in the size of the tree.
func (n *Node) CountVariants(expand func(*Node) bool, limit int) int {
	if n == nil || !expand(n) {
		return 1
	}
	count := 1
	if n.Kind == Or {
		count = 0
	}
	for _, child := range n.Children {
		if c := child.CountVariants(expand, limit); n.Kind == Or {
			count += c
		} else {
			count *= c
		}
		count = min(count, limit+1)
	}
	return count
}

// Variants yields the terms of each way to choose a branch of every Or that
// expand accepts, first branches first. There can be exponentially many, so
// callers check CountVariants beforehand.
func (n *Node) Variants(expand func(*Node) bool) iter.Seq[[]*Node] {
	return func(yield func([]*Node) bool) { variants(n.Terms(), expand, yield) }
}

func variants(terms []*Node, expand func(*Node) bool, yield func([]*Node) bool) bool {
	i := slices.IndexFunc(terms, func(n *Node) bool { return n.Kind == Or && expand(n) })
	if i < 0 {
		return yield(terms)
	}
	for _, branch := range terms[i].Children {
		if !variants(slices.Concat(terms[:i], branch.Terms(), terms[i+1:]), expand, yield) {
			return false
		}
	}
	return true
}

// Entries gathers the constraints that terms place on a list group, by
// position. A position that nothing constrains still has its (empty) place.
func Entries(terms []*Node, group string) [][]*Leaf {
	var entries [][]*Leaf
	for _, n := range terms {
		if n.Kind != Single || Group(n.Leaf.Key) != group {
			continue
		}
		for len(entries) <= n.Leaf.Index {
			entries = append(entries, nil)
		}
		entries[n.Leaf.Index] = append(entries[n.Leaf.Index], n.Leaf)
	}
	return entries
}

func (n *Node) String() string {
	switch {
	case n == nil:
		return "any hardware"
	case n.Kind == Single:
		return n.Leaf.String()
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		parts[i] = child.String()
		if len(child.Children) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	if n.Kind == Or {
		return strings.Join(parts, " or ")
	}
	return strings.Join(parts, " and ")
}
