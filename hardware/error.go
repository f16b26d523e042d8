package hardware

import (
	"fmt"
	"strings"
)

// Error is a mistake in a requirement or in facts.
type Error struct {
	Line, Column int    // counted from 1; 0 if the mistake has no one place
	Key          string // such as "disk[1].size"; empty if it concerns no one key
	Message      string // what is wrong
	Fix          string // what to do instead; empty if there is no good guess
}

func (e *Error) Error() string {
	var b strings.Builder
	if e.Line > 0 {
		fmt.Fprintf(&b, "line %d, column %d: ", e.Line, e.Column)
	}
	if e.Key != "" {
		b.WriteString(e.Key + ": ")
	}
	b.WriteString(e.Message)
	if e.Fix != "" {
		b.WriteString("; " + e.Fix)
	}
	return b.String()
}

func errorf(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

func (e *Error) fix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

// at records where the mistake is.
func (e *Error) at(n *node, key string) *Error {
	e.Line, e.Column, e.Key = n.Line, n.Column, key
	return e
}
