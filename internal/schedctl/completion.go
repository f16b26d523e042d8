package schedctl

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

func withPrefix(words []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, prefix) })
}

// completeArgs completes each argument in turn, and any further ones as the last if the command takes more.
func completeArgs(cmd *cobra.Command, positions ...cobra.CompletionFunc) *cobra.Command {
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(positions) && !strings.Contains(cmd.Use, "...") {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return positions[min(len(args), len(positions)-1)](cmd, args, prefix)
	}
	return cmd
}

// takesFile lets the shell complete a command's argument as a file.
func takesFile(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = nil
	return cmd
}
