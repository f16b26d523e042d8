package schedctl

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// fileName is what messages call a file.
func fileName(path string) string { return cmp.Or(when(path == "-", "standard input"), path) }

// readFile reads a file or, for "-", standard input.
func (a *app) readFile(path string) ([]byte, error) {
	source := a.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, usageError{err}
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, document.MaxBytes+1))
	if err != nil {
		return nil, usageError{err}
	}
	if len(data) > document.MaxBytes {
		return nil, usagef("%s is larger than the limit of %d MiB", fileName(path), document.MaxBytes>>20)
	}
	return data, nil
}

// inFile blames a file for each line of an error.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok && len(several.Unwrap()) > 1 {
		return usagef("%s:\n  %s", fileName(path), strings.ReplaceAll(err.Error(), "\n", "\n  "))
	}
	return usagef("%s: %w", fileName(path), err)
}

// decodeFile stores a file's one document in a struct, and returns the fields that it gives.
func (a *app) decodeFile(path string, into any) ([]string, error) {
	data, err := a.readFile(path)
	if err != nil {
		return nil, err
	}
	root, err := document.ParseOne(data)
	if err != nil {
		return nil, inFile(path, err)
	}
	fields, err := document.Decode(root, into)
	return fields, inFile(path, err)
}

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
	help, width := "Keys:", len("Keys:")
	for _, key := range keys {
		key = strings.TrimSuffix(key, "=") + when(strings.HasSuffix(key, "."), "KEY")
		if width += len(key) + 1; width > 100 {
			help, width = help+"\n     ", len(key)+6
		}
		help += " " + key
	}
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+when(!strings.HasSuffix(cmd.Short, "?"), ".")) + "\n\n" + help
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 && names != nil {
			return names(cmd, args, prefix)
		}
		return withPrefix(keys, prefix), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return cmd
}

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

// pause waits between two readings of something in progress.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(250 * time.Millisecond):
		return nil
	}
}
