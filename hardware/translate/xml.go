package translate

import (
	"encoding/xml"
	"slices"
	"strings"
)

// element is part of a Beaker filter. A nil element admits every system, and is
// never written: inside <or> Beaker would skip it instead of counting it as true.
type element struct {
	name     string
	attrs    []string // names and values, alternating
	children []*element
}

func empty(name string, attrs ...string) *element { return &element{name: name, attrs: attrs} }

// wrap puts child inside <name>.
func wrap(name string, child *element) *element {
	if child == nil {
		return nil
	}
	return &element{name: name, children: conjuncts(child)}
}

// conjuncts unwraps an <and>, for a parent that joins its children by and.
func conjuncts(e *element) []*element {
	switch {
	case e == nil:
		return nil
	case e.name == "and":
		return e.children
	}
	return []*element{e}
}

func allOf(parts ...*element) *element {
	var children []*element
	for _, part := range parts {
		children = append(children, conjuncts(part)...)
	}
	return grouped("and", children)
}

// anyOf needs at least one part.
func anyOf(parts ...*element) *element {
	if slices.Contains(parts, nil) {
		return nil
	}
	return grouped("or", parts)
}

func grouped(name string, children []*element) *element {
	switch len(children) {
	case 0:
		return nil
	case 1:
		return children[0]
	}
	return &element{name: name, children: children}
}

// negatedIf puts e, which is not nil, inside <not> if the condition holds.
func negatedIf(condition bool, e *element) *element {
	if condition {
		return wrap("not", e)
	}
	return e
}

// write indents the element, and closes an empty one in its own tag, as
// Beaker's users write them; encoding/xml can do only the first.
func (e *element) write(b *strings.Builder, indent string) {
	b.WriteString(indent + "<" + e.name)
	for attr := range slices.Chunk(e.attrs, 2) {
		b.WriteString(" " + attr[0] + `="`)
		_ = xml.EscapeText(b, []byte(attr[1])) // a strings.Builder does not fail
		b.WriteString(`"`)
	}
	if len(e.children) == 0 {
		b.WriteString("/>\n")
		return
	}
	b.WriteString(">\n")
	for _, child := range e.children {
		child.write(b, indent+"  ")
	}
	b.WriteString(indent + "</" + e.name + ">\n")
}
