package health

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/reservation"
)

const (
	restartsPerPass = 256
	restartsAtOnce  = 16
)

// RestartFailed starts the failed instances whose back-off has passed. One that
// is refused stays failed, keeps the refusal, and is tried again later.
func (m *Monitor) RestartFailed(ctx context.Context) error {
	due, err := instance.ClaimRestarts(ctx, m.db, restartsPerPass)
	if err != nil {
		return err
	}
	var restarts errgroup.Group
	restarts.SetLimit(restartsAtOnce)
	for _, inst := range due {
		restarts.Go(func() error {
			switch err := m.sagas.Restart(ctx, inst); {
			case err == nil:
				m.log.Info("restarting a failed instance", "project", inst.Project, "instance", inst.Name)
			case problem.From(err) != nil:
				m.log.Warn("cannot restart a failed instance yet", "project", inst.Project, "instance", inst.Name, "reason", err)
			case !errors.Is(err, reservation.ErrChanged):
				return err
			}
			return nil
		})
	}
	return restarts.Wait()
}
