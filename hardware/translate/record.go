package translate

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sledsched/sledsched/hardware/internal/input"
)

// record is a JSON object that is read field by field, so that what was not
// read can be handed on. A null field counts as absent. The first mistake is
// kept in *err, and reading carries on with zero values.
type record struct {
	fields   map[string]json.RawMessage
	names    map[string]string // by their folded form
	path     string            // from the entry, with a final dot
	label    string            // the entry's name, for errors
	children []*record
	err      *error
}

func newRecord(raw json.RawMessage, path string, err *error) *record {
	r := &record{names: map[string]string{}, path: path, err: err}
	if raw != nil && json.Unmarshal(raw, &r.fields) != nil {
		r.path = strings.TrimSuffix(path, ".")
		r.fail("", "expected an object, found %s", input.Clip(string(raw)))
	}
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		if string(r.fields[name]) == "null" {
			delete(r.fields, name)
		} else {
			r.names[fold(name)] = name
		}
	}
	return r
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// fold makes "Is Public" and "is_public" one name.
func fold(name string) string { return strings.ToLower(separators.Replace(name)) }

func (r *record) fail(name, format string, args ...any) {
	if *r.err != nil {
		return
	}
	*r.err = fmt.Errorf(format, args...)
	if r.path+name != "" {
		*r.err = fmt.Errorf("%s%s: %w", r.path, name, *r.err)
	}
}

func (r *record) has(name string) bool { return r.fields[r.names[fold(name)]] != nil }

func (r *record) require(name string) {
	if !r.has(name) {
		r.fail(name, "the field is missing")
	}
}

// take removes the first field that goes by one of the names.
func (r *record) take(names ...string) (name string, raw json.RawMessage) {
	for _, name := range names {
		if r.has(name) {
			name = r.names[fold(name)]
			raw = r.fields[name]
			delete(r.fields, name)
			return name, raw
		}
	}
	return names[0], nil
}

// scalar returns a string's content, or any other value as it is written.
func scalar(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

func (r *record) text(names ...string) string {
	name, raw := r.take(names...)
	if raw != nil && (raw[0] == '{' || raw[0] == '[') {
		r.fail(name, "expected text, found %s", input.Clip(string(raw)))
	}
	return strings.TrimSpace(scalar(raw))
}

// name reads the entry's name, which the translators print on a line of its own.
func (r *record) name(field string) string {
	name := r.text(field)
	if name == "" {
		r.fail(field, "the field is missing")
		return ""
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		r.fail(field, "the name holds a control character")
	}
	r.label = fmt.Sprintf(" (%q)", input.Clip(name))
	return name
}

// number reads a number that may be quoted. Absent or "" is zero.
func (r *record) number(names ...string) float64 {
	name, raw := r.take(names...)
	text := strings.TrimSpace(scalar(raw))
	if text == "" {
		return 0
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || n < 0 || n > maxCount {
		r.fail(name, "expected a number from 0 to %d, found %s", int64(maxCount), input.Clip(string(raw)))
		return 0
	}
	return n
}

func (r *record) integer(names ...string) int64 {
	n := r.number(names...)
	if n != math.Trunc(n) {
		r.fail(names[0], "expected a whole number, found %v", n)
	}
	return int64(n)
}

func (r *record) positive(name string) int64 {
	r.require(name)
	n := r.integer(name)
	if n == 0 {
		r.fail(name, "expected a number above 0")
	}
	return n
}

func (r *record) boolean(absent bool, names ...string) bool {
	name, raw := r.take(names...)
	text := strings.ToLower(strings.TrimSpace(scalar(raw)))
	if text == "" || text == "n/a" {
		return absent
	}
	b, err := strconv.ParseBool(text)
	if err != nil {
		r.fail(name, "expected true or false, found %s", input.Clip(string(raw)))
	}
	return b
}

// elements reads a list. PowerShell writes a list of one as the bare element.
func (r *record) elements(field string) (name string, list []json.RawMessage) {
	name, raw := r.take(field)
	if raw != nil && json.Unmarshal(raw, &list) != nil {
		list = []json.RawMessage{raw}
	}
	return name, list
}

func (r *record) texts(field string) []string {
	var texts []string
	_, list := r.elements(field)
	for _, raw := range list {
		texts = append(texts, scalar(raw))
	}
	return texts
}

func (r *record) child(field string) *record {
	name, raw := r.take(field)
	child := newRecord(raw, r.path+name+".", r.err)
	r.children = append(r.children, child)
	return child
}

func (r *record) list(field string) []*record {
	var records []*record
	name, list := r.elements(field)
	for i, raw := range list {
		records = append(records, newRecord(raw, fmt.Sprintf("%s%s[%d].", r.path, name, i), r.err))
	}
	r.children = append(r.children, records...)
	return records
}

// rest returns the fields that nothing has read, by their dotted paths.
func (r *record) rest() map[string]json.RawMessage {
	rest := map[string]json.RawMessage{}
	for name, raw := range r.fields {
		rest[r.path+name] = raw
	}
	for _, child := range r.children {
		maps.Copy(rest, child.rest())
	}
	return rest
}
