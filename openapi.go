// Package sledsched holds the API contract and the version, which every program carries.
package sledsched

import _ "embed"

// OpenAPI is the text of openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI string
