package schedctl

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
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
