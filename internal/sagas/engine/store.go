package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// Retention is how long a finished saga is kept.
const Retention = 25 * time.Hour // an idempotency key may refer to it for 24

// errFenced means that another replica has taken the saga over.
var errFenced = errors.New("the saga has a new holder")

const columns = `id, kind, project, subject_id, subject_name, params, state, step, failed_step, error,
	attempts, last_error, fence, created_at, updated_at`

type row[P any] struct {
	Subject
	ID         uuid.UUID                       `db:"id"`
	Kind       string                          `db:"kind"`
	Params     postgres.JSON[P]                `db:"params"`
	State      State                           `db:"state"`
	Step       string                          `db:"step"`
	FailedStep string                          `db:"failed_step"`
	Error      postgres.JSON[*problem.Problem] `db:"error"`
	Attempts   int                             `db:"attempts"`
	LastError  string                          `db:"last_error"`
	Fence      int64                           `db:"fence"`
	CreatedAt  time.Time                       `db:"created_at"`
	UpdatedAt  time.Time                       `db:"updated_at"`
}

func query[P any](ctx context.Context, q postgres.Querier, sql string, args ...any) ([]Saga[P], error) {
	rows, err := postgres.Select[row[P]](ctx, q, sql, args...)
	sagas := make([]Saga[P], len(rows))
	for i, r := range rows {
		sagas[i] = Saga[P]{
			ID: r.ID, Kind: r.Kind, Subject: r.Subject, Params: r.Params.V, State: r.State, Step: r.Step,
			FailedStep: r.FailedStep, Error: r.Error.V, Attempts: r.Attempts, LastError: r.LastError,
			CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt, fence: r.Fence,
		}.asStored()
	}
	return sagas, err
}

// New returns a saga whose first step is done. It is not yet stored.
func (e *Engine[P]) New(id uuid.UUID, kind string, subject Subject, params P) Saga[P] {
	now := time.Now()
	return Saga[P]{
		ID: id, Kind: kind, Subject: subject, Params: params, State: Running, Step: e.definitions[kind][1].Name,
		CreatedAt: now, UpdatedAt: now, fence: 1,
	}.asStored()
}

// Insert stores a new saga. Unless it is finished it is leased to this replica, which must Launch it after the commit.
func (e *Engine[P]) Insert(ctx context.Context, tx *sqlx.Tx, s Saga[P]) error {
	return insert(ctx, tx, s, `CASE WHEN $7 <> 'done' THEN clock_timestamp() + make_interval(secs => $9) END`, e.cfg.Lease.Seconds())
}

// InsertParked stores a new saga that no replica runs, because it waits for a caller. See Resume.
func (e *Engine[P]) InsertParked(ctx context.Context, tx *sqlx.Tx, s Saga[P]) error {
	return insert(ctx, tx, s, `$9`, "infinity")
}

func insert[P any](ctx context.Context, tx *sqlx.Tx, s Saga[P], leaseUntil string, arg any) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO sagas (id, kind, project, subject_id, subject_name, params, state, step, lease_until)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, `+leaseUntil+`)`,
		s.ID, s.Kind, s.Subject.Project, s.Subject.ID, s.Subject.Name, postgres.AsJSON(s.Params), s.State, s.Step, arg)
	return err
}

// Resume locks a parked saga and stores what change makes of it. It stays parked
// unless it is then finished. It reports false if the saga is not parked.
func (e *Engine[P]) Resume(ctx context.Context, tx *sqlx.Tx, id uuid.UUID, change func(*Saga[P]) error) (bool, error) {
	found, err := query[P](ctx, tx, `SELECT `+columns+` FROM sagas WHERE id = $1 AND lease_until = 'infinity' FOR UPDATE`, id)
	if err != nil || len(found) == 0 {
		return false, err
	}
	s := found[0]
	if err := change(&s); err != nil {
		return true, err
	}
	return true, save(ctx, tx, 0, s)
}

// transition is a saga's new state as saveAll sends it.
type transition[P any] struct {
	position
	Index      int              `json:"index"`
	ID         uuid.UUID        `json:"id"`
	Fence      int64            `json:"fence"`
	State      State            `json:"state"`
	Step       string           `json:"step"`
	FailedStep string           `json:"failed_step"`
	Error      *problem.Problem `json:"error"`
	Attempts   int              `json:"attempts"`
	LastError  string           `json:"last_error"`
	Params     P                `json:"params"`
}

// saveAll records the sagas that are still held and still where they were stored, and reports
// which those are. Those that are unfinished are then left alone for the time given.
func saveAll[P any](ctx context.Context, q postgres.Querier, hold time.Duration, sagas ...Saga[P]) ([]bool, error) {
	transitions, ids := make([]transition[P], len(sagas)), make([]uuid.UUID, len(sagas))
	for i, s := range sagas {
		transitions[i], ids[i] = transition[P]{
			position: s.stored, Index: i, ID: s.ID, Fence: s.fence, State: s.State, Step: s.Step, FailedStep: s.FailedStep,
			Error: s.Error, Attempts: s.Attempts, LastError: s.LastError, Params: s.Params,
		}, s.ID
	}
	indexes, err := postgres.Select[int](ctx, q, `
		UPDATE sagas s
		SET state = t.state, step = t.step, failed_step = t.failed_step, error = t.error, attempts = t.attempts,
		    last_error = t.last_error, params = t.params, updated_at = now(),
		    lease_until = CASE WHEN t.state IN ('done', 'unwound') THEN NULL WHEN lease_until = 'infinity' THEN lease_until
		                       ELSE clock_timestamp() + make_interval(secs => $3) END
		FROM jsonb_to_recordset($2) AS t (
			index integer, id uuid, fence bigint, stored_state text, stored_step text,
			state text, step text, failed_step text, error jsonb, attempts integer, last_error text, params jsonb)
		WHERE s.id = ANY ($1) AND s.id = t.id AND (s.fence, s.state, s.step) = (t.fence, t.stored_state, t.stored_step)
		RETURNING t.index`, pq.Array(ids), postgres.AsJSON(transitions), hold.Seconds())
	saved := make([]bool, len(sagas))
	for _, i := range indexes {
		saved[i] = true
	}
	return saved, err
}

// save is saveAll for one saga. It returns errFenced if that was not recorded.
func save[P any](ctx context.Context, q postgres.Querier, hold time.Duration, s Saga[P]) error {
	saved, err := saveAll(ctx, q, hold, s)
	if err == nil && !saved[0] {
		return errFenced
	}
	return err
}

// lock makes sure that the saga is still held, and keeps it so until tx ends.
func lock[P any](ctx context.Context, tx *sqlx.Tx, s Saga[P]) error {
	_, err := postgres.Get[bool](ctx, tx, `SELECT true FROM sagas WHERE id = $1 AND fence = $2 FOR UPDATE`, s.ID, s.fence)
	return postgres.OrMissing(err, errFenced)
}

// claim takes over sagas whose leases have run out, of the kinds that this release knows.
func (e *Engine[P]) claim(ctx context.Context, limit int) ([]Saga[P], error) {
	return query[P](ctx, e.db, `
		UPDATE sagas SET fence = fence + 1, lease_until = clock_timestamp() + make_interval(secs => $1)
		WHERE id = ANY (ARRAY(
			SELECT id FROM sagas WHERE lease_until <= now() AND kind = ANY ($2)
			ORDER BY lease_until LIMIT $3 FOR UPDATE SKIP LOCKED))
		RETURNING `+columns, e.cfg.Lease.Seconds(), pq.StringArray(slices.Collect(maps.Keys(e.definitions))), limit)
}

// extend sets the leases that are still held to run for the time given, and returns the sagas that are not.
func extend(ctx context.Context, q postgres.Querier, ids []uuid.UUID, fences []int64, hold time.Duration) ([]uuid.UUID, error) {
	return postgres.Select[uuid.UUID](ctx, q, `
		WITH held AS (SELECT * FROM unnest($1::uuid[], $2::bigint[]) AS held (id, fence)),
		extended AS (
			UPDATE sagas SET lease_until = clock_timestamp() + make_interval(secs => $3)
			WHERE id = ANY (ARRAY(
				SELECT id FROM sagas WHERE id = ANY ($1) AND (id, fence) IN (TABLE held) AND lease_until IS NOT NULL
				FOR UPDATE SKIP LOCKED))
		)
		SELECT id FROM sagas WHERE id = ANY ($1) AND (id, fence) NOT IN (TABLE held)`,
		pq.Array(ids), pq.Int64Array(fences), hold.Seconds())
}

// Wake has stuck sagas tried again at once, because what they wait for may have come.
func Wake(ctx context.Context, tx *sqlx.Tx, ids []uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `
		UPDATE sagas SET lease_until = now() WHERE id = ANY (ARRAY(
			SELECT id FROM sagas WHERE id = ANY ($1) AND attempts >= $2 AND lease_until < 'infinity' FOR UPDATE SKIP LOCKED))`,
		pq.Array(ids), stuckAfter)
	return err
}

// Get returns a saga, or NotFound.
func (e *Engine[P]) Get(ctx context.Context, id uuid.UUID) (Saga[P], error) {
	found, err := e.GetAll(ctx, []uuid.UUID{id})
	if err != nil {
		return Saga[P]{}, err
	}
	if len(found) == 0 {
		return Saga[P]{}, resource.Ref(id.String()).NotFound("saga")
	}
	return found[0], nil
}

// GetAll returns those of the sagas that are still kept.
func (e *Engine[P]) GetAll(ctx context.Context, ids []uuid.UUID) ([]Saga[P], error) {
	among, arg := postgres.OneOf(ids)
	return query[P](ctx, e.db, `SELECT `+columns+` FROM sagas WHERE id `+among, arg)
}

// Filter selects sagas. Empty fields select all.
type Filter struct {
	ID uuid.UUID
	// Project leaves out the sagas of an earlier project of the same name.
	Project   string
	SubjectID uuid.UUID
	Kind      string
	State     State
	Stuck     *bool
}

// List returns sagas, newest first. The cursor is an id.
func (e *Engine[P]) List(ctx context.Context, filter Filter, page resource.Page) ([]Saga[P], error) {
	var where postgres.Filter
	where.AddIfSet("project = ? AND created_at >= (SELECT created_at FROM projects WHERE name = ?)", filter.Project)
	if filter.ID != uuid.Nil {
		where.Add("id = ?", filter.ID)
	}
	where.AddIfSet("kind = ?", filter.Kind)
	where.AddIfSet("state = ?", string(filter.State))
	where.AddIfSet("id < ?", page.After)
	if filter.SubjectID != uuid.Nil {
		where.Add("subject_id = ?", filter.SubjectID)
	}
	if filter.State == Running || filter.State == Unwinding || filter.Stuck != nil && *filter.Stuck {
		where.Require("lease_until IS NOT NULL") // which has an index
	}
	if filter.Stuck != nil {
		where.Add(fmt.Sprintf("(attempts >= %d) = ?", stuckAfter), *filter.Stuck)
	}
	return query[P](ctx, e.db, `SELECT `+columns+` FROM sagas`+where.Page("id DESC", page.Limit), where.Args...)
}

// Census counts the unfinished sagas that are at one step.
type Census struct {
	Kind  string `db:"kind"`
	State State  `db:"state"`
	Step  string `db:"step"`
	Sagas int    `db:"sagas"`
	Stuck int    `db:"stuck"`
}

// Count counts the unfinished sagas of every replica.
func Count(ctx context.Context, q postgres.Querier) ([]Census, error) {
	return postgres.Select[Census](ctx, q, `
		SELECT kind, state, step, count(*) AS sagas, count(*) FILTER (WHERE attempts >= $1) AS stuck
		FROM sagas WHERE lease_until IS NOT NULL GROUP BY 1, 2, 3`, stuckAfter)
}

// Prune deletes up to limit sagas that finished more than retention ago, and returns how many.
func Prune(ctx context.Context, q postgres.Querier, retention time.Duration, limit int) (int, error) {
	// An id begins with the time in milliseconds, so the primary key finds the old ones.
	var oldest uuid.UUID
	binary.BigEndian.PutUint64(oldest[:], uint64(time.Now().Add(-retention).UnixMilli())<<16)
	return postgres.Count(q.ExecContext(ctx, `
		DELETE FROM sagas WHERE id = ANY (ARRAY(
			SELECT id FROM sagas WHERE id < $1 AND lease_until IS NULL AND updated_at < now() - make_interval(secs => $2)
			ORDER BY id LIMIT $3 FOR UPDATE SKIP LOCKED))`, oldest, retention.Seconds(), limit))
}
