package reservation

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/affinity"
	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/planner"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// In a storm of refusals, each round of explanations first yields for this many times what the last one took.
const stormYield = 3

type question struct {
	instance instance.Instance
	limits   planner.Limits
}

// Explain returns the refusal for an instance, or nil if a sled could take it now.
// Refusals that come together share a snapshot, and those that are alike a pass over the fleet.
func (r *Reserver) Explain(ctx context.Context, inst instance.Instance, limits planner.Limits) error {
	answer, err := r.explanations.Do(ctx, question{inst, limits})
	return cmp.Or(err, answer)
}

// explainAll is called by one goroutine at a time.
func (r *Reserver) explainAll(ctx context.Context, questions []question) ([]error, error) {
	if len(questions) > 1 {
		time.Sleep(time.Until(r.yieldUntil))
	}
	answers := make([]error, len(questions))
	err := r.Snapshot(ctx, func(s *Snapshot) error {
		defer func(began time.Time) { r.yieldUntil = time.Now().Add(min(stormYield*time.Since(began), time.Second)) }(time.Now())
		for i, q := range questions {
			if answers[i] = s.explain(ctx, q); answers[i] != nil && problem.From(answers[i]) == nil {
				return answers[i]
			}
		}
		return nil
	})
	return answers, err
}

func (s *Snapshot) explain(ctx context.Context, q question) error {
	item, err := s.Item(ctx, q.instance, q.limits)
	if err != nil {
		return err
	}
	classes, err := s.census(ctx, item)
	if err != nil {
		return err
	}
	if refusal := item.Explain(classes); refusal != nil {
		return refusal
	}
	return nil
}

// The census sorts the fleet into classes inside the database, so that only a few rows come back. It
// must group by everything that planner.Judge looks at. Conditions on unused parameters fold away.
const censusQuery = `
	SELECT ` + fleet.CapacityColumns + `, ` + selectedLabels + `, count, total_threads, total_ram
	FROM (
		SELECT count(*), sum(free_threads::float8) AS total_threads, sum(free_ram::float8) AS total_ram,
		       -- The key of the sled that comes closest, below how close it comes.
		       max((least(greatest(free_threads, 0) / $2::float8, 1) * 1e9
		          + least(greatest(free_ram, 0) / $3::float8, 1) * 1e9)::bigint << 31 | sled_key) & 2147483647 AS closest
		FROM sled_capacity
		WHERE policy <> 'expunged'
		GROUP BY profile_id, policy = 'in_service', managed, unreachable, overdrawn, held_whole,
		         CASE WHEN $11 THEN ARRAY[threads, (free_ram < ram)::int] END,
		         threads >= $2::float8, free_threads >= $2::float8, free_ram >= $3::float8,
		         CASE WHEN $4 THEN device_kinds || device_free END,
		         CASE WHEN $5::jsonb IS NOT NULL THEN sled_key IN (SELECT key FROM sleds WHERE selectors @> $5) END,
		         CASE WHEN $6::text[] <> '{}' THEN sled_key IN (SELECT key FROM sleds WHERE name = ANY ($6)) END,
		         CASE WHEN $7 OR sled_key = ANY ($8::int[]) OR sled_key = (SELECT key FROM sleds WHERE name = $9) THEN sled_key END,
		         CASE WHEN $10::text[] = '{}' THEN NULL
		              WHEN domains[1] = ANY ($10) THEN domains[1]
		              WHEN domains[2] = ANY ($10) THEN domains[2]
		              WHEN domains[3] = ANY ($10) THEN domains[3] END
	) classes, LATERAL (SELECT * FROM sled_capacity WHERE sled_key = closest::int OFFSET 0) c`

func (s *Snapshot) census(ctx context.Context, it planner.Item) ([]planner.Class, error) {
	occupied := pq.StringArray{}
	for _, group := range it.Groups {
		for _, peer := range group.Places {
			if group.Policy == affinity.Fail {
				occupied = append(occupied, peer.Path.Domain(group.Level))
			}
		}
	}
	var labels *resource.Labels
	selectors := it.Spec.Selectors()
	if len(selectors) > 0 {
		labels = &selectors
	}
	args := []any{
		pq.StringArray(slices.Sorted(maps.Keys(selectors))), it.Spec.NCPUs, it.Spec.Memory,
		len(it.Accelerators.Asks)+len(it.NICs.Asks) > 0, postgres.AsJSON(labels), pq.StringArray(it.Spec.OnlySleds),
		it.ByName(), pq.Array(it.Avoid), it.Target, occupied, it.Spec.HostClass() != "",
	}
	key, err := json.Marshal(args, json.Deterministic(true))
	if classes, taken := s.censuses[string(key)]; taken || err != nil {
		return classes, err
	}
	classes, err := postgres.SelectAs(ctx, s, classRow.class, censusQuery, args...)
	s.censuses[string(key)] = classes
	return classes, err
}

type classRow struct {
	sledRow
	Count        int     `db:"count"`
	TotalThreads float64 `db:"total_threads"`
	TotalRAM     float64 `db:"total_ram"`
}

func (row classRow) class() planner.Class {
	return planner.Class{Sled: row.sled(), Count: row.Count, TotalThreads: row.TotalThreads, TotalRAM: row.TotalRAM}
}
