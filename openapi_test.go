package sledsched_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched"
)

func schema(t *testing.T, name string) *openapi3.Schema {
	t.Helper()
	contract, err := openapi3.NewLoader().LoadFromData([]byte(sledsched.OpenAPI))
	require.NoError(t, err)
	require.NoError(t, contract.Validate(t.Context()))
	require.Contains(t, contract.Components.Schemas, name)
	return contract.Components.Schemas[name].Value
}

// A reader must not take `fail` for the `failed` state, or for the outcome of the request that joins a group.
func TestAPolicyIsDescribedByWhatHappensAtAStart(t *testing.T) {
	t.Parallel()
	policy := strings.Join(strings.Fields(schema(t, "GroupPolicy").Description), " ")
	assert.Contains(t, policy, "`allow`: the instance starts")
	assert.Contains(t, policy, "`fail`: the instance will not start")
	assert.Contains(t, policy, "stays stopped")
	assert.NotRegexp(t, `(?i)failed|fails|request|join`, policy)

	misleading := regexp.MustCompile(`(?i)affinity\s+request|(instance|request)\s+(will\s+fail|fails)`)
	assert.Empty(t, misleading.FindAllString(sledsched.OpenAPI, -1))
}

func TestThePageOnErrorsCoversTheContract(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("docs/errors.md")
	require.NoError(t, err)
	named := regexp.MustCompile("`[a-z_]+`").FindAllString(string(page), -1)

	for _, value := range append(schema(t, "ErrorCode").Enum, schema(t, "Reason").Enum...) {
		assert.Contains(t, named, "`"+value.(string)+"`")
	}
	for field := range schema(t, "Explanation").Properties {
		assert.Contains(t, named, "`"+field+"`")
	}
}
