package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/resource"
)

type groupKind = kind[client.GroupSettings, client.Group]

func affinityGroups(ctx context.Context, api *client.Client, project string) groupKind {
	return groupKind{
		noun: "affinity group", project: project,
		existing: api.AllAffinityGroups(ctx, &client.ListAffinityGroupsParams{Project: project, Limit: pageSize}),
		complete: func(s *client.GroupSettings) error {
			if s.MaxPerDomain != 0 {
				return errors.New("max_per_domain: is only for anti-affinity groups")
			}
			return completeGroup(s)
		},
		create: func(ctx context.Context, s client.GroupSettings) (*client.Group, error) {
			return api.CreateAffinityGroup(ctx, s, &client.CreateAffinityGroupParams{Project: project})
		},
		update: func(ctx context.Context, name string, s client.GroupSettings, mask string) (*client.Group, error) {
			return api.UpdateAffinityGroup(ctx, name, s, &client.UpdateAffinityGroupParams{Project: project, UpdateMask: mask})
		},
	}
}

func antiAffinityGroups(ctx context.Context, api *client.Client, project string) groupKind {
	return groupKind{
		noun: "anti-affinity group", project: project,
		existing: api.AllAntiAffinityGroups(ctx, &client.ListAntiAffinityGroupsParams{Project: project, Limit: pageSize}),
		complete: func(s *client.GroupSettings) error {
			s.MaxPerDomain = cmp.Or(s.MaxPerDomain, 1)
			return completeGroup(s)
		},
		create: func(ctx context.Context, s client.GroupSettings) (*client.Group, error) {
			return api.CreateAntiAffinityGroup(ctx, s, &client.CreateAntiAffinityGroupParams{Project: project})
		},
		update: func(ctx context.Context, name string, s client.GroupSettings, mask string) (*client.Group, error) {
			return api.UpdateAntiAffinityGroup(ctx, name, s, &client.UpdateAntiAffinityGroupParams{Project: project, UpdateMask: mask})
		},
	}
}

func completeGroup(s *client.GroupSettings) error {
	s.FailureDomain = cmp.Or(s.FailureDomain, client.FailureDomainSled)
	return resource.First(resource.CheckNamed(s.Name, s.Description), required("policy", s.Policy))
}

func (p *Plan) addGroups(ctx context.Context, api *client.Client, kindIn func(context.Context, *client.Client, string) groupKind, items []Item[client.GroupSettings], own string) error {
	byProject := map[string][]Item[client.GroupSettings]{}
	for _, item := range items {
		project := cmp.Or(item.Project, own)
		byProject[project] = append(byProject[project], item)
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		k := kindIn(ctx, api, project)
		if p.creates(nounProject, project) {
			k.existing = func(func(client.Group, error) bool) {}
		}
		if err := add(p, k, byProject[project]); client.CodeOf(err) == client.ErrorCodeNotFound {
			return &Error{byProject[project][0].Source, fmt.Errorf("project %s is neither in the file nor on the server", project)}
		} else if err != nil {
			return err
		}
	}
	return nil
}
