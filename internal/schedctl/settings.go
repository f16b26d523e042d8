package schedctl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// readSettings applies a file, if one is named, and then the arguments: a name, if the first is one, and attributes.
// It returns the fields that they give.
func (a *app) readSettings(into any, file string, args []string) (fields []string, err error) {
	if file != "" {
		if fields, err = a.decodeFile(file, into); err != nil {
			return nil, err
		}
	}
	if len(args) > 0 && !document.IsAttribute(args[0]) {
		args = append([]string{"name=" + args[0]}, args[1:]...)
	}
	more, err := document.SetAll(into, args)
	if err != nil {
		return nil, usageError{err}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(fields, more...)))), nil
}

// takesSettings gives a command --file, and describes and completes the attributes of an S.
func takesSettings[S any](cmd *cobra.Command, file *string, names cobra.CompletionFunc) *cobra.Command {
	cmd.Flags().StringVarP(file, "file", "f", "", "read settings from a YAML or JSON `file`, or - for standard input")
	keys := document.Keys[S]()
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+when(!strings.HasSuffix(cmd.Short, "?"), ".")) + "\n\n" + keysHelp(keys)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 && names != nil {
			return names(cmd, args, prefix)
		}
		return withPrefix(keys, prefix), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return cmd
}

// keysHelp lists attribute keys in wrapped lines.
func keysHelp(keys []string) string {
	const width = 100
	lines := []string{"Keys:"}
	for _, key := range keys {
		key = strings.TrimSuffix(key, "=") + when(strings.HasSuffix(key, "."), "KEY")
		if len(lines[len(lines)-1])+1+len(key) > width {
			lines = append(lines, "     ")
		}
		lines[len(lines)-1] += " " + key
	}
	return strings.Join(lines, "\n")
}
