package schedctl

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

func (a *app) templateCommand() *cobra.Command {
	r := resource[client.ClusterTemplate, client.ClusterTemplateSettings]{
		app: a, noun: "cluster template", plural: "cluster templates",
		all:    lister(a, (*client.Client).AllClusterTemplates, &client.ListClusterTemplatesParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetClusterTemplate),
		create: creator(a, (*client.Client).CreateClusterTemplate),
		remove: remover(a, (*client.Client).DeleteClusterTemplate),
		update: func(ctx context.Context, name string, s client.ClusterTemplateSettings, mask, etag string) (*client.ClusterTemplate, error) {
			return a.api.UpdateClusterTemplate(ctx, name, s, &client.UpdateClusterTemplateParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(t client.ClusterTemplate) string { return t.Name },
		columns: "NAME,NODE SETS,DESCRIPTION",
		row: func(t client.ClusterTemplate) []any {
			sizes := each(setNames(t.NodeSets), func(name string) string { return fmt.Sprint(name, " ", orZero(t.NodeSets[name].Size)) })
			return []any{t.Name, sizes, brief(t.Description)}
		},
		describe: func(v *view, t client.ClusterTemplate) {
			v.field("Name", t.Name)
			v.field("Description", t.Description)
			v.record(t.ID, t.CreatedAt, t.UpdatedAt)
			v.gap()
			v.header("NODE SET,OF,SIZE,SPREAD")
			for _, name := range setNames(t.NodeSets) {
				set := t.NodeSets[name]
				v.row(name, madeOf(set), orZero(set.Size), set.Spread)
			}
		},
	}
	return r.parentCommand("Define the node sets of clusters", r.listCommand(), r.showCommand(), r.deleteCommand(),
		r.createCommand("  schedctl cluster-template create ml node-set.gpu.host-class=h100_x8 node-set.gpu.size=2"),
		r.setCommand("  schedctl cluster-template set ml node-set.gpu.spread=rack"))
}

func setNames(sets client.NodeSets) []string { return slices.Sorted(maps.Keys(sets)) }

func madeOf(set client.NodeSet) string {
	if set.HostClass != "" {
		return "host class " + set.HostClass
	}
	return "instance type " + set.InstanceType
}
