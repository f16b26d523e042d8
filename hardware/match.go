package hardware

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// Result says whether a machine meets a requirement.
type Result struct {
	OK     bool
	Failed []Failure // empty exactly when OK is true
}

// Failure is a constraint that a machine does not meet.
type Failure struct {
	Key        string `json:"key"`        // such as "cpu.flag" or "disk[1].size"
	Constraint string `json:"constraint"` // such as "cpu.flag contains avx512f"
	Actual     string `json:"actual"`     // what the machine has, or "unknown"
}

func (f Failure) String() string { return f.Constraint + " (actual: " + f.Actual + ")" }

const unknown = "unknown"

// Matches reports whether the machine meets r. It allocates nothing unless r
// mentions disk or network. Nil facts are a machine of which nothing is known.
func (r Requirement) Matches(f *Facts) bool {
	if f == nil {
		f = new(Facts)
	}
	root := r.node()
	if root == nil || !root.Listed {
		return f.meets(root)
	}
	return f.meetsListed(root)
}

// Match is [Requirement.Matches] with reasons. Of an "or" that fails, it reports
// the branch with the fewest failures, the earlier one on a tie, so that Failed
// is a short list of what stands in the way.
func (r Requirement) Match(f *Facts) Result {
	if f == nil {
		f = new(Facts)
	}
	if r.Matches(f) {
		return Result{OK: true}
	}
	var fewest []Failure
	for terms := range r.node().Variants(expr.ListedOnly) {
		var failed []Failure
		for _, term := range terms {
			if !term.Listed {
				failed = append(failed, f.failures(term)...)
			}
		}
		for _, group := range listGroups {
			failed = append(failed, f.entryFailures(group, expr.Entries(terms, group))...)
		}
		fewest = shorter(fewest, failed)
	}
	return Result{Failed: distinct(fewest)}
}

func shorter(best, next []Failure) []Failure {
	if best == nil || len(next) < len(best) {
		return next
	}
	return best
}

func distinct[T comparable](all []T) []T {
	seen := make(map[T]bool, len(all))
	return slices.DeleteFunc(all, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}

// meets evaluates a node that mentions neither disk nor network.
func (f *Facts) meets(n *expr.Node) bool {
	switch {
	case n == nil:
		return true
	case n.Kind == expr.Single:
		return f.holds(n.Leaf, 0)
	case n.Kind == expr.Or:
		return slices.ContainsFunc(n.Children, f.meets)
	case n.Kind == expr.And:
		return !slices.ContainsFunc(n.Children, func(child *expr.Node) bool { return !f.meets(child) })
	}
	devices, _ := f.count(expr.Group(n.Children[0].Leaf.Key))
	for i := range devices {
		if !slices.ContainsFunc(n.Children, func(child *expr.Node) bool { return !f.holds(child.Leaf, i) }) {
			return true
		}
	}
	return false
}

// holds tests one constraint, against device i if its group is plural.
func (f *Facts) holds(l *expr.Leaf, i int) bool {
	switch {
	case l.Type == expr.Entry:
		return true
	case l.Key == "arch":
		return f.Arch != "" && l.HoldsText(NormalizeArch(f.Arch))
	}
	switch field := f.field(l.Key, i).(type) {
	case *string:
		return *field != "" && l.HoldsText(*field)
	case *[]string:
		return *field != nil && l.HoldsSet(*field)
	case **int64:
		return *field != nil && l.HoldsNumber(**field)
	case **bool:
		return *field != nil && **field == l.True()
	}
	return true // a job option asks nothing of the machine
}

// failures explains meets, and is empty when that is true.
func (f *Facts) failures(n *expr.Node) []Failure {
	var failed []Failure
	switch n.Kind {
	case expr.Single:
		return f.unmet([]*expr.Leaf{n.Leaf}, 0)
	case expr.And:
		for _, child := range n.Children {
			failed = append(failed, f.failures(child)...)
		}
	case expr.Or:
		for _, child := range n.Children {
			if failed = shorter(failed, f.failures(child)); failed == nil {
				break
			}
		}
	case expr.OneDevice:
		leaves := n.Leaves()
		group := expr.Group(leaves[0].Key)
		devices, _ := f.count(group)
		if devices == 0 {
			return f.missing(group, leaves)
		}
		return f.unmet(leaves, f.nearestDevice(leaves, make([]bool, devices)))
	}
	return failed
}

// nearestDevice returns the device, of those not taken, that fails the fewest leaves.
func (f *Facts) nearestDevice(leaves []*expr.Leaf, taken []bool) int {
	nearest, fewest := 0, len(leaves)+1
	for i := range taken {
		if taken[i] {
			continue
		}
		failed := 0
		for _, l := range leaves {
			if !f.holds(l, i) {
				failed++
			}
		}
		if failed < fewest {
			nearest, fewest = i, failed
		}
	}
	return nearest
}

func (f *Facts) unmet(leaves []*expr.Leaf, device int) []Failure {
	var failed []Failure
	for _, l := range leaves {
		if !f.holds(l, device) {
			failed = append(failed, Failure{Key: l.Path(), Constraint: l.String(), Actual: f.actual(l, device)})
		}
	}
	return failed
}

// missing fails every leaf for want of a device.
func (f *Facts) missing(group string, leaves []*expr.Leaf) []Failure {
	actual := unknown
	switch n, known := f.count(group); {
	case n == 1:
		actual = "only 1 device"
	case n > 1:
		actual = fmt.Sprintf("only %d devices", n)
	case known:
		actual = "none"
	}
	failed := make([]Failure, len(leaves))
	for i, l := range leaves {
		failed[i] = Failure{Key: l.Path(), Constraint: l.String(), Actual: actual}
	}
	return failed
}

// actual describes the fact that l failed on.
func (f *Facts) actual(l *expr.Leaf, device int) string {
	const shown = 8 // a CPU has hundreds of flags
	switch value := f.value(l.Key, device).(type) {
	case nil:
		return unknown
	case []string:
		switch {
		case len(value) == 0:
			return "none"
		case len(value) <= shown:
			return strings.Join(value, ", ")
		case l.Op == expr.Ne:
			return fmt.Sprintf("%s and %d more", l.Value, len(value)-1)
		}
		return fmt.Sprintf("%s and %d more", strings.Join(value[:shown], ", "), len(value)-shown)
	case int64:
		if strings.HasPrefix(l.Value, "0x") {
			return fmt.Sprintf("%#x", value)
		}
		return fmt.Sprint(value)
	default:
		return fmt.Sprint(value)
	}
}
