package health

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/reservation"
	"github.com/sledsched/sledsched/internal/resource"
)

var errLockResidents = errors.New("the sled holds an instance that is not locked")

// UpdateSled applies change to a sled. If that expunges it, then in the same
// transaction its reservations go and the instances that ran there fail.
func (m *Monitor) UpdateSled(ctx context.Context, ref resource.Ref, change fleet.Change) (sled fleet.Sled, err error) {
	// Instances are locked before sleds, but only the locked sled can say which they are.
	// So a first try finds them, and lets go.
	var residents []uuid.UUID
	var released int
	for try := 0; try == 0 || errors.Is(err, errLockResidents); try++ {
		err = m.db.InTx(ctx, func(tx *sqlx.Tx) error {
			released = 0
			if _, err := instance.LockAll(ctx, tx, residents); err != nil {
				return err
			}
			old, err := fleet.Lock(ctx, tx, ref)
			if err != nil {
				return err
			}
			settings, err := change(old)
			if err != nil {
				return err
			}
			if settings.Policy == fleet.Expunged && old.Capacity.Occupied() {
				if residents, err = residentsOf(ctx, tx, old); err != nil || try == 0 {
					return resource.First(err, errLockResidents)
				}
				// Any that came since are locked out of order, and a deadlock is retried.
				if released, err = m.evict(ctx, tx, old, residents); err != nil {
					return err
				}
				if old, err = fleet.Get(ctx, tx, ref); err != nil {
					return err
				}
			}
			sled, err = fleet.Save(ctx, tx, old, settings)
			return err
		})
	}
	if err == nil && released > 0 {
		m.reconciled.WithLabelValues(expunged).Add(float64(released))
		m.log.Warn("sled expunged", "sled", sled.Name, "reservations", released)
	}
	return sled, err
}

func residentsOf(ctx context.Context, tx *sqlx.Tx, sled fleet.Sled) ([]uuid.UUID, error) {
	vmms, err := reservation.OnSleds(ctx, tx, sled.Capacity.Key)
	ids := make([]uuid.UUID, len(vmms))
	for i, vmm := range vmms {
		ids[i] = vmm.InstanceID
	}
	return ids, err
}

// evict releases all that a sled holds. A saga at work there finds its VMM gone, and ends accordingly.
func (m *Monitor) evict(ctx context.Context, tx *sqlx.Tx, sled fleet.Sled, residents []uuid.UUID) (int, error) {
	instances, err := instance.LockAll(ctx, tx, residents)
	if err != nil {
		return 0, err
	}
	var held []reservation.Held
	var sagaIDs []uuid.UUID
	for _, inst := range instances {
		for _, vmm := range inst.VMMs() {
			if vmm.SledKey != sled.Capacity.Key {
				continue
			}
			if held = append(held, reservation.Held{InstanceID: inst.ID, VMMID: vmm.ID}); vmm.SagaID != uuid.Nil {
				sagaIDs = append(sagaIDs, vmm.SagaID)
			}
			if vmm.State == instance.Running || vmm.State == instance.Migrating && !vmm.Incoming {
				if err := instance.MarkLost(ctx, tx, inst, "its sled was expunged"); err != nil {
					return 0, err
				}
			}
		}
	}
	if err := m.reserver.Release(ctx, tx, held...); err != nil {
		return 0, err
	}
	return len(held), m.sagas.NoticeLoss(ctx, tx, sagaIDs)
}
