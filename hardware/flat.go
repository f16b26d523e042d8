package hardware

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

var (
	flatSyntax = regexp.MustCompile(`(?s)^([A-Za-z][\w-]*)(?:\[(\d+)\])?((?:\.[\w-]+)*)[\s\p{Zs}]*([=!<>~].*)$`)
	comment    = regexp.MustCompile(`(^|\s)#.*`)
)

// flatLines returns the lines of a document that starts with a flat constraint,
// and nil for any other. YAML would fold such lines into a single value.
func flatLines(text []byte) []*node {
	var lines []*node
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		value := strings.TrimSpace(comment.ReplaceAllString(line, ""))
		if value == "" || value == "---" || value == "..." {
			continue
		}
		if lines == nil && !flatSyntax.MatchString(value) {
			return nil
		}
		lines = append(lines, &node{Kind: yaml.ScalarNode, Value: value, Line: number, Column: strings.Index(line, value) + 1})
	}
	return lines
}

// flat merges constraints such as "disk[1].size >= 200 GiB" into one block.
func (p *parser) flat(constraints []*node) (*expr.Node, *Error) {
	var leaves []*expr.Leaf
	first := map[string]*expr.Leaf{}
	for _, n := range constraints {
		l, err := p.flatLeaf(n)
		if err != nil {
			return nil, err
		}
		if earlier := first[l.Path()]; earlier != nil && l.Type != expr.SetList {
			return nil, errorf("the key is already constrained by %q", earlier).
				fix(`to apply both, write two blocks under "and"`).at(n, l.Path())
		}
		first[l.Path()] = l
		leaves = append(leaves, l)
	}
	return block(leaves), nil
}

func (p *parser) flatLeaf(n *node) (*expr.Leaf, *Error) {
	if n.Kind == yaml.MappingNode {
		return nil, errorf("a list holds flat constraints, not blocks").fix(`put the list under "and" or "or"`).at(n, "")
	}
	text, err := scalarText(n)
	if err != nil {
		return nil, err.at(n, "")
	}
	m := flatSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil, errorf("%q is not a constraint", input.Clip(text)).
			fix("write a key, an operator and a value, such as memory >= 8 GiB").at(n, "")
	}
	key := m[1] + m[3]
	index, err := flatKey(key, m[2])
	if err != nil {
		return nil, err.at(n, input.Clip(key))
	}
	if value := strings.TrimSpace(strings.TrimLeft(m[4], operatorChars)); strings.IndexAny(value, `'"`) == 0 {
		return nil, errorf("the quotes would be part of the value").fix("remove them").at(n, pathOf(key, index))
	}
	return p.leaf(n, key, index, m[4])
}

// flatKey checks a dotted key, and returns its list position.
func flatKey(key, position string) (int, *Error) {
	path := ""
	for name := range strings.SplitSeq(key, ".") {
		if expr.Children(path) == nil {
			return 0, errorf("%s has no children", path).fix("write the operator straight after %s", path)
		}
		if !slices.Contains(expr.Children(path), name) {
			return 0, unknownKey(path, name)
		}
		path = expr.Join(path, name)
	}
	switch listed := expr.IsList(expr.Group(key)); {
	case expr.Children(key) != nil:
		return 0, errorf("a group cannot be compared").fix("add a dot and one of %s", strings.Join(expr.Children(key), ", "))
	case listed && position == "":
		return 0, errorf("the list position is missing").fix("write %s", pathOf(key, 0))
	case !listed && position != "":
		return 0, errorf("only disk and network have positions").fix("write %s", key)
	case !listed:
		return 0, nil
	}
	index, err := strconv.Atoi(position)
	if err != nil || index >= maxEntries {
		return 0, errorf("the list has more than %d entries", maxEntries)
	}
	return index, nil
}
