package reservation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/affinity"
	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/planner"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/resource"
)

// Snapshot reads what the planner needs from one moment of the database. It takes no locks.
type Snapshot struct {
	*sqlx.Tx
	reserver *Reserver
	catalog  *fleet.Catalog
	tallies  map[uuid.UUID]*affinity.Tally
	groups   map[string][]*affinity.Tally // by project and group names
	labels   resource.Labels              // whose keys some item asks about
}

// Snapshot calls read with one, once there is a turn for it: each may read the whole fleet.
func (r *Reserver) Snapshot(ctx context.Context, read func(*Snapshot) error) error {
	select {
	case r.explaining <- struct{}{}:
		defer func() { <-r.explaining }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return r.db.InSnapshot(ctx, func(tx *sqlx.Tx) error {
		catalog, err := r.catalog.Refresh(ctx, tx)
		if err != nil {
			return err
		}
		return read(&Snapshot{
			Tx: tx, reserver: r, catalog: catalog,
			tallies: map[uuid.UUID]*affinity.Tally{}, groups: map[string][]*affinity.Tally{}, labels: resource.Labels{},
		})
	})
}

// Item prepares an instance, stored or not, for the planner. It returns NotFound for an unknown group.
func (s *Snapshot) Item(ctx context.Context, inst instance.Instance, limits planner.Limits) (planner.Item, error) {
	maps.Copy(s.labels, inst.Spec.SledLabels)
	groups, err := s.talliesOf(ctx, inst)
	return planner.Item{ID: inst.ID, Name: inst.Name, Need: s.reserver.need(inst.Spec, limits, s.catalog), Groups: groups}, err
}

func (s *Snapshot) talliesOf(ctx context.Context, inst instance.Instance) ([]*affinity.Tally, error) {
	membership := fmt.Sprint(inst.Project, inst.AffinityGroups, inst.AntiAffinityGroups)
	if tallies, known := s.groups[membership]; known {
		return tallies, nil
	}
	groups, err := affinity.Named(ctx, s, inst)
	if err != nil {
		return nil, err
	}
	unread := slices.DeleteFunc(slices.Clone(groups), func(g affinity.Group) bool { return s.tallies[g.ID] != nil })
	rosters, err := affinity.Rosters(ctx, s, unread)
	if err != nil {
		return nil, err
	}
	for _, roster := range rosters {
		s.tallies[roster.ID] = roster.Tally()
	}
	var tallies []*affinity.Tally
	for _, g := range groups {
		tallies = append(tallies, s.tallies[g.ID])
	}
	s.groups[membership] = tallies
	return tallies, nil
}

// Sleds reads every sled that is not expunged, with the labels that the items so far ask about.
func (s *Snapshot) Sleds(ctx context.Context) ([]planner.Sled, error) {
	return readSleds(ctx, s, slices.Collect(maps.Keys(s.labels)))
}

type sledRow struct {
	fleet.Capacity
	Labels postgres.JSON[resource.Labels] `db:"labels"`
}

func (row sledRow) sled() planner.Sled {
	return planner.Sled{Capacity: row.Capacity, Labels: row.Labels.V}
}

// selectedLabels selects those of sled c's labels whose keys are in $1.
const selectedLabels = `CASE WHEN $1::text[] <> '{}' THEN (
	SELECT jsonb_object_agg(label.key, label.value) FROM sleds s, jsonb_each(s.labels) label
	WHERE s.key = c.sled_key AND label.key = ANY ($1)) END AS labels`

func readSleds(ctx context.Context, q postgres.Querier, labelKeys []string) ([]planner.Sled, error) {
	rows, err := postgres.Select[sledRow](ctx, q,
		`SELECT `+fleet.CapacityColumns+`, `+selectedLabels+` FROM sled_capacity c WHERE policy <> 'expunged'`, pq.StringArray(labelKeys))
	sleds := make([]planner.Sled, len(rows))
	for i, row := range rows {
		sleds[i] = row.sled()
	}
	return sleds, err
}
