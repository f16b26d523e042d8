package translate

import (
	"cmp"
	"math"
	"slices"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// offer is what one entry of a catalogue would provide.
type offer[T any] struct {
	entry T
	name  string
	size  []int64 // orders the offers, most significant first

	// machines holds each machine that the entry may turn out to be. All of
	// them have to fit.
	machines []*hardware.Facts
	// promised is what the entry demands of its host's processor. Unlike facts,
	// it can vouch for one flag and say nothing of the others.
	promised *expr.Node
}

// unmet returns the part of n that the offer's machines have to meet.
func (o *offer[T]) unmet(n *expr.Node) hardware.Requirement {
	if o.promised != nil {
		n = n.Without(func(l *expr.Leaf) bool { return implies(o.promised, l) })
	}
	return requirementOf(n)
}

func (o *offer[T]) fits(n *expr.Node) bool {
	r := o.unmet(n)
	return !slices.ContainsFunc(o.machines, func(f *hardware.Facts) bool { return !r.Matches(f) })
}

func (o *offer[T]) failures(n *expr.Node) []hardware.Failure {
	r := o.unmet(n)
	for _, f := range o.machines {
		if result := r.Match(f); !result.OK {
			return result.Failed
		}
	}
	return nil
}

// implies reports whether every machine that meets n also meets l.
func implies(n *expr.Node, l *expr.Leaf) bool {
	switch n.Kind {
	case expr.And:
		return slices.ContainsFunc(n.Children, func(child *expr.Node) bool { return implies(child, l) })
	case expr.Or:
		return !slices.ContainsFunc(n.Children, func(child *expr.Node) bool { return !implies(child, l) })
	case expr.OneDevice:
		return false
	default:
	}
	switch known := n.Leaf; {
	case known.Key != l.Key:
		return false
	case known.Op == l.Op && known.Value == l.Value:
		return true
	case l.Type == expr.Text:
		return known.Op == expr.Eq && l.HoldsText(known.Value)
	case l.Type == expr.Integer, l.Type == expr.Frequency:
		span := expr.SpanOf([]*expr.Leaf{known}, 1)
		excluded := l.Op == expr.Ne && span.Min <= l.Number && l.Number <= span.Max
		return !excluded && l.HoldsNumber(span.Min) && l.HoldsNumber(span.Max)
	}
	return false
}

// need is one way to meet a requirement: what an offer must provide, and what
// was lost in settling the rest.
type need struct {
	node *expr.Node
	remarks
}

// chooser picks the smallest offer that fits.
type chooser[T any] struct {
	target string
	offers []offer[T]
	keys   []string // what the catalogue's format always tells
}

// choose returns the smallest offer that meets one of the needs, and the index
// of that need, whose remarks then say what had to be dropped.
func (c chooser[T]) choose(needs []need, lossy bool) (*offer[T], int, error) {
	slices.SortStableFunc(c.offers, func(a, b offer[T]) int {
		return cmp.Or(slices.Compare(a.size, b.size), cmp.Compare(a.name, b.name))
	})
	if len(c.offers) == 0 {
		return nil, 0, &NoFitError{Target: c.target}
	}
	// An "or" may be met in full through a branch that the catalogue can judge.
	if o, i := c.smallest(needs, true); o != nil {
		return o, i, nil
	}
	for i := range needs {
		n := &needs[i]
		n.node = n.node.Without(func(l *expr.Leaf) bool {
			if c.tells(l) {
				return false
			}
			n.drop("the catalogue does not say", l)
			return true
		})
	}
	if o, i := c.smallest(needs, false); o != nil {
		return o, i, nil
	}
	if !lossy && !slices.ContainsFunc(needs, func(n need) bool { return len(n.dropped) == 0 }) {
		return nil, 0, &UnsupportedError{Target: c.target, Constraints: needs[0].dropped}
	}
	return nil, 0, c.nearest(needs)
}

// chooseName is all there is to a target whose answer is an entry's name.
func (c chooser[T]) chooseName(r hardware.Requirement, opts Options, notes ...string) (Result, error) {
	root, err := open(r)
	if err != nil {
		return Result{}, err
	}
	needs := []need{{node: root, remarks: remarks{notes: notes}}}
	o, _, err := c.choose(needs, opts.Lossy)
	if err != nil {
		return Result{}, err
	}
	return needs[0].finish(c.target, Result{Text: o.name + "\n", Name: o.name}, opts)
}

func (c chooser[T]) smallest(needs []need, lossless bool) (*offer[T], int) {
	for o := range c.offers {
		for i, n := range needs {
			if (!lossless || len(n.dropped) == 0) && c.offers[o].fits(n.node) {
				return &c.offers[o], i
			}
		}
	}
	return nil, 0
}

// tells reports whether the catalogue can judge l: its format always gives the
// key, or some entry vouches for this very constraint.
func (c chooser[T]) tells(l *expr.Leaf) bool {
	if slices.Contains(c.keys, l.Key) || l.Key == "beaker.panic-watchdog" { // which asks nothing of a machine
		return true
	}
	return slices.ContainsFunc(c.offers, func(o offer[T]) bool { return o.promised != nil && implies(o.promised, l) })
}

// nearest names the offer that fails the fewest constraints, by the least.
func (c chooser[T]) nearest(needs []need) *NoFitError {
	best, least := &NoFitError{Target: c.target}, math.Inf(1)
	for _, n := range needs[:min(len(needs), 4)] { // more would cost much and add little
		leaves := map[string]*expr.Leaf{}
		for _, l := range n.node.Leaves() {
			leaves[l.String()] = l
		}
		for _, o := range c.offers {
			failed, distance := o.failures(n.node), 0.0
			for _, f := range failed {
				distance += 1 + gap(leaves[f.Constraint], f.Actual)
			}
			if distance < least {
				best.Nearest, best.Failed, least = o.name, failed, distance
			}
		}
	}
	return best
}

// gap says how far an amount is from the one asked for, from 0 to 1. Any other
// value is closer than none at all.
func gap(l *expr.Leaf, actual string) float64 {
	if actual == "none" || actual == "unknown" {
		return 1
	}
	has, err := hardware.ParseSize(actual) // also reads a plain count
	if err != nil || l.Type != expr.Size && l.Type != expr.Integer {
		return 0.9
	}
	return math.Abs(float64(has)-float64(l.Number)) / float64(max(has, l.Number, 1))
}

// ethernet returns n plain network interfaces.
func ethernet(n int64) []hardware.NIC {
	const most = 64 // as many as a requirement can ask for
	return slices.Repeat([]hardware.NIC{{Type: "eth"}}, int(min(max(n, 1), most)))
}

// rank turns a drawback into a tie-breaker.
func rank(drawback bool) int64 {
	if drawback {
		return 1
	}
	return 0
}
