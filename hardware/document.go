package hardware

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/hardware/internal/input"
)

// node is a value in a YAML or JSON document. Scalars keep their source text,
// so 0241 is not read as octal nor 1.20 as 1.2.
type node = yaml.Node

const (
	maxDocumentBytes = 1 << 20
	maxDocumentDepth = 100
	maxMappingKeys   = 256
)

func decodeText(data []byte) ([]byte, *Error) {
	text, err := input.Decode(data, maxDocumentBytes)
	if err != nil {
		return nil, errorf("%v", err)
	}
	return bytes.ReplaceAll(text, []byte(noBreakSpace), []byte(" ")), nil
}

// noBreakSpace stands for a space in text that was copied from a web page.
const noBreakSpace = "\u00a0"

// readDocument returns the one value in text, which is null if there is none.
func readDocument(text []byte) (*node, *Error) {
	if json.Valid(text) {
		return readJSON(text)
	}
	root := &node{Kind: yaml.ScalarNode, Tag: "!!null"}
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc node
		switch err := dec.Decode(&doc); {
		case errors.Is(err, io.EOF):
			markBareTags(root, text)
			return root, nil
		case err != nil:
			return nil, syntaxError(err, text)
		case isNull(doc.Content[0]):
		case !isNull(root):
			return nil, errorf("the file holds more than one YAML document").fix("keep one").at(doc.Content[0], "")
		default:
			root = doc.Content[0]
		}
	}
}

// markBareTags restores the tag in "key: ! value". The YAML parser drops it,
// which would turn an attempt at negation into its opposite.
func markBareTags(root *node, text []byte) {
	type place struct{ line, column int }
	bangs, here := map[place]bool{}, place{1, 1}
	for _, r := range string(text) {
		if r == '!' {
			bangs[here] = true
		}
		here.column++
		if strings.ContainsRune("\n\u0085\u2028\u2029", r) {
			here = place{here.line + 1, 1}
		}
	}
	var mark func(*node)
	mark = func(n *node) {
		if n.Kind == yaml.ScalarNode && n.Style&yaml.TaggedStyle == 0 && bangs[place{n.Line, n.Column}] {
			n.Tag = "!"
		}
		for _, child := range n.Content {
			mark(child)
		}
	}
	mark(root)
}

var (
	yamlMessage      = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)$`)
	unquotedOperator = regexp.MustCompile(`^[^#'"]*?(?:([\w-]+):|-|\[|,)\s*([>!][=~]?\s*[^\s,\]}#+-][^,\]}#]*)`)
)

// syntaxError adds what the YAML parser leaves out: a column, and the usual cause.
func syntaxError(err error, text []byte) *Error {
	e := &Error{Line: 1, Column: 1, Message: "not valid YAML or JSON: " + err.Error()}
	if m := yamlMessage.FindStringSubmatch(err.Error()); m != nil {
		e.Message = "not valid YAML or JSON: " + input.Clip(m[2])
		if line, err := strconv.Atoi(m[1]); err == nil {
			e.Line = line
		}
	}
	// The parser names the line on which the enclosing value starts, or the one before.
	lines := strings.Split(string(text), "\n")
	for i := max(e.Line, 1) - 1; i < min(e.Line+1, len(lines)); i++ {
		line := lines[i]
		if m := unquotedOperator.FindStringSubmatchIndex(line); m != nil {
			e = needsQuotes(strings.TrimSpace(line[m[4]:m[5]]))
			e.Line, e.Column = i+1, utf8.RuneCountInString(line[:m[4]])+1
			if m[2] >= 0 {
				e.Key = input.Clip(line[m[2]:m[3]])
			}
			return e
		}
		if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
			e.Line = i + 1
			return e.fix("indent with spaces, not tabs")
		}
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```") {
			e.Line = i + 1
			return e.fix("remove this line, or start it with # to make it a comment")
		}
	}
	return e
}

func needsQuotes(value string) *Error {
	return errorf("YAML gives an unquoted %q a meaning of its own", value[:1]).
		fix("put the value in quotes: '%s'", input.Clip(value))
}

func resolve(n *node) *node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// items returns the elements of a list.
func items(n *node) []*node {
	resolved := make([]*node, len(n.Content))
	for i, item := range n.Content {
		resolved[i] = resolve(item)
	}
	return resolved
}

// member is one key of a mapping, and its value.
type member struct {
	name       string
	key, value *node
}

// members returns the keys of a mapping in written order.
func members(n *node) ([]member, *Error) {
	if len(n.Content) > 2*maxMappingKeys {
		return nil, errorf("the mapping has more than %d keys", maxMappingKeys).at(n, "")
	}
	var all []member
	seen := map[string]*node{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := resolve(n.Content[i])
		if key.Kind != yaml.ScalarNode {
			return nil, errorf("a key must be a name, not %s", describe(key)).at(key, "")
		}
		if first := seen[key.Value]; first != nil {
			return nil, errorf("the key is already given on line %d", first.Line).
				fix("keep one; a requirement gives a range as and: [{memory: '>= 4 GiB'}, {memory: '< 16 GiB'}]").
				at(key, input.Clip(key.Value))
		}
		seen[key.Value] = key
		all = append(all, member{key.Value, key, resolve(n.Content[i+1])})
	}
	return all, nil
}

// scalarText returns the text of what must be a single value.
func scalarText(n *node) (string, *Error) {
	switch {
	case n.Kind != yaml.ScalarNode:
		return "", errorf("expected one value, found %s", describe(n)).
			fix(`a requirement combines values with "and" or "or", outside any group`)
	case isNull(n):
		return "", errorf("the value is missing").fix("give one, or remove the key")
	case n.Tag == "!":
		return "", errorf(`"!" is not an operator`).fix("write '!= %s', in quotes", input.Clip(n.Value))
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		return "", needsQuotes(strings.TrimSpace(n.Tag + " " + n.Value))
	case n.Style&yaml.FoldedStyle != 0 && n.Value == "":
		return "", errorf(`YAML gives an unquoted ">" a meaning of its own`).fix("put the value in quotes")
	}
	return n.Value, nil
}

func describe(n *node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "nothing"
	}
	return strconv.Quote(input.Clip(n.Value))
}
