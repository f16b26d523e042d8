package sagas

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/sledsched/sledsched/internal/sagas/engine"
)

// traced gives each part of each action a span under the request that began the saga, on whichever replica it runs.
func (s *Service) traced(kind string, steps engine.Definition[Params]) engine.Definition[Params] {
	for i, step := range steps {
		steps[i].Do = s.tracedAction(kind+" "+step.Name, step.Do)
		steps[i].Undo = s.tracedAction(kind+" undo "+step.Name, step.Undo)
	}
	return steps
}

func (s *Service) tracedAction(name string, plain action) (traced action) {
	if plain.Call != nil {
		traced.Call = func(ctx context.Context, saga *Saga) error {
			return s.cfg.Tracer.Continue(ctx, saga.Params.Trace, name, func(ctx context.Context) error { return plain.Call(ctx, saga) })
		}
	}
	if plain.Commit != nil {
		traced.Commit = func(ctx context.Context, tx *sqlx.Tx, saga *Saga) error {
			return s.cfg.Tracer.Continue(ctx, saga.Params.Trace, name+" commit", func(ctx context.Context) error { return plain.Commit(ctx, tx, saga) })
		}
	}
	if plain.CommitAll != nil {
		traced.CommitAll = func(ctx context.Context, tx *sqlx.Tx, sagas ...Saga) error {
			commit := func(ctx context.Context) error { return plain.CommitAll(ctx, tx, sagas...) }
			for _, saga := range sagas { // each trace gets a span around the one commit
				inner := commit
				commit = func(ctx context.Context) error {
					return s.cfg.Tracer.Continue(ctx, saga.Params.Trace, name+" commit", inner)
				}
			}
			return commit(ctx)
		}
	}
	return traced
}
