package hardware_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sledsched/sledsched/hardware"
)

// seeded runs a property on a fixed series of cases.
func seeded(cases int, property func(*rapid.T)) {
	run := rapid.Custom(func(t *rapid.T) bool {
		property(t)
		return true
	})
	for seed := range cases {
		run.Example(seed)
	}
}

func pick(t *rapid.T, values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }

func several(t *rapid.T, least, most int, draw func() string) string {
	items := make([]string, rapid.IntRange(least, most).Draw(t, "length"))
	for i := range items {
		items[i] = draw()
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Values come from small sets, so that constraints often meet and collide.
func drawRequirement(t *rapid.T, depth int) string {
	if depth > 0 && rapid.Bool().Draw(t, "compound") {
		return fmt.Sprintf("{%s: %s}", pick(t, "and", "or"), several(t, 1, 3, func() string { return drawRequirement(t, depth-1) }))
	}
	number := func() string { return "'" + pick(t, "", "!=", "<", "<=", ">", ">=") + pick(t, "1", "2", "3") + "'" }
	text := func() string { return "'" + pick(t, "", "!=", "~", "!~") + pick(t, "a", "b", "ab") + "'" }
	device := func(count string) string {
		return pick(t, "{"+count+": "+number()+"}", "{driver: "+text()+"}", "{"+count+": "+number()+", driver: "+text()+"}")
	}
	parts := []string{
		"memory: " + number(), "hostname: " + text(), "tpm: {version: " + number() + "}", "gpu: " + device("vendor"),
		"cpu: {flag: " + several(t, 1, 2, func() string { return pick(t, "a", "b", "'!= a'") }) + "}",
		"boot: {method: " + pick(t, "bios", "uefi", "'!= bios'") + "}",
		"disk: " + several(t, 1, 3, func() string { return pick(t, device("size"), device("size"), "{}") }),
	}
	return "{" + strings.Join(rapid.Permutation(parts).Draw(t, "keys")[:rapid.IntRange(1, 2).Draw(t, "size")], ", ") + "}"
}

func drawFacts(t *rapid.T) string {
	number := func() string { return pick(t, "1", "2", "3", "null") }
	text := func() string { return pick(t, "a", "b", "ab", "null") }
	devices := func(count string) string {
		return several(t, 0, 4, func() string { return "{" + count + ": " + number() + ", driver: " + text() + "}" })
	}
	return fmt.Sprintf("{memory: %s, hostname: %s, tpm: {version: %s}, cpu: {flag: %s}, boot: {method: %s}, gpu: %s, disk: %s}",
		number(), text(), number(), pick(t, "[]", "a", "[a, b]", "null"), pick(t, "bios", "[bios, uefi]", "null"), devices("vendor"), devices("size"))
}

// checkLaws holds for any requirement and any machine.
func checkLaws(t require.TestingT, r hardware.Requirement, f *hardware.Facts) {
	result := r.Match(f)
	require.Equal(t, r.Matches(f), result.OK, r)
	require.Equal(t, result.OK, len(result.Failed) == 0, r)
	if result.OK {
		require.Empty(t, r.Contradictions(), r)
	}
	relaxed := r.Without(result.Failed)
	require.True(t, relaxed.Matches(f), "%v, relaxed to %v", r, relaxed)

	for _, r := range []hardware.Requirement{r, relaxed} {
		canonical, err := r.MarshalJSON()
		require.NoError(t, err)
		back := parse(t, string(canonical))
		require.Equal(t, r.Matches(f), back.Matches(f), "%v, read back as %v", r, back)
		again, err := back.MarshalJSON()
		require.NoError(t, err)
		require.Equal(t, string(canonical), string(again))
	}
}

func TestLawsHoldForAnyRequirement(t *testing.T) {
	t.Parallel()
	seeded(500, func(rt *rapid.T) {
		r := parse(t, drawRequirement(rt, 2))
		for range 2 {
			checkLaws(t, r, facts(t, drawFacts(rt)))
		}
	})
}

func TestEntriesMatchExactlyWhenSomeAssignmentDoes(t *testing.T) {
	t.Parallel()
	var assignable func(least, most []int, sizes []int) bool
	assignable = func(least, most []int, sizes []int) bool {
		for i, size := range sizes {
			if len(least) > 0 && least[0] <= size && size <= most[0] && assignable(least[1:], most[1:], slices.Concat(sizes[:i], sizes[i+1:])) {
				return true
			}
		}
		return len(least) == 0
	}
	seeded(500, func(rt *rapid.T) {
		least := rapid.SliceOfN(rapid.IntRange(0, 4), 1, 4).Draw(rt, "least")
		sizes := rapid.SliceOfN(rapid.IntRange(0, 5), len(least), 5).Draw(rt, "sizes")
		var most []int
		var lower, upper string
		for i, n := range least {
			most = append(most, n+rapid.IntRange(0, 4).Draw(rt, "width"))
			lower += fmt.Sprintf("{size: '>= %d'},", n)
			upper += fmt.Sprintf("{size: '<= %d'},", most[i])
		}
		f := &hardware.Facts{}
		for _, size := range sizes {
			f.Disks = append(f.Disks, hardware.Disk{Size: new(int64(size))})
		}
		r := parse(t, "and: [{disk: ["+lower+"]}, {disk: ["+upper+"]}]")
		require.Equal(t, assignable(least, most, sizes), r.Matches(f), "%v on %v", r, sizes)
	})
}
