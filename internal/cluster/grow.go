package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
	"github.com/sledsched/sledsched/internal/sagas/engine"
)

// grow adds the nodes that are missing: at first all of them or none, and later as many as fit.
func (p *pass) grow(ctx context.Context) error {
	if ready, err := p.followLaunch(ctx); err != nil || !ready {
		return err
	}
	var refusal *problem.Problem
	var wanted [][]instance.Instance
	for _, set := range p.NodeSets.Names() {
		wanted = append(wanted, p.newNodes(set, *p.NodeSets[set].Size-len(p.staying(set))))
	}
	if !p.Observed.Placed {
		wanted = [][]instance.Instance{slices.Concat(wanted...)}
	}

	for _, nodes := range wanted {
		for size := len(nodes); size > 0 && len(nodes) > 0; {
			batch := nodes[:min(size, len(nodes))]
			switch err := p.launch(ctx, batch); {
			case err == nil:
				nodes = nodes[len(batch):]
			case problem.From(err) == nil:
				return err
			case p.Observed.Placed && len(batch) > 1:
				size = len(batch) / 2
			default:
				refusal, size = cmp.Or(refusal, problem.From(err)), 0
			}
		}
	}

	p.Observed.Placed = p.Observed.Placed || refusal == nil && p.Observed.Launch == uuid.Nil
	switch {
	case refusal != nil:
		refusal.Batch = nil // the index of a node that was never made means nothing
		p.Observed.Refusal, p.Observed.Failures = refusal, p.Observed.Failures+1
	case p.Observed.Launch == uuid.Nil: // otherwise an agent's last failure stands until these nodes run
		p.Observed.Refusal, p.Observed.Failures = nil, 0
	}
	return nil
}

// followLaunch notes how the nodes that were last added have fared, and reports whether more may be added now.
func (p *pass) followLaunch(ctx context.Context) (ready bool, err error) {
	if p.Observed.Launch != uuid.Nil {
		saga, err := p.sagas.Engine.Get(ctx, p.Observed.Launch)
		if err != nil && !problem.Is(err, problem.NotFound) {
			return false, err
		}
		if saga.Error != nil {
			p.Observed.Refusal = saga.Error
		}
		if err == nil && !saga.Finished() && !(saga.Stuck() && p.Observed.Placed) {
			return false, nil
		}
		if p.Observed.Launch = uuid.Nil; saga.State == engine.Unwound {
			p.Observed.Failures++
			return false, p.readNodes(ctx)
		}
		if err := p.readNodes(ctx); err != nil {
			return false, err
		}
	}
	// The first nodes run all together, so one that runs stands for all. That holds even if no pass saw their saga.
	p.Observed.Placed = p.Observed.Placed || slices.ContainsFunc(p.Nodes, runs)
	return p.Observed.Placed || len(p.Nodes) == 0, nil
}

func (p *pass) launch(ctx context.Context, nodes []instance.Instance) error {
	started, saga, err := p.sagas.StartBatch(ctx, nodes, nil, func(tx *sqlx.Tx) error { return p.guard(ctx, tx) })
	if err != nil {
		return err
	}
	if p.Nodes = append(p.Nodes, started...); !saga.Finished() {
		p.Observed.Launch = saga.ID
	}
	return nil
}

func (p *pass) newNodes(name string, count int) []instance.Instance {
	set := p.NodeSets[name]
	settings := instance.Settings{Spec: instance.Spec{
		Shape: instance.WholeSled, Node: &instance.Node{ClusterID: p.ID, Cluster: p.Name, Set: name, HostClass: set.HostClass},
	}}
	if set.Shape != nil {
		settings.Spec.Shape, settings.Spec.InstanceType = *set.Shape, set.InstanceType
	}
	if set.Spread != "" {
		settings.AntiAffinityGroups = []string{p.spreadGroup(name)}
	}
	nodes := make([]instance.Instance, max(count, 0))
	for i := range nodes {
		nodeName := fmt.Sprintf("%.30s-%.20s-%s", p.Name, name, strings.ToLower(rand.Text()[:8]))
		nodes[i] = instance.Instance{Meta: resource.Meta{ID: resource.NewID(), Name: nodeName, Version: 1}, Project: p.Project, Settings: settings}
	}
	return nodes
}

func (p *pass) readNodes(ctx context.Context) (err error) {
	p.Nodes, err = instance.InClusters(ctx, p.db, p.ID)
	return err
}
