package api

import (
	"cmp"
	"context"
	"reflect"

	"github.com/sledsched/sledsched/internal/advice"
	"github.com/sledsched/sledsched/internal/api/wire"
	"github.com/sledsched/sledsched/internal/fleet"
	"github.com/sledsched/sledsched/internal/instance"
	"github.com/sledsched/sledsched/internal/planner"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// unnamed is what an explanation calls an instance that was described without a name.
const unnamed = "unnamed"

// questions serves the routes that change nothing, whatever their method.
type questions struct {
	*api
	adviser *advice.Adviser
}

func (a *api) questionRoutes() []route {
	q := questions{api: a, adviser: advice.New(a.DB, a.Reserver)}
	return []route{
		post("/v1/placement-previews", readers, untilHangUp(q.preview), inProject),
		get("/v1/instances/{instance}/placement", readers, q.placement, inProject, "sled"),
		get("/v1/capacity", operators, q.capacity, inProject, "instance_type"),
		list("/v1/risks", operators, q.risks, "failure_domain", "domain"),
		post("/v1/room-plans", operators, untilHangUp(q.roomPlan), inProject),
		list("/v1/violations", readers, q.violations, inProject),
		get("/v1/fleet-map", operators, q.fleetMap),
	}
}

// untilHangUp ends a POST's work when its caller goes, as a GET's ends.
func untilHangUp(handle handler) handler {
	return func(c *call) (reply, error) {
		defer context.AfterFunc(c.request.Context(), c.cancel)()
		return handle(c)
	}
}

// imagine is newInstance for a description that needs no name.
func (q questions) imagine(c *call, w wire.InstanceSettings) (instance.Instance, error) {
	w.Name = new(cmp.Or(value(w.Name), unnamed))
	return q.newInstance(c, w)
}

func (q questions) preview(c *call) (reply, error) {
	body, err := decode[wire.InstanceCreate](c)
	if err != nil {
		return reply{}, err
	}
	inst, err := q.imagine(c, body.InstanceSettings)
	if err != nil {
		return reply{}, err
	}
	switch sled, met, err := q.Reserver.Preview(c.ctx, inst); {
	case problem.IsRefusal(err):
		return ok(wire.Preview{Refusal: causeToWire(problem.From(err))})
	case err != nil:
		return reply{}, err
	default:
		return ok(wire.Preview{Sled: &sled, UnmetPreferences: inst.Spec.Unmet(met)})
	}
}

func amountsToWire(a problem.Amounts) wire.Amounts {
	return wire.Amounts{HardwareThreads: a.Threads, ReservoirRAM: a.RAM, Accelerators: a.Accelerators, NICMbps: a.NICMbps}
}

func verdictToWire(a *planner.Assessment) *wire.Verdict {
	if a == nil {
		return nil
	}
	return &wire.Verdict{
		Sled: a.Sled, Eligible: len(a.Reasons) == 0, SoftScore: a.SoftScore, UnmetPreferences: a.Unmet,
		Asked: amountsToWire(a.Asked), Free: amountsToWire(a.Free),
		Reasons: each(a.Reasons, func(r problem.ReasonCount) wire.ReasonCount {
			return wire.ReasonCount{Reason: wire.Reason(r.Reason), Sleds: r.Sleds, Constraint: optional(r.Constraint)}
		}),
	}
}

func (q questions) placement(c *call) (reply, error) {
	p, err := q.adviser.Placement(c.ctx, c.instanceRef(), resource.Ref(c.query.Get("sled")))
	if err != nil {
		return reply{}, err
	}
	w := wire.Placement{
		Instance: p.Instance.Name, Detail: p.Detail,
		Verdict: verdictToWire(p.Subject), Best: verdictToWire(p.Best), Refusal: causeToWire(p.Refusal),
	}
	if vmms := p.Instance.VMMs(); len(vmms) > 0 {
		w.Sled = new(vmms[0].Path.Sled())
	}
	return ok(w)
}

func (q questions) capacity(c *call) (reply, error) {
	var like *instance.Instance
	if name := c.query.Get("instance_type"); name != "" {
		inst, err := q.imagine(c, wire.InstanceSettings{InstanceType: &name})
		if err != nil {
			return reply{}, err
		}
		like = &inst
	}
	sum, err := q.adviser.Capacity(c.ctx, like)
	if err != nil {
		return reply{}, err
	}
	return ok(wire.Capacity{
		Sleds: sum.Sleds, OpenSleds: sum.OpenSleds, Fits: sum.Fits,
		Total: amountsToWire(sum.Total), Reserved: amountsToWire(sum.Reserved), Free: amountsToWire(sum.Free), LargestFree: amountsToWire(sum.LargestFree),
	})
}

func riskToWire(r advice.Risk) wire.Risk {
	return wire.Risk{
		FailureDomain: wire.FailureDomain(r.Level), Domain: r.Domain, Sleds: r.Sleds, Instances: r.Instances, StrandedCount: r.StrandedCount,
		Stranded: each(r.Stranded, func(s advice.Stranded) wire.StrandedInstance {
			return wire.StrandedInstance{Project: s.Project, Instance: s.Instance, Code: wire.ErrorCode(s.Code)}
		}),
	}
}

func (q questions) risks(c *call) (reply, error) {
	level, err := choice(c, "failure_domain", fleet.Levels...)
	if err != nil {
		return reply{}, err
	}
	byDomain := order[advice.Risk]{cursor: func(r advice.Risk) string { return r.Domain }}
	return paged(c, byDomain, riskToWire, func(page resource.Page) ([]advice.Risk, error) {
		return q.adviser.Risks(c.ctx, cmp.Or(level, fleet.SledLevel), c.query.Get("domain"), page)
	})
}

// needingRoom returns the instance that a request for room names or describes.
func (q questions) needingRoom(c *call) (instance.Instance, error) {
	switch body, err := decode[wire.RoomRequest](c); {
	case err != nil:
		return instance.Instance{}, err
	case body.Instance == nil:
		return q.imagine(c, body.InstanceSettings)
	case !reflect.ValueOf(body.InstanceSettings).IsZero():
		return instance.Instance{}, problem.Invalid("instance", "cannot be given with the fields of a create")
	default:
		return instance.Get(c.ctx, q.DB, instance.Ref{Project: c.project, Ref: resource.Ref(*body.Instance)})
	}
}

func (q questions) roomPlan(c *call) (reply, error) {
	inst, err := q.needingRoom(c)
	if err != nil {
		return reply{}, err
	}
	plan, err := q.adviser.PlanRoom(c.ctx, inst)
	if err != nil {
		return reply{}, err
	}
	return ok(wire.RoomPlan{
		Sled: optional(plan.Sled), Refusal: causeToWire(plan.Refusal),
		Moves: each(plan.Moves, func(m advice.Move) wire.Move {
			return wire.Move{Project: m.Project, Instance: m.Instance, From: m.From, To: m.To, State: wire.MoveStatePlanned}
		}),
	})
}

func violationToWire(v advice.Violation) wire.Violation {
	return wire.Violation{
		Kind: wire.ViolationKind(v.Kind), Detail: v.Detail, Instances: v.Instances,
		Project: optional(v.Project), Group: optional(v.Group), Sled: optional(v.Sled),
	}
}

func (q questions) violations(c *call) (reply, error) {
	return paged(c, order[advice.Violation]{cursor: advice.Violation.Cursor}, violationToWire, func(page resource.Page) ([]advice.Violation, error) {
		return q.adviser.Violations(c.ctx, c.projectFilter(), page)
	})
}

func (q questions) fleetMap(c *call) (reply, error) {
	sleds, err := q.adviser.FleetMap(c.ctx)
	if err != nil {
		return reply{}, err
	}
	return ok(wire.FleetMap{Sleds: each(sleds, func(s advice.MappedSled) wire.MappedSled {
		return wire.MappedSled{
			Name: s.Name, Zone: s.Zone, Rack: s.Rack, Policy: wire.SledPolicy(s.Policy), Health: wire.SledHealth(s.Health()),
			OverCapacity: s.Overdrawn, ThreadsUsed: s.ThreadsUsed, RAMUsed: s.RAMUsed, AcceleratorsUsed: s.AcceleratorsUsed,
		}
	})})
}
