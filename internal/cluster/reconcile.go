package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/errgroup"

	"github.com/sledsched/sledsched/internal/event"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/sagas"
)

const (
	// PassInterval is how often Pass should be called.
	PassInterval = 200 * time.Millisecond
	// Other replicas leave a cluster alone for this long while one works on it.
	passLease = 15 * time.Second
	// A cluster that lacks nodes tries again after a pause that grows to this.
	longestRetry = 3 * time.Second
	// One that is ready is looked at when it changes or loses a node, and otherwise this often.
	idleInterval   = 10 * time.Minute
	passesAtOnce   = 4
	clustersInPass = 32
)

var errOvertaken = errors.New("the cluster has changed, or another replica has it")

// Reconciler brings clusters' nodes to their specs. Every replica runs one.
type Reconciler struct {
	db    *postgres.DB
	sagas *sagas.Service
}

// NewReconciler returns one whose Pass must be called regularly.
func NewReconciler(db *postgres.DB, sagas *sagas.Service) *Reconciler {
	return &Reconciler{db: db, sagas: sagas}
}

// Pass reconciles the clusters that are due, or that have lost a node.
func (r *Reconciler) Pass(ctx context.Context) error {
	return r.reconcileWhere(ctx, `id = ANY (ARRAY(
		SELECT id FROM clusters WHERE next_pass_at <= now()
		UNION SELECT cluster_id FROM instances WHERE failed AND cluster_id IS NOT NULL))`)
}

// Reconcile makes a pass over one cluster now, unless another replica is making one.
func (r *Reconciler) Reconcile(ctx context.Context, id uuid.UUID) error {
	return r.reconcileWhere(ctx, `id = $3`, id)
}

func (r *Reconciler) reconcileWhere(ctx context.Context, condition string, args ...any) error {
	ctx = event.WithActor(ctx, event.Scheduler) // whether or not a caller's request set the pass off
	claimed, err := query(ctx, r.db, `
		UPDATE clusters SET fence = fence + 1, held_until = now() + make_interval(secs => $1) WHERE id = ANY (ARRAY(
			SELECT id FROM clusters WHERE held_until <= now() AND `+condition+`
			ORDER BY next_pass_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING `+columns, append([]any{passLease.Seconds(), clustersInPass}, args...)...)
	if err != nil {
		return err
	}
	var passes errgroup.Group
	passes.SetLimit(passesAtOnce)
	for _, c := range claimed {
		passes.Go(func() error {
			p := &pass{Reconciler: r, Cluster: c}
			err := p.run(ctx)
			if err != nil {
				_, _ = r.db.ExecContext(ctx, `UPDATE clusters SET held_until = now() WHERE id = $1 AND fence = $2`, c.ID, c.fence) // or the lease runs out
			}
			if errors.Is(err, errOvertaken) {
				return nil
			}
			return err
		})
	}
	return passes.Wait()
}

// pass is one attempt on one cluster.
type pass struct {
	*Reconciler
	Cluster
}

func (p *pass) run(ctx context.Context) error {
	before := p.Observed.Conditions
	if p.Observed.Generation < p.Version {
		p.Observed.Generation, p.Observed.Refusal, p.Observed.Failures = p.Version, nil, 0
		before = nil // so that each generation's outcome is told, even if one pass reaches it
	}
	if err := p.shrink(ctx); err != nil {
		return err
	}
	if p.Deleting && len(p.Nodes) == 0 {
		return p.db.InTx(ctx, func(tx *sqlx.Tx) error {
			if err := p.guard(ctx, tx); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, `DELETE FROM clusters WHERE id = $1`, p.ID)
			return event.RecordIf(ctx, tx, err, p.event("deleted"))
		})
	}
	if !p.Deleting {
		if err := p.grow(ctx); err != nil {
			return err
		}
	}
	return p.finish(ctx, before)
}

// guard locks the cluster for tx, and returns errOvertaken unless this pass still has it as it read it.
func (p *pass) guard(ctx context.Context, tx *sqlx.Tx) error {
	_, err := postgres.Get[bool](ctx, tx, `SELECT true FROM clusters WHERE id = $1 AND fence = $2 AND version = $3 FOR NO KEY UPDATE`,
		p.ID, p.fence, p.Version)
	return postgres.OrMissing(err, errOvertaken)
}

// remember stores what has been observed, and extends the pass's hold by the time given.
func (p *pass) remember(ctx context.Context, hold, next time.Duration, events ...event.Event) error {
	return p.db.InTx(ctx, func(tx *sqlx.Tx) error {
		if err := p.guard(ctx, tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `
			UPDATE clusters SET observed = $2, held_until = now() + make_interval(secs => $3), next_pass_at = now() + make_interval(secs => $4)
			WHERE id = $1`, p.ID, postgres.AsJSON(p.Observed), hold.Seconds(), next.Seconds())
		return event.RecordIf(ctx, tx, err, events...)
	})
}

// finish stores the conditions, tells of those that have come true, and lets go.
func (p *pass) finish(ctx context.Context, before []Condition) error {
	p.Observed.Conditions = p.Conditions(time.Now())
	var events []event.Event
	for i, condition := range p.Observed.Conditions {
		if condition.Status && condition.Type != "progressing" && (i >= len(before) || !before[i].Status) {
			told := p.event(condition.Type)
			told.Detail = condition.Message
			events = append(events, told)
		}
	}
	if refusal := p.Observed.Refusal; refusal != nil && p.Observed.Failures == 1 && p.Observed.Launch == uuid.Nil {
		told := p.event("refused")
		told.Detail, told.Error = refusal.Detail, refusal
		events = append(events, told)
	}

	next := PassInterval / 2
	switch state := p.State(); {
	case p.Observed.Launch != uuid.Nil || state == Deleting || len(p.Observed.Leaving) > 0:
	case p.Observed.Refusal != nil:
		next = min(PassInterval<<min(p.Observed.Failures, 8), longestRetry)
	case state == Ready:
		next = idleInterval
	}
	return p.remember(ctx, 0, next, events...)
}
