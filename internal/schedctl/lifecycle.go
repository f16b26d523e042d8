package schedctl

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

// work holds the options of a command that begins a saga.
type work struct {
	*app
	async bool
	key   string
}

func (a *app) newWork() *work { return &work{app: a} }

func (w *work) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&w.async, "async", false, "print the saga once it has begun, and do not wait for it")
	cmd.Flags().StringVar(&w.key, "idempotency-key", "", "makes it safe to run the same command again for 24 hours")
	return cmd
}

func (w *work) prefer() string { return when(w.async, client.RespondAsync) }

// conclude prints the instance, or the saga if the work goes on.
func (w *work) conclude(instance *client.Instance, err error) error {
	if accepted, ok := errors.AsType[*client.AcceptedError](err); ok {
		return w.sagas().printRow(accepted.Saga, nil)
	}
	if err == nil && len(instance.UnmetPreferences) > 0 {
		w.notef("Unmet preferences: %s", strings.Join(instance.UnmetPreferences, "; "))
	}
	return w.instances().printRow(instance, err)
}

func (a *app) createInstanceCommand() *cobra.Command {
	var file string
	var start bool
	w := a.newWork()
	cmd := a.command("create [NAME] [KEY=VALUE...]", "Create an instance, and with --start run it", func(ctx context.Context, args []string) error {
		var instance client.InstanceCreate
		if _, err := a.readSettings(&instance, file, args); err != nil {
			return err
		}
		instance.Start = instance.Start || start
		params := &client.CreateInstanceParams{Wait: a.wait, Prefer: w.prefer(), IdempotencyKey: w.key}
		return w.conclude(a.api.CreateInstance(ctx, instance, params, a.sagaProgress()))
	})
	cmd.Example = "  schedctl instance create web-1 ncpus=4 memory=16GiB --start\n" +
		"  schedctl instance create db-1 type=m1.large anti-affinity-group=replicas --start --wait 5m"
	cmd.Flags().BoolVar(&start, "start", false, "start it too; if that is refused, nothing is created")
	a.waitFlag(cmd)
	return w.flags(takesSettings[client.InstanceCreate](cmd, &file, cobra.NoFileCompletions))
}

func (a *app) startCommand() *cobra.Command {
	w := a.newWork()
	cmd := a.instances().action("start NAME", "Choose a sled for an instance, and run it there", func(ctx context.Context, args []string) error {
		params := &client.StartInstanceParams{Wait: a.wait, Prefer: w.prefer(), IdempotencyKey: w.key}
		return w.conclude(a.api.StartInstance(ctx, args[0], params, a.sagaProgress()))
	})
	a.waitFlag(cmd)
	return w.flags(cmd)
}

func (a *app) stopCommand() *cobra.Command {
	w := a.newWork()
	return w.flags(a.instances().action("stop NAME", "Stop an instance, and release what it holds", func(ctx context.Context, args []string) error {
		return w.conclude(a.api.StopInstance(ctx, args[0], &client.StopInstanceParams{Prefer: w.prefer(), IdempotencyKey: w.key}, a.sagaProgress()))
	}))
}

func (a *app) migrateCommand() *cobra.Command {
	var migration client.Migration
	var complete, abort bool
	w := a.newWork()
	cmd := a.instances().action("migrate NAME", "Move a running instance to another sled", func(ctx context.Context, args []string) error {
		switch {
		case complete:
			return w.conclude(a.api.CompleteMigration(ctx, args[0], &client.CompleteMigrationParams{IdempotencyKey: w.key}))
		case abort:
			return w.conclude(a.api.AbortMigration(ctx, args[0], &client.AbortMigrationParams{IdempotencyKey: w.key}))
		}
		params := &client.MigrateInstanceParams{Wait: a.wait, Prefer: w.prefer(), IdempotencyKey: w.key}
		instance, err := a.api.MigrateInstance(ctx, args[0], migration, params, a.sagaProgress())
		if err == nil && instance.Target != nil {
			a.notef("These sleds have no agent. Move the virtual machine, then run: %s", a.completeHint(instance.Project, instance.Name))
		}
		return w.conclude(instance, err)
	})
	cmd.Flags().StringVar(&migration.Sled, "to", "", "the `sled` to move to; by default the best one")
	cmd.Flags().BoolVar(&complete, "complete", false, "between sleds with no agent, report that you have moved it")
	cmd.Flags().BoolVar(&abort, "abort", false, "between sleds with no agent, report that it stays where it was")
	cmd.MarkFlagsMutuallyExclusive("to", "complete", "abort")
	completeFlag(cmd, "to", a.sleds().names)
	a.waitFlag(cmd)
	return w.flags(cmd)
}

func (a *app) completeHint(project, instance string) string {
	return phrase("schedctl instance migrate --complete", when(project != "default" || a.project != "", "-p "+project), instance)
}
