package schedctl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// isUnsafe reports whether a terminal might act on r, or reorder the text around it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// escape spells unsafe characters as JSON does, so that it may also be applied to JSON.
func escape(text, except string) string {
	var safe strings.Builder
	for _, r := range text {
		if isUnsafe(r) && !strings.ContainsRune(except, r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// terminal stands before both output streams, so that no text can carry an escape sequence.
type terminal struct{ io.Writer }

func (t terminal) Write(p []byte) (int, error) {
	if _, err := io.WriteString(t.Writer, escape(string(p), "\n\t")); err != nil {
		return 0, err
	}
	return len(p), nil
}

// oneLine keeps a value from passing for further lines or cells.
func oneLine(text string) string {
	return escape(strings.NewReplacer("\n", " ", "\t", " ").Replace(text), "")
}

// notef writes a line of progress or advice to standard error.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.err, oneLine(fmt.Sprintf(format, args...)))
}

// print writes value as JSON or YAML or, for people, whatever draw makes of it.
func (a *app) print(value any, draw func(*view)) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if a.format == "table" {
		var v view
		draw(&v)
		text.WriteString(v.String())
	} else if err := encoder.Encode(value); err != nil {
		return err
	} else if a.format == "yaml" {
		if err := jsonToYAML(&text); err != nil {
			return err
		}
	}
	_, err := a.out.Write(text.Bytes())
	return err
}

func jsonToYAML(text *bytes.Buffer) error {
	root, err := document.ParseOne(text.Bytes())
	if err != nil {
		return err
	}
	unquote(root)
	text.Reset()
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(root), encoder.Close())
}

// yaml11 matches the strings that older parsers, but not this encoder, would take for a boolean or a number.
var yaml11 = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|=|<<|[-+]?[\d_]+:[\d:._]+)$`)

// unquote lets the encoder choose how to write each string, unless only double quotes would keep its meaning.
func unquote(node *yaml.Node) {
	if !strings.ContainsFunc(node.Value, isUnsafe) && !yaml11.MatchString(node.Value) {
		node.Style = 0
	}
	for _, child := range node.Content {
		unquote(child)
	}
}

// items is how a list is written as JSON or YAML.
type items[T any] struct {
	Items []T `json:"items"`
}

// view is output for people. Neighbouring rows line up, and a line ends their table.
type view struct{ text strings.Builder }

func (v *view) linef(format string, args ...any) {
	v.text.WriteString(oneLine(fmt.Sprintf(format, args...)) + "\n")
}

func (v *view) row(cells ...any) {
	for i, cell := range cells {
		if i > 0 {
			v.text.WriteByte('\t')
		}
		v.text.WriteString(cmp.Or(oneLine(fmt.Sprint(cell)), "-"))
	}
	v.text.WriteByte('\n')
}

// header begins a table, whose columns' names are separated by commas.
func (v *view) header(columns string) {
	v.text.WriteString(strings.ReplaceAll(columns, ",", "\t") + "\n")
}

// field shows a value if there is one.
func (v *view) field(name string, value any) {
	if fmt.Sprint(value) != "" {
		v.row(name+":", value)
	}
}

func (v *view) section(title string) { v.text.WriteString("\n" + oneLine(title) + "\n") }

func (v *view) gap() { v.text.WriteByte('\n') }

func (v *view) String() string {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, v.text.String()) // a Builder takes everything
	_ = w.Flush()
	return aligned.String()
}
