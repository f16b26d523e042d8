package schedctl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	valid []string
}

func (c *choice[T]) String() string { return string(*c.value) }
func (c *choice[T]) Type() string   { return "string" }

func (c *choice[T]) Set(text string) error {
	if !slices.Contains(c.valid, text) {
		return fmt.Errorf("must be one of %s", strings.Join(c.valid, ", "))
	}
	*c.value = T(text)
	return nil
}

func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, valid ...string) {
	cmd.Flags().Var(&choice[T]{value, valid}, name, usage+": "+strings.Join(valid, ", "))
	completeFlag(cmd, name, cobra.FixedCompletions(valid, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) waitFlag(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&a.wait, "wait", 0, "wait this long for room, such as 30s, up to 10m")
}

func dryRunFlag(cmd *cobra.Command, dryRun *bool) {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, "check everything and show what would change, but change nothing")
}
