package reservation

import (
	"context"
	"slices"
	"sync"
	"time"

	"maps"

	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/packing"
	"github.com/sledsched/sledsched/internal/planner"
	"github.com/sledsched/sledsched/internal/postgres"
)

const (
	hintsPerStart = 8
	// The view of the fleet is read again after this many times what reading it took, and sooner once room has been made.
	staleAfter         = 40
	staleAfterARelease = 5
	// A new replica learns the workload from this many of the instances that run.
	seedSize = 2000
)

// packer advises the statement where to put an instance among accelerator sleds.
// Its view of them may be stale, which costs packing quality and nothing else.
type packer struct {
	db *postgres.DB
	*packing.Packer

	reading sync.Mutex
	readAt  time.Time
	took    time.Duration
	signals int64
}

func newPacker(db *postgres.DB) *packer { return &packer{db: db, Packer: packing.New()} }

// advise adds hints to a need that will land on an accelerator sled, and with learn, counts it as part of the workload.
func (p *packer) advise(ctx context.Context, n *need, catalog *fleet.Catalog, learn bool) error {
	if n.Spread || n.Whole || len(n.BestFamilies) == 0 || !hasAccelerators(catalog, n.BestFamilies[0]) {
		return nil
	}
	var asks []planner.Ask
	if len(n.Devices) > 0 && n.Devices[0].Charges != nil {
		asks = n.Devices[0].Asks
	}
	wanted, simple := packingRequest(n.Threads, n.RAM, asks)
	if !simple {
		return nil
	}
	if err := p.refresh(ctx, catalog); err != nil {
		return err
	}
	if learn {
		p.Observe(wanted)
	}
	scarcity := func(family int) int { return n.Scarcity[slices.Index(n.Families, family)] }
	families := slices.DeleteFunc(slices.Clone(n.BestFamilies), func(family int) bool { return scarcity(family) > scarcity(n.BestFamilies[0]) })
	for _, hint := range p.Shortlist(wanted, families, hintsPerStart) {
		n.HintedSleds, n.HintedSlots = append(n.HintedSleds, hint.Key), append(n.HintedSlots, max(hint.Slot, 0))
	}
	return nil
}

func hasAccelerators(catalog *fleet.Catalog, family int) bool {
	return slices.ContainsFunc(catalog.Families[family].Kinds, func(kind int32) bool { return catalog.Kinds[kind].Class == fleet.AcceleratorClass })
}

// packingRequest reports false for a mix of accelerators, or optional ones, which are left to best fit.
func packingRequest(threads int, ram int64, accelerators []planner.Ask) (request packing.Request, simple bool) {
	request = packing.Request{Threads: threads, RAM: ram}
	if len(accelerators) == 0 {
		return request, true
	}
	ask := accelerators[0]
	request.Kinds, request.Share, request.Count = ask.Kinds, ask.Amount, ask.Count
	return request, len(accelerators) == 1 && ask.Wish == 0
}

func (p *packer) debit(out outcome) {
	var grants []packing.Grant
	for _, share := range out.Devices.V {
		grants = append(grants, packing.Grant{Slot: share.Slot, Amount: int32(share.Amount)})
	}
	p.Debit(out.SledKey, out.Threads, out.RAM, grants)
}

// refresh reads the accelerator sleds again if that is due. Nobody waits for another's reading.
func (p *packer) refresh(ctx context.Context, catalog *fleet.Catalog) error {
	if !p.reading.TryLock() {
		return nil
	}
	defer p.reading.Unlock()
	age := time.Since(p.readAt)
	if age < staleAfterARelease*p.took {
		return nil
	}
	signals, err := fleet.RoomSignals(ctx, p.db)
	if err != nil || signals == p.signals && age < staleAfter*p.took {
		return err
	}
	if p.readAt.IsZero() {
		if err := p.seed(ctx, catalog); err != nil {
			return err
		}
	}

	began := time.Now()
	families := slices.DeleteFunc(slices.Collect(maps.Keys(catalog.Families)), func(family int) bool { return !hasAccelerators(catalog, family) })
	sleds, err := postgres.SelectAs(ctx, p.db, func(row packedRow) packing.Sled { return row.sled(catalog) }, `
		SELECT sled_key, family_id, free_threads AS threads, free_ram, device_kinds, device_free FROM sled_capacity
		WHERE family_id = ANY ($1) AND policy = 'in_service' AND NOT unreachable AND NOT overdrawn AND NOT held_whole`, pq.Array(families))
	if err != nil {
		return err
	}
	p.Reset(sleds)
	p.readAt, p.took, p.signals = time.Now(), time.Since(began), signals
	return nil
}

type packedRow struct {
	Key     int           `db:"sled_key"`
	Family  int           `db:"family_id"`
	Threads int           `db:"threads"`
	RAM     int64         `db:"free_ram"`
	Kinds   pq.Int32Array `db:"device_kinds"`
	Free    pq.Int32Array `db:"device_free"`
}

func (row packedRow) sled(catalog *fleet.Catalog) packing.Sled {
	sled := packing.Sled{Key: row.Key, Family: row.Family, Threads: row.Threads, RAM: row.RAM}
	for i, kind := range row.Kinds {
		if catalog.Kinds[kind].Class == fleet.AcceleratorClass {
			sled.Devices = append(sled.Devices, packing.Device{Slot: i + 1, Kind: kind, Free: row.Free[i]})
		}
	}
	return sled
}

func (p *packer) seed(ctx context.Context, catalog *fleet.Catalog) error {
	specs, err := postgres.Select[postgres.JSON[instance.Spec]](ctx, p.db, `
		SELECT (SELECT spec FROM instances WHERE id = instance_id) FROM vmms WHERE accelerators > 0 AND NOT whole LIMIT $1`, seedSize)
	for _, spec := range specs {
		asks := planner.NewNeed(spec.V, planner.Limits{}, catalog).Accelerators.Asks
		if request, simple := packingRequest(spec.V.NCPUs, spec.V.Memory, asks); simple {
			p.Observe(request)
		}
	}
	return err
}
