package hardware

import _ "embed"

//go:embed schema.json
var schema string

// Schema returns a JSON Schema (draft 2020-12) for requirements, which lets an
// editor complete keys and flag mistakes. [Parse] has the last word: the schema
// cannot check a regular expression, a limit or the inside of a flat constraint.
func Schema() []byte { return []byte(schema) }
