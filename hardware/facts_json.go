package hardware

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

const (
	maxDevices   = 1024
	maxSetValues = 4096
)

// ParseFacts reads facts from YAML or JSON that is shaped like a block of the
// language, without operators:
//
//	{"memory": "64 GiB", "cpu": {"flag": ["avx2"]}, "disk": [{"size": "1 TB"}]}
//
// Keys may have underscores for hyphens. The groups gpu, device, disk and
// network take one mapping or a list, a set takes one value or a list, and null
// means unknown. As in a requirement, memory without a unit is in MiB. The
// error is an [*Error].
func ParseFacts(data []byte) (Facts, error) {
	text, err := decodeText(data)
	if err != nil {
		return Facts{}, err
	}
	root, err := readDocument(text)
	if err != nil {
		return Facts{}, err
	}
	var f Facts
	if err := f.readGroup(root, "", 0); err != nil {
		return Facts{}, err
	}
	return f, nil
}

// UnmarshalJSON reads any JSON that [ParseFacts] accepts.
func (f *Facts) UnmarshalJSON(data []byte) error {
	parsed, err := ParseFacts(data)
	if err == nil {
		*f = parsed
	}
	return err
}

func (f *Facts) readGroup(n *node, group string, index int) *Error {
	if isNull(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		return errorf("expected a mapping, found %s", describe(n)).
			fix("name what it applies to: %s", strings.Join(expr.Children(group), ", ")).at(n, pathOf(group, index))
	}
	all, err := members(n)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, m := range all {
		name := strings.ReplaceAll(m.name, "_", "-")
		switch key := expr.Join(group, name); {
		case !slices.Contains(expr.Children(group), name):
			err = unknownKey(group, name).at(m.key, pathOf(expr.Join(group, input.Clip(m.name)), index))
		case seen[name]:
			err = errorf("the key is given with both hyphens and underscores").fix("keep one").at(m.key, pathOf(key, index))
		case isNull(m.value):
		case isPlural(key):
			err = f.readDevices(m.value, key)
		case expr.Children(key) != nil:
			err = f.readGroup(m.value, key, index)
		default:
			err = f.readFact(m.value, key, index)
		}
		if err != nil {
			return err
		}
		seen[name] = true
	}
	return nil
}

func oneOrList(n *node, key string, limit int) ([]*node, *Error) {
	switch {
	case n.Kind != yaml.SequenceNode:
		return []*node{n}, nil
	case len(n.Content) > limit:
		return nil, errorf("the list has more than %d entries", limit).at(n, key)
	}
	return items(n), nil
}

func (f *Facts) readDevices(n *node, group string) *Error {
	devices, err := oneOrList(n, group, maxDevices)
	if err != nil {
		return err
	}
	f.allocate(group, len(devices))
	for i, device := range devices {
		if err := f.readGroup(device, group, i); err != nil {
			return err
		}
	}
	return nil
}

func (f *Facts) readFact(n *node, key string, index int) *Error {
	field := f.field(key, index)
	if set, ok := field.(*[]string); ok {
		return readSet(set, n, key)
	}
	l, err := factValue(n, key)
	if err != nil {
		return err.at(n, pathOf(key, index))
	}
	switch field := field.(type) {
	case *string:
		*field = l.Value
	case **int64:
		*field = new(l.Number)
	case **bool:
		*field = new(l.True())
	default:
		return errorf("this is an option of a job, not a fact about a machine").fix("remove it").at(n, key)
	}
	return nil
}

func readSet(set *[]string, n *node, key string) *Error {
	values, err := oneOrList(n, key, maxSetValues)
	if err != nil {
		return err
	}
	*set = make([]string, len(values))
	for i, value := range values {
		l, err := factValue(value, key)
		if err != nil {
			return err.at(value, key)
		}
		(*set)[i] = l.Value
	}
	return nil
}

func factValue(n *node, key string) (*expr.Leaf, *Error) {
	if n.Kind != yaml.ScalarNode {
		return nil, errorf("expected one value, found %s", describe(n))
	}
	text, err := scalarText(n)
	if err != nil {
		return nil, err
	}
	text = strings.TrimSpace(text)
	// Text may start with anything: "<unknown>" is a real model name.
	if t := expr.Keys[key]; t != expr.Text && strings.IndexAny(text, operatorChars) == 0 {
		return nil, errorf("a fact has no operator").fix("give the machine's own value")
	}
	if expr.Keys[key] == expr.Integer {
		text = strings.TrimSuffix(text, ".0") // as programs that hold every number as a float write it
	}
	l, err := parseValue(key, text)
	if err == nil && l.Number < 0 {
		return nil, errorf("%s is negative", l.Value).fix("leave out what is unknown")
	}
	return l, err
}

// MarshalJSON writes the known facts in canonical form, which [ParseFacts]
// reads back: sorted keys, sorted sets and exact sizes.
func (f Facts) MarshalJSON() ([]byte, error) {
	out := object{}
	for _, key := range expr.KeyNames {
		group, n := expr.Group(key), 1
		if isPlural(group) {
			var known bool
			n, known = f.count(group)
			if n > 0 {
				out.slot(group, n-1, true)
			} else if known {
				out[group] = []object{}
			}
		}
		for i := range n {
			if value := f.value(key, i); value != nil {
				parent, name := out.slot(key, i, isPlural(group))
				parent[name] = value
			}
		}
	}
	return out.marshal()
}

// value returns a fact as a string, []string, int64 or bool, or nil if it is unknown.
func (f *Facts) value(key string, i int) any {
	switch field := f.field(key, i).(type) {
	case *string:
		if *field != "" {
			return *field
		}
	case *[]string:
		if *field != nil {
			set := slices.Clone(*field)
			slices.Sort(set)
			return slices.Compact(set)
		}
	case **bool:
		if *field != nil {
			return **field
		}
	case **int64:
		switch t := expr.Keys[key]; {
		case *field == nil:
		case t == expr.Size:
			return exactSize(**field)
		case t == expr.Frequency:
			return exactFrequency(**field)
		default:
			return **field
		}
	}
	return nil
}
