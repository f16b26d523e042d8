package schedctl

import (
	"context"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

// groups is one of the two kinds of group, which have the same commands.
type groups struct {
	resource[client.Group, client.GroupSettings]
	policy   *client.GroupPolicy
	instance *string

	members func(ctx context.Context, group string) iter.Seq2[client.Instance, error]
	member  func(ctx context.Context, group, instance string) (*client.Instance, error)
	join    func(ctx context.Context, group, instance string) (*client.Group, error)
	leave   func(ctx context.Context, group, instance string) error
}

func (a *app) affinityCommand() *cobra.Command {
	filter := &client.ListAffinityGroupsParams{Limit: pageSize}
	return groups{
		resource: resource[client.Group, client.GroupSettings]{
			app: a, noun: "affinity group", plural: "affinity groups",
			all:    lister(a, (*client.Client).AllAffinityGroups, filter),
			get:    getter(a, (*client.Client).GetAffinityGroup),
			create: creator(a, (*client.Client).CreateAffinityGroup),
			remove: remover(a, (*client.Client).DeleteAffinityGroup),
			update: func(ctx context.Context, name string, s client.GroupSettings, mask, etag string) (*client.Group, error) {
				return a.api.UpdateAffinityGroup(ctx, name, s, &client.UpdateAffinityGroupParams{UpdateMask: mask, IfMatch: etag})
			},
		},
		policy: &filter.Policy, instance: &filter.Instance,
		members: func(ctx context.Context, group string) iter.Seq2[client.Instance, error] {
			return a.api.AllAffinityGroupMembers(ctx, group, &client.ListAffinityGroupMembersParams{Limit: pageSize})
		},
		member: func(ctx context.Context, group, instance string) (*client.Instance, error) {
			return a.api.GetAffinityGroupMember(ctx, group, instance, nil)
		},
		join: func(ctx context.Context, group, instance string) (*client.Group, error) {
			return a.api.AddAffinityGroupMember(ctx, group, instance, nil)
		},
		leave: func(ctx context.Context, group, instance string) error {
			return a.api.RemoveAffinityGroupMember(ctx, group, instance, nil)
		},
	}.commands("Keep instances together", "  schedctl affinity-group create ring policy=fail failure-domain=rack")
}

func (a *app) antiAffinityCommand() *cobra.Command {
	filter := &client.ListAntiAffinityGroupsParams{Limit: pageSize}
	return groups{
		resource: resource[client.Group, client.GroupSettings]{
			app: a, noun: "anti-affinity group", plural: "anti-affinity groups",
			all:    lister(a, (*client.Client).AllAntiAffinityGroups, filter),
			get:    getter(a, (*client.Client).GetAntiAffinityGroup),
			create: creator(a, (*client.Client).CreateAntiAffinityGroup),
			remove: remover(a, (*client.Client).DeleteAntiAffinityGroup),
			update: func(ctx context.Context, name string, s client.GroupSettings, mask, etag string) (*client.Group, error) {
				return a.api.UpdateAntiAffinityGroup(ctx, name, s, &client.UpdateAntiAffinityGroupParams{UpdateMask: mask, IfMatch: etag})
			},
		},
		policy: &filter.Policy, instance: &filter.Instance,
		members: func(ctx context.Context, group string) iter.Seq2[client.Instance, error] {
			return a.api.AllAntiAffinityGroupMembers(ctx, group, &client.ListAntiAffinityGroupMembersParams{Limit: pageSize})
		},
		member: func(ctx context.Context, group, instance string) (*client.Instance, error) {
			return a.api.GetAntiAffinityGroupMember(ctx, group, instance, nil)
		},
		join: func(ctx context.Context, group, instance string) (*client.Group, error) {
			return a.api.AddAntiAffinityGroupMember(ctx, group, instance, nil)
		},
		leave: func(ctx context.Context, group, instance string) error {
			return a.api.RemoveAntiAffinityGroupMember(ctx, group, instance, nil)
		},
	}.commands("Keep instances apart", "  schedctl anti-affinity-group create replicas policy=fail failure-domain=rack max-per-domain=2")
}

func (g groups) commands(short, example string) *cobra.Command {
	g.name = func(group client.Group) string { return group.Name }
	g.columns = "NAME,POLICY,RULE,MEMBERS,SATISFIED"
	g.row = func(group client.Group) []any {
		return []any{group.Name, group.Policy, rule(group), group.MemberCount, yesNo(group.Satisfied)}
	}
	g.describe = describeGroup
	instances := g.instances()

	list := g.listCommand()
	choiceFlag(list, g.policy, "policy", "only those with this policy", "allow", "fail")
	list.Flags().StringVar(g.instance, "instance", "", "only those that this instance belongs to")
	completeFlag(list, "instance", instances.names)

	members := g.command("members GROUP [INSTANCE]", "List a group's members, or check for one", func(ctx context.Context, args []string) error {
		if len(args) == 2 {
			return instances.printRow(g.member(ctx, args[0], args[1]))
		}
		return instances.printAll(g.members(ctx, args[0]))
	})
	add := g.command("add GROUP INSTANCE...", "Add instances to a group", func(ctx context.Context, args []string) (err error) {
		var group *client.Group
		for _, instance := range args[1:] {
			if group, err = g.join(ctx, args[0], instance); err != nil {
				return err
			}
			g.notef("Added %s to %s.", instance, args[0])
		}
		return g.printRow(group, nil)
	})
	remove := g.command("remove GROUP INSTANCE...", "Take instances out of a group", func(ctx context.Context, args []string) error {
		for _, instance := range args[1:] {
			if err := g.leave(ctx, args[0], instance); err != nil {
				return err
			}
			g.notef("Took %s out of %s.", instance, args[0])
		}
		return nil
	})
	cmd := g.parentCommand(short, list, g.showCommand(), g.createCommand(example), g.setCommand(""), g.deleteCommand())
	for _, child := range []*cobra.Command{members, add, remove} {
		cmd.AddCommand(completeArgs(child, g.names, instances.names))
	}
	return cmd
}

func rule(g client.Group) string {
	if g.Kind == client.GroupKindAffinity {
		return "all in one " + string(g.FailureDomain)
	}
	return "at most " + count(g.MaxPerDomain, "member") + " per " + string(g.FailureDomain)
}

func describeGroup(v *view, g client.Group) {
	v.field("Name", g.Name)
	v.field("Project", g.Project)
	v.field("Description", g.Description)
	v.field("Rule", rule(g))
	v.field("Policy", string(g.Policy)+map[client.GroupPolicy]string{
		client.GroupPolicyAllow: " (a member starts even if the rule cannot be met)",
		client.GroupPolicyFail:  " (a member will not start unless the rule is met)",
	}[g.Policy])
	v.field("Members", g.MemberCount)
	v.field("Satisfied", yesNo(g.Satisfied))
	v.field("Offending", strings.Join(g.OffendingMembers, ", "))
	v.record(g.ID, g.CreatedAt, g.UpdatedAt)
}
