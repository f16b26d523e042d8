package schedctl

import (
	"io"
	"os"
	"strings"

	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// fileName is what messages call a file.
func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// readFile reads a file or, for "-", standard input.
func (a *app) readFile(path string) ([]byte, error) {
	source := a.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, usageError{err}
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, document.MaxBytes+1))
	if err != nil {
		return nil, usageError{err}
	}
	if len(data) > document.MaxBytes {
		return nil, usagef("%s is larger than the limit of %d MiB", fileName(path), document.MaxBytes>>20)
	}
	return data, nil
}

// inFile blames a file for each line of an error.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok && len(several.Unwrap()) > 1 {
		return usagef("%s:\n  %s", fileName(path), strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	return usagef("%s: %w", fileName(path), err)
}

// decodeFile stores a file's one document in a struct, and returns the fields that it gives.
func (a *app) decodeFile(path string, into any) ([]string, error) {
	data, err := a.readFile(path)
	if err != nil {
		return nil, err
	}
	root, err := document.ParseOne(data)
	if err != nil {
		return nil, inFile(path, err)
	}
	fields, err := document.Decode(root, into)
	return fields, inFile(path, err)
}
