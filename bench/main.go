// Bench measures the real schedulerd over HTTP, on a PostgreSQL of its own, and prints a Markdown table.
//
// Machines differ and are noisy, so speeds are ratios: the two sides are measured in turn for a few rounds, and the
// figure is the median of the rounds' ratios. The floor is what pgbench gets from the same PostgreSQL with one UPDATE
// and one INSERT for each commit. Every database is audited after its load. A missed target is a result, not an error.
//
//	make bench
//	make bench ARGS='scale refusal'
//	make bench ARGS='all --traces ~/traces --svg docs/images'
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
)

func main() {
	// Each of these would otherwise end the program with its children still running.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	opts, chosen, err := parseArgs(args, stderr)
	if err != nil {
		return err
	}
	l, err := openLab(ctx, opts, stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	conditions, err := l.describe(ctx)
	if err != nil {
		return err
	}

	// What has been measured is printed even if a later scenario fails.
	rows, err := l.runScenarios(ctx, chosen)
	if len(rows) > 0 {
		fmt.Fprintf(stdout, "\n%s\n%s\n", table(rows), conditions)
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}
