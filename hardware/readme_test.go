package hardware_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/hardware/internal/expr"
)

func TestSpecificationListsExactlyTheParsersKeys(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("README.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(readme), "## Keys")
	section, _, _ = strings.Cut(section, "## Values")

	var keys []string
	for _, row := range regexp.MustCompile("(?m)^\\|(.*)\\|.*\\| (`.*`) \\|$").FindAllStringSubmatch(section, -1) {
		for group := range strings.SplitSeq(row[1], ",") {
			for name := range strings.SplitSeq(row[2], ",") {
				keys = append(keys, expr.Join(strings.Trim(group, " `"), strings.Trim(name, " `")))
			}
		}
	}
	assert.ElementsMatch(t, expr.KeyNames, keys)
}
