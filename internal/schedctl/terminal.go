package schedctl

import (
	"fmt"
	"io"
	"strings"
	"unicode"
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
