package schedctl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/clusterorder"
)

func (a *app) hostClasses() resource[client.HostClass, client.HostClassSettings] {
	return resource[client.HostClass, client.HostClassSettings]{
		app: a, noun: "host class", plural: "host classes",
		all:    lister(a, (*client.Client).AllHostClasses, &client.ListHostClassesParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetHostClass),
		create: creator(a, (*client.Client).CreateHostClass),
		remove: remover(a, (*client.Client).DeleteHostClass),
		update: func(ctx context.Context, name string, s client.HostClassSettings, mask, etag string) (*client.HostClass, error) {
			return a.api.UpdateHostClass(ctx, name, s, &client.UpdateHostClassParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(c client.HostClass) string { return c.Name },
		columns: "NAME,DESCRIPTION",
		row:     func(c client.HostClass) []any { return []any{c.Name, brief(c.Description)} },
		describe: func(v *view, c client.HostClass) {
			v.field("Name", c.Name)
			v.field("Description", c.Description)
			v.record(c.ID, c.CreatedAt, c.UpdatedAt)
		},
	}
}

func (a *app) hostClassCommand() *cobra.Command {
	r := a.hostClasses()
	return r.parentCommand("Name the kinds of sled that clusters hold whole", r.listCommand(), r.showCommand(), r.deleteCommand(), r.setCommand(""),
		r.createCommand("  schedctl host-class create h100_x8 description='Eight H100s and 2 TiB'"))
}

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
	return cmp.Or(when(set.HostClass != "", "host class "+set.HostClass), "instance type "+set.InstanceType)
}

func (a *app) clusters() resource[client.Cluster, client.ClusterSettings] {
	return resource[client.Cluster, client.ClusterSettings]{
		app: a, noun: "cluster", plural: "clusters",
		all:    lister(a, (*client.Client).AllClusters, &client.ListClustersParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetCluster),
		remove: remover(a, (*client.Client).DeleteCluster),
		update: func(ctx context.Context, name string, s client.ClusterSettings, mask, etag string) (*client.Cluster, error) {
			return a.api.UpdateCluster(ctx, name, s, &client.UpdateClusterParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(c client.Cluster) string { return c.Name },
		columns: "NAME,TEMPLATE,STATE,NODE SETS",
		row: func(c client.Cluster) []any {
			return []any{c.Name, c.Spec.Template, clusterState(c), each(setNames(c.Spec.NodeSets), func(name string) string { return name + " " + setProgress(c, name) })}
		},
		describe: describeCluster,
	}
}

func clusterState(c client.Cluster) string {
	degraded := slices.ContainsFunc(c.Status.Conditions, func(condition client.Condition) bool {
		return condition.Type == client.ConditionTypeDegraded && condition.Status
	})
	return string(c.Status.State) + when(degraded, ",degraded")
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
	return r.parentCommand("Keep sets of like nodes at their sizes", r.listCommand(), r.showCommand(), create, r.deleteCommand(),
		r.setCommand("  schedctl cluster set train node-set.gpu.size=6"), a.importClusterCommand(), a.exportClusterCommand())
}

// createCluster counts a wait that ran out as a refusal. Without one, a pending cluster is what was asked for.
func (a *app) createCluster(ctx context.Context, settings client.ClusterSettings) error {
	cluster, err := a.api.CreateCluster(ctx, settings, &client.CreateClusterParams{Wait: a.wait})
	if err := a.clusters().printDetails(cluster, err); err != nil || cluster.Status.State != client.ClusterStatePending {
		return err
	}
	a.notef("Cluster %s exists, and stays pending until all its nodes fit.", cluster.Name)
	if a.wait > 0 {
		return errAnswerIsNo
	}
	return nil
}

func (a *app) importClusterCommand() *cobra.Command {
	var name string
	r := a.clusters()
	cmd := a.command("import FILE", "Create or resize a cluster from a ClusterOrder", func(ctx context.Context, args []string) error {
		data, err := a.readFile(args[0])
		if err != nil {
			return err
		}
		order, notes, err := clusterorder.Read(data)
		if err != nil {
			return inFile(args[0], err)
		}
		if name = cmp.Or(name, order.Metadata.Name); name == "" {
			return usagef("%s has no metadata.name; name the cluster with --name", fileName(args[0]))
		}
		for _, note := range notes {
			a.notef("Not carried over: %s", note)
		}
		var etag string
		existing, err := r.get(ctx, name, client.ReadETag(&etag))
		var sets client.NodeSets
		if err == nil {
			sets = existing.Spec.NodeSets
		} else if client.CodeOf(err) != client.ErrorCodeNotFound {
			return err
		} else if template, err := a.api.GetClusterTemplate(ctx, order.Spec.TemplateID, nil); err != nil {
			return err
		} else {
			sets = template.NodeSets
		}
		settings := client.ClusterSettings{Name: name, Spec: client.ClusterSpec{Template: order.Spec.TemplateID}}
		if settings.Spec.NodeSets, err = order.Spec.Sizes(sets); err != nil {
			return inFile(args[0], err)
		}
		if existing != nil {
			return r.printDetails(r.update(ctx, name, settings, "", etag))
		}
		return a.createCluster(ctx, settings)
	})
	cmd.Long = cmd.Short + ".\n\nEach of its nodeRequests sizes the one node set of that host class."
	cmd.Flags().StringVar(&name, "name", "", "the cluster's name, in place of metadata.name")
	a.waitFlag(cmd)
	return takesFile(cmd)
}

func (a *app) exportClusterCommand() *cobra.Command {
	var apiVersion string
	cmd := a.clusters().action("export NAME", "Print a cluster as a ClusterOrder", func(ctx context.Context, args []string) error {
		cluster, err := a.api.GetCluster(ctx, args[0], nil)
		if err != nil {
			return err
		}
		order, notes, err := clusterorder.Export(*cluster)
		if err != nil {
			return err
		}
		for _, note := range notes {
			a.notef("Note: %s", note)
		}
		if order.APIVersion = apiVersion; a.format == "table" {
			a.format = "yaml"
		}
		return a.print(order, nil)
	})
	cmd.Flags().StringVar(&apiVersion, "api-version", clusterorder.APIVersion, "the group and version that your operator serves")
	return cmd
}
