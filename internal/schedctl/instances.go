package schedctl

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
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
