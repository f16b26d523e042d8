// Package document reads what people write for schedctl, as YAML, JSON or key=value attributes, into the client's
// types. It checks each value against openapi.yaml, so that a mistake is named by line before anything is sent.
package document

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MaxBytes limits every file that schedctl reads.
const MaxBytes = 64 << 20

// Text returns a file's content as UTF-8 with LF line ends and no byte order mark. It reads UTF-8, UTF-16, and the
// Windows-1252 in which a spreadsheet saves plain CSV.
func Text(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("this is a workbook or an archive, not text; save the sheet as CSV")
	}
	var text string
	switch order := utf16Order(data); {
	case order != nil && len(data)%2 != 0:
		return "", errors.New("this looks like UTF-16, but ends in the middle of a character")
	case order != nil:
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	case utf8.Valid(data):
		text = string(data)
	default:
		decoded, err := charmap.Windows1252.NewDecoder().Bytes(data)
		if err != nil {
			return "", err
		}
		text = string(decoded)
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("this is not text")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Trim(text, "\ufeff\x1a")), nil
}

func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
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
