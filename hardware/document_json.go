package hardware

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// jsonReader builds nodes from valid JSON. The YAML parser would refuse some of
// it, such as escaped surrogate pairs and a line break before a colon.
type jsonReader struct {
	text                 []byte
	dec                  *json.Decoder
	offset, line, column int
}

func readJSON(text []byte) (*node, *Error) {
	r := jsonReader{text: text, dec: json.NewDecoder(bytes.NewReader(text)), line: 1, column: 1}
	r.dec.UseNumber()
	return r.value(0)
}

func (r *jsonReader) value(depth int) (*node, *Error) {
	r.advance()
	n := &node{Kind: yaml.ScalarNode, Tag: "!!str", Line: r.line, Column: r.column}
	if depth > maxDocumentDepth {
		return nil, errorf("the document is nested more than %d deep", maxDocumentDepth).at(n, "")
	}
	token, err := r.dec.Token()
	if err != nil {
		return nil, errorf("not valid JSON: %v", err).at(n, "")
	}
	switch token {
	case nil:
		n.Tag = "!!null"
		return n, nil
	case json.Delim('{'):
		n.Kind, n.Tag = yaml.MappingNode, "!!map"
	case json.Delim('['):
		n.Kind, n.Tag = yaml.SequenceNode, "!!seq"
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	for r.dec.More() {
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	if _, err := r.dec.Token(); err != nil {
		return nil, errorf("not valid JSON: %v", err).at(n, "")
	}
	return n, nil
}

// advance moves the position to the start of the next token.
func (r *jsonReader) advance() {
	end := int(r.dec.InputOffset())
	for ; r.offset < end || strings.IndexByte(" \t\n,:", r.text[r.offset]) >= 0; r.offset++ {
		if c := r.text[r.offset]; c == '\n' {
			r.line, r.column = r.line+1, 1
		} else if utf8.RuneStart(c) {
			r.column++
		}
	}
}
