// Schedctl is the command-line client of sledsched.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/sledsched/sledsched/internal/schedctl"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(schedctl.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
