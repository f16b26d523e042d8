// Package wire holds the API's request and reply bodies, generated from
// openapi.yaml, and the few that the generator cannot express.
package wire

//go:generate oapi-codegen -config codegen.yaml ../../../openapi.yaml

import (
	"encoding/json"
	"errors"

	"github.com/sledsched/sledsched/hardware"
)

// Free-form values, which the hardware package parses.
type (
	// Requirement describes a sled in the hardware language.
	Requirement = json.RawMessage
	// Facts is what the hardware language can ask about a sled.
	Facts = json.RawMessage
	// FieldValue is the value of any field of an instance.
	FieldValue = json.RawMessage
)

// Size is a number of bytes. It is read from a number or from text such as "16 GiB".
type Size int64

// UnmarshalJSON accepts either form.
func (s *Size) UnmarshalJSON(data []byte) error {
	text := string(data)
	switch {
	case data[0] == '"':
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	case data[0] != '-' && (data[0] < '0' || data[0] > '9'):
		return errors.New(`must be a number of bytes or a string such as "16 GiB"`)
	}
	bytes, err := hardware.ParseSize(text)
	*s = Size(bytes)
	return err
}
