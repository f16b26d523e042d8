package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/hardware"
)

var sledField = regexp.MustCompile(`^sleds\[(\d+)\]\.?:? ?`)

// addSleds leaves the checking to the server, which tries the whole batch and rolls it back.
func (p *Plan) addSleds(ctx context.Context, api *client.Client, items []Item[client.SledSettings]) error {
	if len(items) == 0 {
		return nil
	}
	var batch client.SledBatch
	for _, item := range items {
		batch.Sleds = append(batch.Sleds, item.Settings)
	}
	send := func(ctx context.Context, dryRun bool) (*client.SledBatchResult, error) {
		result, err := api.RegisterSleds(ctx, batch, &client.RegisterSledsParams{DryRun: dryRun})
		if problem, ok := errors.AsType[*client.ProblemError](err); ok {
			if match := sledField.FindStringSubmatch(problem.Field); match != nil {
				if i, _ := strconv.Atoi(match[1]); i < len(items) {
					problem.Detail = fmt.Sprintf("%s: sled %s: %s", items[i].Source, items[i].Settings.Name, sledField.ReplaceAllString(problem.Detail, ""))
				}
			}
		}
		return result, err
	}
	counts, err := send(ctx, true)
	if err != nil {
		return err
	}
	p.Unchanged += counts.Unchanged
	if counts.Created+counts.Updated == 0 {
		return nil
	}
	stored, err := byName[client.SledSettings](api.AllSleds(ctx, &client.ListSledsParams{Limit: pageSize}))
	if err != nil {
		return err
	}
	var changes, unseen []Change
	for _, sled := range batch.Sleds {
		old, exists := stored[sled.Name]
		change := Change{Action: Create, Kind: "sled", Name: sled.Name, Fields: compare(fieldsOf(old), fieldsOf(asStored(sled, old)))}
		if exists {
			change.Action = Update
		}
		if len(change.Fields) > 0 {
			changes = append(changes, change)
		} else if sled.AgentSecret != "" || sled.AgentCertificate != "" {
			unseen = append(unseen, change)
		}
	}
	// Replies show no secrets, so only the server's count tells that some have changed, and not which.
	if len(changes) < counts.Created+counts.Updated {
		changes = append(changes, unseen...)
	}
	p.Unchanged += len(items) - len(changes) - counts.Unchanged
	p.Changes = append(p.Changes, changes...)
	p.writes = append(p.writes, write{changes: len(changes), send: func(ctx context.Context) error { _, err := send(ctx, false); return err }})
	return nil
}

// asStored is what a reply would show once s is registered over old.
func asStored(s, old client.SledSettings) client.SledSettings {
	s.Zone, s.Rack = cmp.Or(s.Zone, old.Zone, "default"), cmp.Or(s.Rack, old.Rack, "default")
	s.HostClass, s.CPUOvercommit = cmp.Or(s.HostClass, old.HostClass), cmp.Or(s.CPUOvercommit, old.CPUOvercommit, 1)
	s.AgentURL, s.AgentSecret, s.AgentCertificate = cmp.Or(s.AgentURL, old.AgentURL), "", ""
	if s.Labels == nil {
		s.Labels = old.Labels
	}
	s.CPU.Arch = cmp.Or(hardware.NormalizeArch(s.CPU.Arch), "x86_64")
	s.Accelerators, s.NICs, s.CPU.Flags = slices.Clone(s.Accelerators), slices.Clone(s.NICs), slices.Clone(s.CPU.Flags)
	slices.Sort(s.CPU.Flags)
	s.CPU.Flags = slices.Compact(s.CPU.Flags)
	for i, a := range s.Accelerators {
		s.Accelerators[i].Count = cmp.Or(a.Count, 1)
	}
	for i, n := range s.NICs {
		s.NICs[i].Type, s.NICs[i].Count = nicType(n.Type), cmp.Or(n.Count, 1)
	}
	return s
}
