// Package grouproutes calls the API for either kind of group. The two kinds have routes of their own, which take the
// same parameters, so the affinity group's types stand for both.
package grouproutes

import (
	"context"
	"iter"

	"github.com/sledsched/sledsched/client"
)

// Routes are those of one kind of group.
type Routes struct {
	API  *client.Client
	Kind client.GroupKind
}

func (r Routes) anti() bool { return r.Kind == client.GroupKindAntiAffinity }

// Noun is what messages call a group of this kind.
func Noun(kind client.GroupKind) string {
	if kind == client.GroupKindAntiAffinity {
		return "anti-affinity group"
	}
	return "affinity group"
}

// All lists the groups.
func (r Routes) All(ctx context.Context, params *client.ListAffinityGroupsParams) iter.Seq2[client.Group, error] {
	if r.anti() {
		return r.API.AllAntiAffinityGroups(ctx, (*client.ListAntiAffinityGroupsParams)(params))
	}
	return r.API.AllAffinityGroups(ctx, params)
}

// Get reads a group.
func (r Routes) Get(ctx context.Context, name string, options ...client.CallOption) (*client.Group, error) {
	if r.anti() {
		return r.API.GetAntiAffinityGroup(ctx, name, nil, options...)
	}
	return r.API.GetAffinityGroup(ctx, name, nil, options...)
}

// Create makes a group.
func (r Routes) Create(ctx context.Context, settings client.GroupSettings, params *client.CreateAffinityGroupParams) (*client.Group, error) {
	if r.anti() {
		return r.API.CreateAntiAffinityGroup(ctx, settings, (*client.CreateAntiAffinityGroupParams)(params))
	}
	return r.API.CreateAffinityGroup(ctx, settings, params)
}

// Update changes a group.
func (r Routes) Update(ctx context.Context, name string, settings client.GroupSettings, params *client.UpdateAffinityGroupParams) (*client.Group, error) {
	if r.anti() {
		return r.API.UpdateAntiAffinityGroup(ctx, name, settings, (*client.UpdateAntiAffinityGroupParams)(params))
	}
	return r.API.UpdateAffinityGroup(ctx, name, settings, params)
}

// Delete removes a group.
func (r Routes) Delete(ctx context.Context, name string) error {
	if r.anti() {
		return r.API.DeleteAntiAffinityGroup(ctx, name, nil)
	}
	return r.API.DeleteAffinityGroup(ctx, name, nil)
}

// Members lists a group's members.
func (r Routes) Members(ctx context.Context, group string, params *client.ListAffinityGroupMembersParams) iter.Seq2[client.Instance, error] {
	if r.anti() {
		return r.API.AllAntiAffinityGroupMembers(ctx, group, (*client.ListAntiAffinityGroupMembersParams)(params))
	}
	return r.API.AllAffinityGroupMembers(ctx, group, params)
}

// Member reads an instance, if it is a member.
func (r Routes) Member(ctx context.Context, group, instance string) (*client.Instance, error) {
	if r.anti() {
		return r.API.GetAntiAffinityGroupMember(ctx, group, instance, nil)
	}
	return r.API.GetAffinityGroupMember(ctx, group, instance, nil)
}

// Add makes an instance a member.
func (r Routes) Add(ctx context.Context, group, instance string) (*client.Group, error) {
	if r.anti() {
		return r.API.AddAntiAffinityGroupMember(ctx, group, instance, nil)
	}
	return r.API.AddAffinityGroupMember(ctx, group, instance, nil)
}

// Remove takes an instance out of a group.
func (r Routes) Remove(ctx context.Context, group, instance string) error {
	if r.anti() {
		return r.API.RemoveAntiAffinityGroupMember(ctx, group, instance, nil)
	}
	return r.API.RemoveAffinityGroupMember(ctx, group, instance, nil)
}
