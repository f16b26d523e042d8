package schedctl

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/document"
)

func (a *app) instances() resource[client.Instance, client.InstanceSettings] {
	return resource[client.Instance, client.InstanceSettings]{
		app: a, noun: "instance", plural: "instances",
		all:    lister(a, (*client.Client).AllInstances, &client.ListInstancesParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetInstance),
		remove: remover(a, (*client.Client).DeleteInstance),
		update: func(ctx context.Context, name string, s client.InstanceSettings, mask, etag string) (*client.Instance, error) {
			return a.api.UpdateInstance(ctx, name, s, &client.UpdateInstanceParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(i client.Instance) string { return i.Name },
		columns: "NAME,STATE,SLED,TYPE,VCPUS,MEMORY,ACCELERATORS",
		row: func(i client.Instance) []any {
			return []any{i.Name, i.RunState, whereabouts(i), i.InstanceType, i.NCPUs, i.Memory, each(i.Accelerators, acceleratorRequest)}
		},
		describe: describeInstance,
	}
}

func whereabouts(i client.Instance) string {
	return orZero(i.Sled) + when(i.Target != nil, " -> "+orZero(i.Target).Sled)
}

func describeInstance(v *view, i client.Instance) {
	v.field("Name", i.Name)
	v.field("Project", i.Project)
	v.field("Description", i.Description)
	v.field("State", i.RunState)
	v.field("Sled", whereabouts(i))
	if i.Node != nil {
		v.field("Node of", "cluster "+i.Node.Cluster+", node set "+i.Node.NodeSet)
	}
	v.field("Type", i.InstanceType)
	v.shape(client.InstanceType{NCPUs: i.NCPUs, Memory: i.Memory, CPUArch: i.CPUArch, Accelerators: i.Accelerators, NICs: i.NICs, Hardware: i.Hardware, Prefer: i.Prefer})
	v.field("Holds accelerators", each(orZero(i.Reservation).Accelerators, acceleratorShare))
	v.field("Holds bandwidth", each(orZero(i.Reservation).NICs, nicShare))
	v.field("Unmet preferences", strings.Join(i.UnmetPreferences, "; "))
	v.field("Sled labels", pairs(i.SledLabels))
	v.field("Only sleds", strings.Join(i.OnlySleds, ", "))
	v.field("Affinity groups", strings.Join(i.AffinityGroups, ", "))
	v.field("Anti-affinity groups", strings.Join(i.AntiAffinityGroups, ", "))
	v.field("Strategy", i.Strategy)
	v.field("Auto restart", yesNo(orZero(i.AutoRestart)))
	v.field("Image", i.Image)
	v.record(i.ID, i.CreatedAt, i.UpdatedAt)
	if last := i.LastRefusal; last != nil {
		v.section("Its last start, at " + timestamp(last.RefusedAt) + ":")
		v.refusal(&client.Cause{Code: last.Code, Detail: last.Detail, Explanation: last.Explanation})
	}
}

func (a *app) instanceCommand() *cobra.Command {
	r := a.instances()
	filtered, filter := r, &client.ListInstancesParams{Limit: pageSize}
	filtered.all = lister(a, (*client.Client).AllInstances, filter)
	list := filtered.listCommand()
	list.Flags().StringVar(&filter.Sled, "sled", "", "only those on this sled")
	completeFlag(list, "sled", a.sleds().names)
	choiceFlag(list, &filter.RunState, "state", "only those in this state", "stopped", "starting", "running", "migrating", "stopping", "failed")

	return r.parentCommand("Create, start, stop and move virtual machines",
		list, r.showCommand(), a.createInstanceCommand(), a.batchCommand(), r.deleteCommand(),
		r.setCommand("  schedctl instance set web-1 ncpus=8 memory=32GiB"), a.startCommand(), a.stopCommand(), a.migrateCommand())
}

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

func (a *app) batchCommand() *cobra.Command {
	var file string
	w := a.newWork()
	r := a.instances()
	cmd := a.command("batch", "Create and start up to 1,000 instances, all or none", func(ctx context.Context, _ []string) error {
		batch, err := a.readBatch(file)
		if err != nil {
			return err
		}
		a.notef("Placing %s%s...", count(len(batch.Instances), "instance"), when(a.wait > 0, ", waiting up to "+a.wait.String()+" for room"))
		// Asking for the saga at once is what lets its steps be shown.
		params := &client.CreateInstanceBatchParams{Wait: a.wait, Prefer: client.RespondAsync, IdempotencyKey: cmp.Or(w.key, rand.Text())}
		started, err := a.api.CreateInstanceBatch(ctx, batch, params)
		if accepted, ok := errors.AsType[*client.AcceptedError](err); ok {
			if w.async {
				return w.conclude(nil, err)
			}
			a.notef("Reserved room for all of them.")
			if _, err := a.api.WaitSaga(ctx, accepted.Saga.ID.String(), a.sagaProgress()); err != nil {
				return err
			}
			params.Prefer = ""
			started, err = a.api.CreateInstanceBatch(ctx, batch, params)
		}
		if err != nil {
			return err
		}
		a.notef("Started %s.", count(len(started.Items), "instance"))
		return a.print(started, func(v *view) { r.table(v, started.Items...) })
	})
	cmd.Flags().StringVarP(&file, "file", "f", "", "YAML or JSON with a list of instances, bare or under \"instances\"")
	cobra.CheckErr(cmd.MarkFlagRequired("file"))
	a.waitFlag(cmd)
	return w.flags(cmd)
}

func (a *app) readBatch(file string) (batch client.InstanceBatch, err error) {
	data, err := a.readFile(file)
	if err != nil {
		return batch, err
	}
	root, err := document.ParseOne(data)
	if err == nil {
		if root.Kind == yaml.SequenceNode {
			root = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "instances", Line: root.Line}, root}}
		}
		_, err = document.Decode(root, &batch)
	}
	return batch, inFile(file, err)
}
