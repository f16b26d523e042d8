package hardware_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/internal/expr"
)

// schemaAccepts returns a function that validates JSON against the schema.
func schemaAccepts(t *testing.T) func(doc string) bool {
	t.Helper()
	source, err := jsonschema.UnmarshalJSON(bytes.NewReader(hardware.Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:hardware", source))
	schema, err := compiler.Compile("urn:hardware")
	require.NoError(t, err)
	return func(doc string) bool {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(doc))
		require.NoError(t, err, doc)
		return schema.Validate(value) == nil
	}
}

func TestSchemaHasExactlyTheParsersKeys(t *testing.T) {
	t.Parallel()
	type shape struct {
		Properties map[string]*shape
		Items      *shape
	}
	var schema struct {
		Defs map[string]*shape `json:"$defs"`
	}
	require.NoError(t, json.Unmarshal(hardware.Schema(), &schema))

	var keys []string
	var walk func(s *shape, path string)
	walk = func(s *shape, path string) {
		if s.Items != nil {
			s = s.Items
		}
		if len(s.Properties) == 0 {
			keys = append(keys, path)
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			walk(s.Properties[name], expr.Join(path, name))
		}
	}
	walk(schema.Defs["block"], "")
	assert.ElementsMatch(t, expr.KeyNames, keys)
}

func TestSchemaAndParserAgreeOnValues(t *testing.T) {
	t.Parallel()
	accepts := schemaAccepts(t)
	agree := func(key, value string) {
		doc := nested(key, value)
		_, err := hardware.Parse([]byte(doc))
		assert.Equal(t, err == nil, accepts(doc), "%s: %v", doc, err)
	}
	for _, key := range expr.KeyNames {
		for _, value := range []string{`4`, `2.5`, `true`, `null`, `{}`, `[]`, `""`, `"bios"`, `"8 GB"`, `"2 GHz"`, `"> 1"`, `"!= 1"`, `"~ 1"`} {
			agree(key, value)
		}
	}
	// One key of each type is enough for the finer points.
	for _, key := range []string{"hostname", "memory", "cpu.cores", "cpu.frequency", "cpu.flag", "cpu.hyper-threading", "tpm.version", "boot.method", "compatible.distro"} {
		for _, op := range []string{"", "=", "== ", "!= ", "<", "<= ", ">", ">= ", "~ ", "=~ ", "!~ ", "=> ", "~= ", " >= ", "> = ", "! "} {
			for _, value := range []string{"", "4", "0x1F", "1_000", "-1", "1.2.3", "1,5 GB", "TRUE", "yes", "UEFI"} {
				agree(key, `"`+op+value+`"`)
			}
		}
	}
	for _, prefix := range []string{"", "k", "K", "m", "M", "G", "g", "p", "Gi", "gi", "GI", "giga", "Gibi", "x"} {
		for _, unit := range []string{"", "B", "b", "byte", "Bytes", "bit", "octets", "Hz", "hz", "hertz"} {
			agree("memory", `"1.5 `+prefix+unit+`"`)
			agree("cpu.frequency", `"1.5 `+prefix+unit+`"`)
		}
	}
}

func TestSchemaAndParserAgreeOnStructure(t *testing.T) {
	t.Parallel()
	accepts := schemaAccepts(t)
	for doc, valid := range map[string]bool{
		`null`:                            true,
		`{}`:                              true,
		`"memory >= 8 GiB"`:               true,
		`["disk[1].size>1", "arch=x"]`:    true,
		`{"hardware": null}`:              true,
		`{"hardware": {"memory": 1}}`:     true,
		`{"disk": [{}, {"size": 1}]}`:     true,
		`{"or": [{"and": [{"arch":1}]}]}`: true,

		`4`:                                  false,
		`"memory"`:                           false,
		`[{"memory": 1}]`:                    false,
		`{"hardware": {"memroy": 1}}`:        false,
		`{"and": []}`:                        false,
		`{"and": [{}]}`:                      false,
		`{"or": {"memory": 1}}`:              false,
		`{"or": [{"arch": 1}], "memory": 1}`: false,
		`{"cpu": {}}`:                        false,
		`{"cpu": 4}`:                         false,
		`{"cpu.cores": 4}`:                   false,
		`{"cpu": {"flag": "avx"}}`:           false,
		`{"disk": {"size": 1}}`:              false,
		`{"disk": []}`:                       false,
		`{"gpu": [{"vendor": 1}]}`:           false,
	} {
		_, err := hardware.Parse([]byte(doc))
		assert.Equal(t, valid, err == nil, "parser on %s: %v", doc, err)
		assert.Equal(t, valid, accepts(doc), "schema on %s", doc)
	}
}
