package schedctl

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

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
