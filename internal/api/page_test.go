package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzPageToken(f *testing.F) {
	const sleds = "/v1/sleds"
	for _, seed := range []string{"", "s1", "a:b", "\x00", "\xff", "====", pageToken(sleds, "s1"), pageToken(sleds, "\x00"), pageToken(sleds, "s1") + "\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if cursor, valid := readPageToken(sleds, text); valid && text != "" {
			assert.True(t, isText(cursor), "PostgreSQL would refuse the cursor %q", cursor)
			assert.Equal(t, text, pageToken(sleds, cursor), "a cursor has one token")
		}

		cursor, valid := readPageToken(sleds, pageToken(sleds, text))
		assert.Equal(t, isText(text), valid)
		assert.Equal(t, text, cursor)

		_, valid = readPageToken("/v1/tokens", pageToken(sleds, text))
		assert.False(t, valid, "the token is from another list")
	})
}
