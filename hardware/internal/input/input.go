// Package input holds what every reader of users' files needs: decoding text
// as editors and shells save it, and guessing what a misspelt name meant.
package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns data as UTF-8 with LF line ends and no byte order mark. It
// reads UTF-8 and UTF-16, and refuses more than limit bytes.
func Decode(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, fmt.Errorf("the document is larger than the limit of %d MiB", limit>>20)
	}
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("the document looks like UTF-16 but ends in the middle of a character")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	data = bytes.TrimLeft(data, "\ufeff")
	if bytes.ContainsRune(data, '\r') {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if !utf8.Valid(data) {
		for i, line := range bytes.Split(data, []byte("\n")) {
			if !utf8.Valid(line) {
				return nil, fmt.Errorf("line %d is not UTF-8 or UTF-16 text; save the file as UTF-8", i+1)
			}
		}
	}
	return data, nil
}

// utf16Order recognises UTF-16 by its mark, or by the zero byte in an ASCII
// first character. It returns nil for anything else.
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

// Position returns the line and column, both from 1, of a byte offset.
func Position(text []byte, offset int) (line, column int) {
	before := text[:max(0, min(offset, len(text)))]
	start := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[start:]) + 1
}

// Clip shortens text that is about to be quoted in a message.
func Clip(s string) string {
	const limit = 80
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "..."
}

// Nearest returns the name that word resembles most, and whether the two are
// close enough for word to be a slip of the hand.
func Nearest(word string, names []string) (nearest string, near bool) {
	word = strings.ToLower(strings.ReplaceAll(Clip(word), "_", "-"))
	best := -1
	for _, name := range names {
		if d := distance(word, name); best < 0 || d < best {
			nearest, best = name, d
		}
	}
	return nearest, best >= 0 && best <= max(1, len(nearest)/3)
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
