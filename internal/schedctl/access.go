package schedctl

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

func (a *app) projects() resource[client.Project, client.ProjectSettings] {
	return resource[client.Project, client.ProjectSettings]{
		app: a, noun: "project", plural: "projects",
		all:    lister(a, (*client.Client).AllProjects, &client.ListProjectsParams{Limit: pageSize}),
		get:    getter(a, (*client.Client).GetProject),
		create: creator(a, (*client.Client).CreateProject),
		remove: remover(a, (*client.Client).DeleteProject),
		update: func(ctx context.Context, name string, s client.ProjectSettings, mask, etag string) (*client.Project, error) {
			return a.api.UpdateProject(ctx, name, s, &client.UpdateProjectParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(p client.Project) string { return p.Name },
		columns: "NAME,THREADS,MEMORY,ACCELERATORS,INSTANCES,DESCRIPTION",
		row:     func(p client.Project) []any { return append(append([]any{p.Name}, quotas(p)...), brief(p.Description)) },
		describe: func(v *view, p client.Project) {
			v.field("Name", p.Name)
			v.field("Description", p.Description)
			for i, used := range quotas(p) {
				v.field([]string{"Threads", "Memory", "Accelerators", "Instances"}[i], used)
			}
			v.record(p.ID, p.CreatedAt, p.UpdatedAt)
		},
	}
}

func quotas(p client.Project) []any {
	return []any{
		quota(p.Usage.Threads, p.Quota.Threads), quota(p.Usage.Memory, p.Quota.Memory),
		quota(p.Usage.Accelerators, p.Quota.Accelerators), quota(p.Usage.Instances, p.Quota.Instances),
	}
}

func quota[T any](used, limit *T) string {
	if limit == nil {
		return "no limit"
	}
	return fmt.Sprintf("%v of %v", orZero(used), *limit)
}

func (a *app) projectCommand() *cobra.Command {
	r := a.projects()
	return r.parentCommand("Separate tenants, and set their quotas", r.listCommand(), r.showCommand(), r.deleteCommand(),
		r.createCommand("  schedctl project create ml quota.threads=512 quota.memory=4TiB"),
		r.setCommand("  schedctl project set ml quota.accelerators=16 quota.threads="))
}

func (a *app) tokenCommand() *cobra.Command {
	filter := &client.ListTokensParams{Limit: pageSize}
	expiry := func(t client.Token) string { return cmp.Or(timestamp(t.ExpiresAt), "never") }
	r := resource[client.Token, client.TokenSettings]{
		app: a, noun: "token", plural: "tokens",
		all:    lister(a, (*client.Client).AllTokens, filter),
		get:    getter(a, (*client.Client).GetToken),
		remove: remover(a, (*client.Client).RevokeToken),
		create: func(ctx context.Context, s client.TokenSettings) (*client.Token, error) {
			if s.Role == client.RoleProject {
				s.Project = cmp.Or(s.Project, a.project)
			}
			return a.api.CreateToken(ctx, s, nil)
		},
		update: func(ctx context.Context, name string, s client.TokenSettings, mask, etag string) (*client.Token, error) {
			return a.api.UpdateToken(ctx, name, s, &client.UpdateTokenParams{UpdateMask: mask, IfMatch: etag})
		},
		name:    func(t client.Token) string { return t.Name },
		columns: "NAME,ROLE,FOR,EXPIRES,DESCRIPTION",
		row: func(t client.Token) []any {
			return []any{t.Name, t.Role, cmp.Or(t.Project, t.Sled), expiry(t), brief(t.Description)}
		},
		describe: func(v *view, t client.Token) {
			v.field("Name", t.Name)
			v.field("Description", t.Description)
			v.field("Role", t.Role)
			v.field("Project", t.Project)
			v.field("Sled", t.Sled)
			v.field("Expires", expiry(t))
			v.record(t.ID, t.CreatedAt, t.UpdatedAt)
			if t.Token != "" {
				v.section("Its secret, which cannot be read again:")
				v.linef("%s", t.Token)
			}
		},
	}
	list := r.listCommand()
	choiceFlag(list, &filter.Role, "role", "only those with this role", "admin", "viewer", "project", "sled")
	revoke := r.deleteCommand()
	revoke.Use, revoke.Short, revoke.Aliases = "revoke NAME...", "Revoke tokens, at once", []string{"delete"}
	return r.parentCommand("Grant and revoke access", list, r.showCommand(), revoke, r.setCommand("  schedctl token set ci expires-at=2030-01-31"),
		r.createCommand("  schedctl token create ci role=project project=ml -o json | jq -r .token"))
}

func (a *app) serverCommand() *cobra.Command {
	read := func(use, short string, get func(context.Context) (string, error)) *cobra.Command {
		return a.command(use, short, func(ctx context.Context, _ []string) error {
			text, err := get(ctx)
			if err == nil {
				_, err = fmt.Fprint(a.out, text)
			}
			return err
		})
	}
	return parent("server", "Probe the scheduler",
		read("health", "Check that the process is alive", func(ctx context.Context) (string, error) { return a.api.GetHealth(ctx, nil) }),
		read("ready", "Check that it can serve", func(ctx context.Context) (string, error) { return a.api.GetReadiness(ctx, nil) }),
		read("metrics", "Print its Prometheus metrics", func(ctx context.Context) (string, error) { return a.api.GetMetrics(ctx, nil) }),
		read("openapi", "Print its API contract", func(ctx context.Context) (string, error) { return a.api.GetOpenAPI(ctx, nil) }))
}
