// Package document reads what people write for schedctl, as YAML, JSON or key=value attributes, into the client's
// types. It checks each value against openapi.yaml, so that a mistake is named by line before anything is sent.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// MaxBytes limits every file that schedctl reads.
const MaxBytes = 64 << 20

// Text returns a file's content as UTF-8 with LF line ends and no byte order mark. It reads UTF-8, UTF-16, and the
// Windows-1252 in which a spreadsheet saves plain CSV.
func Text(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("this is a workbook or an archive, not text; save the sheet as CSV")
	}
	source := encodingOf(data)
	if source != charmap.Windows1252 && source != unicode.UTF8 && len(data)%2 != 0 {
		return "", errors.New("this looks like UTF-16, but ends in the middle of a character")
	}
	text, err := source.NewDecoder().String(string(data))
	if err != nil {
		return "", err
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("this is not text")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Trim(text, "\ufeff\x1a")), nil
}

// encodingOf knows UTF-16 by its mark, or by the zero byte in an ASCII first character.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// Error is a mistake in what a person wrote.
type Error struct {
	Line    int    // from 1, or 0 if it is not from a file
	Field   string // a path such as "sleds[2].rack"
	Message string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	if e.Line > 0 {
		text = fmt.Sprintf("line %d: %s", e.Line, text)
	}
	return text
}
