package judge

import (
	"cmp"
	"maps"
	"slices"
)

// CallKind is what an agent was told.
type CallKind string

// The calls that bear on whether a guest runs.
const (
	Register CallKind = "register"
	Run      CallKind = "run"
	Send     CallKind = "send"
	Resume   CallKind = "resume"
	// End is a stop or an unregistration.
	End CallKind = "end"
	// Disown is a heartbeat's reply that says a VMM has no reservation.
	Disown CallKind = "disown"
)

// Call is one message as it reached an agent.
type Call struct {
	Kind           CallKind
	Sled, VMM      string
	Sent, Answered Moment
	// Obeyed means that the agent answered with success. Otherwise the call may or may not have had its effect.
	Obeyed bool
	// Instance and Holds come with a registration, and Transfer with a send or a resume.
	Instance string  `json:",omitempty"`
	Holds    Amounts `json:",omitempty"`
	Transfer string  `json:",omitempty"`
}

// span is empty unless from is before to.
type span struct{ from, to Moment }

// vmm is the life of a VMM whose guest is known to have run.
type vmm struct {
	id, sled, instance string
	holds              Amounts
	calls              []Call
}

func vmmsOf(calls []Call) []*vmm {
	var vmms []*vmm
	for id, own := range groupBy(calls, func(c Call) string { return c.VMM }) {
		v := &vmm{id: id, calls: own}
		if i := slices.IndexFunc(own, func(c Call) bool { return c.Kind == Register }); i >= 0 && v.obeyed(Run, "") != never {
			v.sled, v.instance, v.holds = own[i].Sled, own[i].Instance, own[i].Holds
			vmms = append(vmms, v)
		}
	}
	slices.SortFunc(vmms, func(a, b *vmm) int { return cmp.Compare(a.sent(Register, ""), b.sent(Register, "")) })
	return vmms
}

// sent is the earliest that such a call can have had its effect.
func (v *vmm) sent(kind CallKind, transfer string) Moment {
	first := never
	for _, c := range v.calls {
		if c.Kind == kind && c.Transfer == transfer {
			first = min(first, c.Sent)
		}
	}
	return first
}

// obeyed is when such a call had surely had its effect, and the earliest that the scheduler can have known it.
func (v *vmm) obeyed(kind CallKind, transfer string) Moment {
	first := never
	for _, c := range v.calls {
		if c.Kind == kind && c.Transfer == transfer && c.Obeyed {
			first = min(first, c.Answered)
		}
	}
	return first
}

// reserved is when the VMM must have had its reservation: from before its agent heard of it until that confirmed its end.
func (v *vmm) reserved() span {
	return span{v.sent(Register, ""), min(v.obeyed(End, ""), v.sent(Disown, ""))}
}

// running is when the guest surely ran. A transfer may have paused it from its send until its resume.
func (v *vmm) running() []span {
	pauses := map[string]span{}
	for _, c := range v.calls {
		if pause := (span{v.sent(Send, c.Transfer), v.obeyed(Resume, c.Transfer)}); c.Kind == Send && pause.from < pause.to {
			pauses[c.Transfer] = pause
		}
	}
	from, end := v.obeyed(Run, ""), min(v.sent(End, ""), v.sent(Disown, ""))
	var spans []span
	for _, pause := range slices.SortedFunc(maps.Values(pauses), func(a, b span) int { return cmp.Compare(a.from, b.from) }) {
		spans = append(spans, span{from, min(pause.from, end)})
		from = max(from, pause.to)
	}
	return append(spans, span{from, end})
}

// sweep calls check whenever a VMM enters one of its spans, with all that are in theirs, itself last.
func sweep(vmms []*vmm, spansOf func(*vmm) []span, check func(at Moment, present []*vmm) []Violation) (found []Violation) {
	type stay struct {
		span
		*vmm
	}
	var stays, open []stay
	for _, v := range vmms {
		for _, s := range spansOf(v) {
			if s.from < s.to {
				stays = append(stays, stay{s, v})
			}
		}
	}
	slices.SortStableFunc(stays, func(a, b stay) int { return cmp.Compare(a.from, b.from) })
	for _, next := range stays {
		open = append(slices.DeleteFunc(open, func(s stay) bool { return s.to <= next.from }), next)
		present := make([]*vmm, len(open))
		for i, s := range open {
			present[i] = s.vmm
		}
		found = append(found, check(next.from, present)...)
	}
	return found
}

func judgeRuns(vmms []*vmm) (found []Violation) {
	for _, v := range vmms {
		ended := v.obeyed(End, "")
		if disowned := v.sent(Disown, ""); disowned < ended {
			found = append(found, Reserved.Broken("at %v, VMM %s of %s had no reservation on %s, though it had run and no stop was confirmed",
				disowned, v.id, v.instance, v.sled))
		}
		if slices.ContainsFunc(v.calls, func(c Call) bool { return c.Kind == Run && c.Obeyed && c.Sent > ended }) {
			found = append(found, RunsOnce.Broken("VMM %s of %s ran again on %s after its end at %v", v.id, v.instance, v.sled, ended))
		}
	}
	for instance, own := range groupBy(vmms, func(v *vmm) string { return v.instance }) {
		found = append(found, sweep(own, (*vmm).running, func(at Moment, running []*vmm) []Violation {
			if len(running) == 1 {
				return nil
			}
			a, b := running[0], running[len(running)-1]
			return []Violation{RunsOnce.Broken("at %v, %s ran as VMM %s on %s and as VMM %s on %s", at, instance, a.id, a.sled, b.id, b.sled)}
		})...)
	}
	return found
}
