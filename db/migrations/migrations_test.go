package migrations_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sledsched/sledsched/db/migrations"
)

// Recovery from an interrupted migration rests on these rules.
func TestEachMigrationIsANumberedPairThatClearsItsOwnMark(t *testing.T) {
	t.Parallel()
	files, err := fs.Glob(migrations.Files, "*")
	require.NoError(t, err)
	require.Len(t, files, 2*migrations.Newest())

	for i := range migrations.Newest() {
		down, up := files[2*i], files[2*i+1]
		assert.Regexp(t, fmt.Sprintf(`^%04d_\w+\.up\.sql$`, i+1), up)
		assert.Equal(t, strings.Replace(up, ".up.", ".down.", 1), down)

		text, err := fs.ReadFile(migrations.Files, up)
		require.NoError(t, err)
		assert.Regexp(t, `\nUPDATE schema_migrations SET dirty = false;\s*$`, string(text), up)
		assert.NotRegexp(t, `(?im)^\s*(BEGIN|COMMIT|ROLLBACK)\s*;`, string(text), "%s must run as one transaction", up)
	}
}
