package affinity

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/event"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// Rosters reads, in one snapshot, where the members of each group are.
func Rosters(ctx context.Context, q postgres.Querier, groups []Group) ([]Roster, error) {
	if len(groups) == 0 {
		return nil, nil
	}
	rosters := make([]Roster, len(groups))
	ids := make([]uuid.UUID, len(groups))
	byID := make(map[uuid.UUID]*Roster, len(groups))
	for i, g := range groups {
		rosters[i].Group, ids[i], byID[g.ID] = g, g.ID, &rosters[i]
	}
	var rows []struct {
		Place
		GroupID uuid.UUID `db:"group_id"`
	}
	err := q.SelectContext(ctx, &rows, `
		SELECT m.group_id, m.instance_id, (SELECT name FROM instances WHERE id = m.instance_id) AS instance,
		       coalesce((SELECT domains[1] FROM sled_capacity WHERE sled_key = v.sled_key), '') AS path,
		       v.incoming IS TRUE AS incoming, (v.state = 'migrating' AND NOT v.incoming) IS TRUE AS leaving, v.saga_id
		FROM group_members m LEFT JOIN LATERAL (SELECT * FROM vmms WHERE instance_id = m.instance_id OFFSET 0) v ON true
		WHERE m.group_id = ANY ($1) ORDER BY m.group_id, instance`, pq.Array(ids))
	for i, row := range rows {
		roster := byID[row.GroupID]
		if i == 0 || rows[i-1].GroupID != row.GroupID || rows[i-1].InstanceID != row.InstanceID {
			roster.Members++
		}
		if row.Path != "" {
			roster.Places = append(roster.Places, row.Place)
		}
	}
	return rosters, err
}

// RosterOf is Rosters for one group.
func RosterOf(ctx context.Context, q postgres.Querier, g Group) (Roster, error) {
	rosters, err := Rosters(ctx, q, []Group{g})
	return rosters[0], err
}

// Names returns the names of an instance's groups of one kind.
func (k Kind) Names(settings instance.Settings) []string {
	if k == Together {
		return settings.AffinityGroups
	}
	return settings.AntiAffinityGroups
}

// Named returns the groups that an instance's settings name, by id, or NotFound.
func Named(ctx context.Context, q postgres.Querier, inst instance.Instance) ([]Group, error) {
	return named(ctx, q, inst, "")
}

func named(ctx context.Context, q postgres.Querier, inst instance.Instance, locking string) (groups []Group, err error) {
	if !inst.InGroups() {
		return nil, nil
	}
	if err := q.SelectContext(ctx, &groups, `
		SELECT `+columns+` FROM groups
		WHERE project = $1 AND (kind = 'affinity' AND name = ANY ($2) OR kind = 'anti_affinity' AND name = ANY ($3))
		ORDER BY id `+locking, inst.Project, pq.StringArray(inst.AffinityGroups), pq.StringArray(inst.AntiAffinityGroups),
	); err != nil {
		return nil, err
	}
	for _, kind := range []Kind{Together, Apart} {
		for _, name := range kind.Names(inst.Settings) {
			if !slices.ContainsFunc(groups, func(g Group) bool { return g.Kind == kind && g.Name == name }) {
				return nil, resource.Ref(name).NotFound(kind.Noun())
			}
		}
	}
	return groups, nil
}

// CreateInstance stores a new, stopped instance as a member of the groups that it names.
func CreateInstance(ctx context.Context, tx *sqlx.Tx, inst instance.Instance) (instance.Instance, error) {
	if err := instance.Insert(ctx, tx, inst); err != nil {
		return inst, err
	}
	groups, err := named(ctx, tx, inst, "FOR NO KEY UPDATE")
	if err != nil {
		return inst, err
	}
	if len(groups) > 0 {
		if err := setGroups(ctx, tx, inst.ID, groups); err != nil {
			return inst, err
		}
	}
	return instance.Get(ctx, tx, inst.Ref())
}

// UpdateInstance applies change to a locked instance's settings, its groups among them.
func UpdateInstance(
	ctx context.Context, db *postgres.DB, ref instance.Ref, change func(*sqlx.Tx, instance.Instance) (instance.Settings, error),
) (instance.Instance, error) {
	return postgres.Transact(ctx, db, func(tx *sqlx.Tx) (instance.Instance, error) {
		inst, err := instance.Lock(ctx, tx, ref)
		if err != nil {
			return inst, err
		}
		settings, err := change(tx, inst)
		if err != nil {
			return inst, err
		}
		if inst.Settings, err = instance.Save(ctx, tx, inst, settings); err != nil {
			return inst, err
		}
		if !inst.Placed() { // otherwise Save has seen to it that the groups are the same
			groups, err := named(ctx, tx, inst, "FOR NO KEY UPDATE")
			if err != nil {
				return inst, err
			}
			if err := setGroups(ctx, tx, inst.ID, groups); err != nil {
				return inst, err
			}
		}
		return instance.Get(ctx, tx, inst.Ref())
	})
}

func setGroups(ctx context.Context, tx *sqlx.Tx, member uuid.UUID, groups []Group) error {
	ids := make([]uuid.UUID, len(groups))
	for i, g := range groups {
		ids[i] = g.ID
	}
	_, err := tx.ExecContext(ctx, `
		WITH left_ AS (DELETE FROM group_members WHERE instance_id = $1 AND group_id <> ALL ($2::uuid[]))
		INSERT INTO group_members (instance_id, group_id) SELECT $1, unnest($2::uuid[]) ON CONFLICT DO NOTHING`, member, pq.Array(ids))
	return err
}

// Join adds an instance to a group. It returns Conflict if the instance is placed where it would break a strict rule.
func Join(ctx context.Context, db *postgres.DB, group Ref, member resource.Ref) (Roster, error) {
	return postgres.Transact(ctx, db, func(tx *sqlx.Tx) (Roster, error) {
		g, inst, err := lockPair(ctx, tx, group, member)
		if err != nil {
			return Roster{}, err
		}
		roster, err := RosterOf(ctx, tx, g)
		if err != nil || slices.Contains(g.Kind.Names(inst.Settings), g.Name) {
			return roster, err
		}
		if err := resource.First(inst.CheckRoomForGroup(g.Kind.Names(inst.Settings)), roster.checkJoin(inst)); err != nil {
			return roster, err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO group_members (group_id, instance_id) VALUES ($1, $2)`, g.ID, inst.ID); err != nil {
			return roster, err
		}
		if err := event.RecordIf(ctx, tx, instance.Touch(ctx, tx, inst.ID), g.event("member_added", inst.Name)); err != nil {
			return roster, err
		}
		return RosterOf(ctx, tx, g)
	})
}

// checkJoin judges each of the instance's sleds as a start there would be judged.
func (r Roster) checkJoin(inst instance.Instance) error {
	tally := r.Tally()
	for _, vmm := range inst.VMMs() {
		if !tally.Forbids(vmm.Path, inst.ID) {
			continue
		}
		var peers []string
		for _, p := range r.Places {
			if tally.InTheWay(p, vmm.Path) {
				peers = append(peers, p.Instance)
			}
		}
		return problem.New(problem.Conflict,
			"instance %q is on sled %q, where it would break %s %q (because of %s); stop it or move it first",
			inst.Name, vmm.Path.Sled(), r.Kind.Noun(), r.Name, resource.Enumerate(slices.Compact(peers)))
	}
	return nil
}

// Leave takes an instance out of a group, or returns NotFound if it is not a member.
func Leave(ctx context.Context, db *postgres.DB, group Ref, member resource.Ref) error {
	return db.InTx(ctx, func(tx *sqlx.Tx) error {
		g, inst, err := lockPair(ctx, tx, group, member)
		if err := resource.First(err, g.CheckMember(inst)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM group_members WHERE group_id = $1 AND instance_id = $2`, g.ID, inst.ID); err != nil {
			return err
		}
		return g.loosened(ctx, tx, instance.Touch(ctx, tx, inst.ID), "member_removed", inst.Name)
	})
}

// CheckMember returns NotFound unless the instance belongs to the group.
func (g Group) CheckMember(inst instance.Instance) error {
	if !slices.Contains(g.Kind.Names(inst.Settings), g.Name) {
		return problem.New(problem.NotFound, "instance %q is not a member of %s %q", inst.Name, g.Kind.Noun(), g.Name)
	}
	return nil
}

// lockPair locks in the order that the reservation statement does.
func lockPair(ctx context.Context, tx *sqlx.Tx, group Ref, member resource.Ref) (Group, instance.Instance, error) {
	inst, err := instance.Lock(ctx, tx, instance.Ref{Project: group.Project, Ref: member})
	if err != nil {
		return Group{}, inst, err
	}
	g, err := lock(ctx, tx, group)
	return g, inst, resource.First(err, inst.CheckNotNode())
}
