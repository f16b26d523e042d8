package schedctl

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/clusterorder"
)

func (a *app) importClusterCommand() *cobra.Command {
	var name string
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
		return a.importCluster(ctx, args[0], name, order.Spec)
	})
	cmd.Long = cmd.Short + ".\n\nEach of its nodeRequests sizes the one node set of that host class."
	cmd.Flags().StringVar(&name, "name", "", "the cluster's name, in place of metadata.name")
	a.waitFlag(cmd)
	return takesFile(cmd)
}

// importCluster resizes the cluster if it exists, and otherwise creates it.
func (a *app) importCluster(ctx context.Context, file, name string, spec clusterorder.Spec) error {
	r := a.clusters()
	settings := client.ClusterSettings{Name: name, Spec: client.ClusterSpec{Template: spec.TemplateID}}
	var etag string
	existing, err := r.get(ctx, name, client.ReadETag(&etag))
	if err == nil {
		if settings.Spec.NodeSets, err = spec.Sizes(existing.Spec.NodeSets); err != nil {
			return inFile(file, err)
		}
		return r.printChange(r.update(ctx, name, settings, "", etag))
	}
	if client.CodeOf(err) != client.ErrorCodeNotFound {
		return err
	}
	template, err := a.api.GetClusterTemplate(ctx, spec.TemplateID, nil)
	if err != nil {
		return err
	}
	if settings.Spec.NodeSets, err = spec.Sizes(template.NodeSets); err != nil {
		return inFile(file, err)
	}
	return a.createCluster(ctx, settings)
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
		order.APIVersion = apiVersion
		if a.format == "table" {
			a.format = "yaml"
		}
		return a.print(order, nil)
	})
	cmd.Flags().StringVar(&apiVersion, "api-version", clusterorder.APIVersion, "the group and version that your operator serves")
	return cmd
}
