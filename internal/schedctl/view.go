package schedctl

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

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

// list draws a titled section, unless it would be empty.
func list[T any](v *view, title string, entries []T, draw func(T)) {
	for i, entry := range entries {
		if i == 0 {
			v.section(title)
		}
		draw(entry)
	}
}

func (v *view) record(id any, created, updated time.Time) {
	v.field("ID", id)
	v.field("Created", timestamp(created))
	v.field("Changed", when(!updated.Equal(created), timestamp(updated)))
}
