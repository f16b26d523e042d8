package schedctl

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

func (a *app) clusters() resource[client.Cluster, client.ClusterSettings] {
	return resource[client.Cluster, client.ClusterSettings]{
		app: a, noun: "cluster", plural: "clusters",
		all:    lister(a, (*client.Client).AllClusters, &client.ListClustersParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetCluster),
		remove: remover(a, (*client.Client).DeleteCluster),
		update: func(ctx context.Context, name string, s client.ClusterSettings, mask, etag string) (*client.Cluster, error) {
			return a.api.UpdateCluster(ctx, name, s, &client.UpdateClusterParams{Wait: a.wait, UpdateMask: mask, IfMatch: etag})
		},
		name:    func(c client.Cluster) string { return c.Name },
		columns: "NAME,TEMPLATE,STATE,NODE SETS",
		row: func(c client.Cluster) []any {
			return []any{c.Name, c.Spec.Template, clusterState(c), each(setNames(c.Spec.NodeSets), func(name string) string { return name + " " + setProgress(c, name) })}
		},
		describe: describeCluster,
		judge:    a.judgeCluster,
	}
}

func isDegraded(c client.Cluster) bool {
	return slices.ContainsFunc(c.Status.Conditions, func(condition client.Condition) bool {
		return condition.Type == client.ConditionTypeDegraded && condition.Status
	})
}

func clusterState(c client.Cluster) string {
	return string(c.Status.State) + when(isDegraded(c), ",degraded")
}

func setProgress(c client.Cluster, name string) string {
	return fmt.Sprintf("%d of %d", orZero(c.Status.NodeSets[name].Size), orZero(c.Spec.NodeSets[name].Size))
}

func describeCluster(v *view, c client.Cluster) {
	v.field("Name", c.Name)
	v.field("Project", c.Project)
	v.field("Description", c.Description)
	v.field("Template", c.Spec.Template)
	v.field("State", clusterState(c))
	v.record(c.ID, c.CreatedAt, c.UpdatedAt)
	v.gap()
	v.header("NODE SET,OF,RUNNING,SPREAD")
	var nodes []client.Node
	for _, name := range setNames(c.Spec.NodeSets) {
		set := c.Spec.NodeSets[name]
		v.row(name, madeOf(set), setProgress(c, name), set.Spread)
		nodes = append(nodes, c.Status.NodeSets[name].Nodes...)
	}
	list(v, "Nodes:", nodes, func(node client.Node) { v.row("  "+node.Name, node.Sled, node.RunState) })
	holding := slices.DeleteFunc(slices.Clone(c.Status.Conditions), func(condition client.Condition) bool { return !condition.Status })
	list(v, "Conditions:", holding, func(condition client.Condition) { v.row("  "+condition.Type, condition.Message) })
	if c.Status.Refusal != nil {
		v.gap()
		v.refusal(c.Status.Refusal)
	}
}

func (a *app) clusterCommand() *cobra.Command {
	r := a.clusters()
	var file string
	create := a.command("create [NAME] [KEY=VALUE...]", "Create a cluster", func(ctx context.Context, args []string) error {
		var settings client.ClusterSettings
		if _, err := a.readSettings(&settings, file, args); err != nil {
			return err
		}
		return a.createCluster(ctx, settings)
	})
	create.Example = "  schedctl cluster create train template=ml node-set.gpu.size=4 --wait 1m"
	a.waitFlag(takesSettings[client.ClusterSettings](create, &file, cobra.NoFileCompletions))
	set := r.setCommand("  schedctl cluster set train node-set.gpu.size=6 --wait 1m")
	a.waitFlag(set)
	return r.parentCommand("Keep sets of like nodes at their sizes", r.listCommand(), r.showCommand(), create, r.deleteCommand(),
		set, a.importClusterCommand(), a.exportClusterCommand())
}

func (a *app) createCluster(ctx context.Context, settings client.ClusterSettings) error {
	return a.clusters().printChange(a.api.CreateCluster(ctx, settings, &client.CreateClusterParams{Wait: a.wait}))
}

// judgeCluster counts a wait that ran out as a refusal. Without one, a cluster that lacks nodes is what was asked for.
func (a *app) judgeCluster(cluster client.Cluster) error {
	pending := cluster.Status.State == client.ClusterStatePending
	if pending {
		a.notef("Cluster %s exists, and stays pending until all its nodes fit.", cluster.Name)
	}
	if a.wait > 0 && (pending || isDegraded(cluster)) {
		return errAnswerIsNo
	}
	return nil
}
